/* Shares storage through EGLImages. Usage: images inside|outside
 *
 * A desktop GL context, which the shim does not follow, plays the outside producer. */
#include "tests/apps/support/show.h"

#include <stdio.h>
#include <string.h>

#define SIDE 8

static gles_app app;

static void use(EGLContext context)
{
    EGLSurface surface = context == app.context ? app.surface : EGL_NO_SURFACE;
    glFinish();
    if (!eglMakeCurrent(app.display, surface, surface, context))
        printf("cannot make a context current: %#x\n", eglGetError());
}

static GLuint bind_new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void repaint(void)
{
    static unsigned seed;
    GLubyte pixels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (GLubyte)((seed = seed * 69069 + 1) >> 24);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static EGLImage image_of(EGLenum kind, GLuint name)
{
    return eglCreateImage(app.display, eglGetCurrentContext(), kind,
                          (EGLClientBuffer)(uintptr_t)name,
                          (const EGLAttrib[]){EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE});
}

/* Leaves its texture bound in the producer, and the app's context current. */
static EGLImage produce_image(EGLContext producer)
{
    use(producer);
    GLuint texture = bind_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    repaint();
    EGLImage image = image_of(EGL_GL_TEXTURE_2D, texture);
    use(app.context);
    return image;
}

static void sample(GLenum target, EGLImage image)
{
    EXTENSION(PFNGLEGLIMAGETARGETTEXTURE2DOESPROC, glEGLImageTargetTexture2DOES);
    char source[256];
    snprintf(source, sizeof source,
             "#extension GL_OES_EGL_image_external : require\nuniform mediump %s image;"
             "void main() { gl_FragColor = texture2D(image, gl_FragCoord.xy / %d.0); }",
             target == GL_TEXTURE_2D ? "sampler2D" : "samplerExternalOES", SIDE);
    glUseProgram(
        gles_program("attribute vec4 position; void main() { gl_Position = position; }", source));
    bind_new_texture(target);
    glEGLImageTargetTexture2DOES(target, image);
}

static void draw_frame(const char *label)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
    show_frame(&app, label);
}

static void follow_producer(EGLContext producer, GLenum target)
{
    EGLImage image = produce_image(producer);
    sample(target, image);
    draw_frame("as it was made");
    for (int round = 0; round < 2; round++) {
        use(producer);
        repaint();
        use(app.context);
        draw_frame(round ? "repainted, once the image is destroyed" : "repainted");
        if (!round)
            eglDestroyImage(app.display, image);
    }
    draw_frame("unchanged");
}

static void paint_renderbuffer(GLuint renderbuffer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 2, 3, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glFinish();
}

static void render_to_image(EGLContext producer)
{
    EXTENSION(PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC,
              glEGLImageTargetRenderbufferStorageOES);
    EGLImage image = produce_image(producer);
    sample(GL_TEXTURE_2D, image);
    draw_frame("before rendering to it");
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    glEGLImageTargetRenderbufferStorageOES(GL_RENDERBUFFER, image);
    paint_renderbuffer(1);
    draw_frame("rendered to through a sibling");
}

int main(int argc, char **argv)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    bool is_outside = argc > 1 && strcmp(argv[1], "outside") == 0;
    app = gles_start(3, SIDE, SIDE);
    eglBindAPI(is_outside ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    EGLContext producer = eglCreateContext(
        app.display, app.config, NULL, (const EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
    eglBindAPI(EGL_OPENGL_ES_API);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glClear(GL_COLOR_BUFFER_BIT);
    follow_producer(producer, GL_TEXTURE_2D);
    follow_producer(producer, GL_TEXTURE_EXTERNAL_OES);
    render_to_image(producer);
    gles_stop(&app);
    return 0;
}
