/* Headless EGL start-up, and shader compilation. */
#include "examples/support/gles.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_DEVICES 16

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "cannot %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static EGLDisplay open_display(void)
{
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query)
        query(MAX_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(display, NULL, NULL))
            return display;
    }
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    require((int)eglInitialize(display, NULL, NULL), "open an EGL display");
    return display;
}

gles_app gles_start(int major_version, int width, int height)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES2_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, major_version, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    gles_app app = {.display = open_display()};
    EGLint count = 0;
    require(eglChooseConfig(app.display, wanted, &app.config, 1, &count) && count, "find a config");
    app.context = eglCreateContext(app.display, app.config, EGL_NO_CONTEXT, version);
    app.surface = eglCreatePbufferSurface(app.display, app.config, size);
    require((int)eglMakeCurrent(app.display, app.surface, app.surface, app.context),
            "make a context current");
    return app;
}

void gles_swap(const gles_app *app)
{
    glFlush();
    eglSwapBuffers(app->display, app->surface);
}

void gles_stop(const gles_app *app)
{
    eglMakeCurrent(app->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroySurface(app->display, app->surface);
    eglDestroyContext(app->display, app->context);
    eglTerminate(app->display);
}

static void attach_shader(GLuint program, GLenum type, const char *source)
{
    char log[2048] = "";
    GLint compiled = GL_FALSE;
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fputs(log, stderr);
    }
    require(compiled, "compile a shader");
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gles_program(const char *vertex_source, const char *fragment_source)
{
    GLint linked = GL_FALSE;
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "link a program");
    return program;
}
