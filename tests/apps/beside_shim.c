/* Clears a frame by linking, through eglGetProcAddress, and through dlsym in two ways. */
#include "tests/apps/support/show.h"

#include <dlfcn.h>

int main(void)
{
    gles_app app = gles_start(2, 16, 16);
    const PFNGLCLEARPROC ways[] = {glClear, (PFNGLCLEARPROC)eglGetProcAddress("glClear"),
                                   dlsym(RTLD_DEFAULT, "glClear"),
                                   dlsym(dlopen("libGLESv2.so.2", RTLD_NOW), "glClear")};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        glClearColor(0.25F * (float)i, 1, 0, 1);
        ways[i](GL_COLOR_BUFFER_BIT);
        gles_swap(&app);
    }
    gles_stop(&app);
    return 0;
}
