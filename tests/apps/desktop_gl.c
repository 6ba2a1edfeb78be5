/* Makes a desktop GL context through EGL, and then an ES one.
 * Usage: desktop_gl [draw]; without the word it only asks the first for its version. */
#include "tests/apps/support/show.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    gles_app app = gles_start(2, 16, 16);
    eglMakeCurrent(app.display, NULL, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext desktop = eglCreateContext(app.display, app.config, NULL, version);
    if (!desktop || !eglMakeCurrent(app.display, app.surface, app.surface, desktop))
        return 1;
    printf("%.3s\n", glGetString(GL_VERSION));
    if (argc > 1) {
        glClear(GL_COLOR_BUFFER_BIT);
        gles_swap(&app);
    }
    eglMakeCurrent(app.display, NULL, NULL, NULL);
    eglDestroyContext(app.display, desktop);
    eglBindAPI(EGL_OPENGL_ES_API);
    eglMakeCurrent(app.display, app.surface, app.surface, app.context);
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    gles_swap(&app);
    gles_stop(&app);
    return 0;
}
