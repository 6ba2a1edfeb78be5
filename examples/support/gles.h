/* The start-up that every small GLES app needs, with no window. Any failure ends the program. */
#ifndef EXAMPLES_SUPPORT_GLES_H
#define EXAMPLES_SUPPORT_GLES_H

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>

typedef struct gles_app {
    EGLDisplay display;
    EGLConfig config; /* RGBA8, with depth and stencil */
    EGLContext context;
    EGLSurface surface;
} gles_app;

/* Makes a context of ES `major_version` current on a pbuffer of the first device. */
gles_app gles_start(int major_version, int width, int height);
/* Ends a frame. A pbuffer's swap does nothing by itself, so this also submits the work. */
void gles_swap(const gles_app *app);
void gles_stop(const gles_app *app);
/* Compiles and links. The attribute called `position` gets location 0. */
GLuint gles_program(const char *vertex_source, const char *fragment_source);

#endif
