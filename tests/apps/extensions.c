/* Prints the EGL and GLES extensions of the first device. */
#include "examples/support/gles.h"

#include <stdio.h>

int main(void)
{
    gles_app app = gles_start(2, 1, 1);
    puts(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS));
    puts(eglQueryString(app.display, EGL_EXTENSIONS));
    puts((const char *)glGetString(GL_EXTENSIONS));
    gles_stop(&app);
    return 0;
}
