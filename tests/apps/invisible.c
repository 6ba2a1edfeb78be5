/* Prints errno, pending errors and debug messages around the calls where the shim works most. */
#include "tests/apps/support/guard.h"
#include "tests/apps/support/show.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

static gles_app app;

static GLuint link_program(void)
{
    return gles_program("attribute vec4 position; uniform vec4 shift[2];"
                        "void main() { gl_Position = position + shift[1]; }",
                        "void main() { gl_FragColor = vec4(1); }");
}

static void keep_errors_pending(void)
{
    GLubyte pixel[4];
    glEnable(0xdead);
    glUseProgram(link_program());
    glClear(GL_COLOR_BUFFER_BIT);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    gles_swap(&app);
    eglMakeCurrent(app.display, app.surface, app.surface, app.context);
    show_error("after a link, a readback and a swap");
    show_error("once taken");

    eglBindAPI(0xdead);
    glClear(GL_COLOR_BUFFER_BIT);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, GUARDED(float, -1, -1, 1, -1, 0, 1));
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    link_program();
    glFinish();
    printf("EGL error after GL calls: %#x\n", eglGetError());
    printf("once taken: %#x\n", eglGetError());
    gles_swap(&app);
}

static void keep_errno(void)
{
    errno = EDOM;
    glViewport(0, 0, 8, 8);
    printf("errno after state: %d\n", errno);
    errno = ERANGE;
    glUniform4fv(-1, 2, guarded(8 * sizeof(float)));
    printf("errno after data beside an unreadable page: %d\n", errno);
}

static void fail_egl_calls(void)
{
    void *wild = guarded(0);
    EGLint value = 0;
    printf("context: %d", eglCreateContext(app.display, app.config, wild, NULL) != NULL);
    printf(" %#x\n", eglGetError());
    printf("surface: %d", eglCreatePbufferSurface(wild, app.config, NULL) != NULL);
    printf(" %#x\n", eglGetError());
    printf("current: %u", eglMakeCurrent(app.display, app.surface, app.surface, wild));
    printf(" %#x\n", eglGetError());
    printf("swap: %u", eglSwapBuffers(app.display, wild));
    printf(" %#x\n", eglGetError());
    printf("query: %u", eglQuerySurface(app.display, app.surface, 0xdead, &value));
    printf(" %#x\n", eglGetError());
    printf("destroy: %u", eglDestroyContext(wild, app.context));
    printf(" %#x\n", eglGetError());
    glBindBuffer(GL_ARRAY_BUFFER, 5);
    glLinkProgram(12345);
    show_error("a link of no program");
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    gles_swap(&app);
}

static void *call_from_another_thread(void *unused)
{
    /* The shim tracks this under its lock. It never reaches the driver, which may hold its own. */
    eglDestroyContext(EGL_NO_DISPLAY, EGL_NO_CONTEXT);
    return unused;
}

/* It runs inside the driver. Were the shim holding a lock, the thread would never end. */
static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar *text, const void *user)
{
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    pthread_t thread;
    if (type != GL_DEBUG_TYPE_ERROR)
        return;
    printf("message: %s\n", text);
    if (pthread_create(&thread, NULL, call_from_another_thread, NULL) == 0)
        pthread_join(thread, NULL);
}

/* Its frames go to a framebuffer that cannot be read, and so tempt the shim into errors. */
static void listen_to_messages(void)
{
    EXTENSION(PFNGLDEBUGMESSAGECALLBACKKHRPROC, glDebugMessageCallbackKHR);
    GLuint framebuffer;
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallbackKHR(print_message, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW);
    link_program();
    glFinish();
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 16, 16);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, 1);
    glFinish();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (has_version("3.0")) {
        glReadBuffer(GL_NONE);
        glClear(GL_COLOR_BUFFER_BIT);
        glFinish();
        glReadBuffer(GL_BACK);
    }
    show_error("after the messages");
}

int main(void)
{
    app = gles_start(2, 16, 16);
    printf("%.13s\n", glGetString(GL_VERSION));
    listen_to_messages();
    keep_errors_pending();
    keep_errno();
    fail_egl_calls();
    gles_stop(&app);
    return 0;
}
