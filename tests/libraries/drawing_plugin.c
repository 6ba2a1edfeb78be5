/* A plugin that links EGL and GLES, for a program that does not. */
#include "tests/apps/support/show.h"

#include <dlfcn.h>

#pragma GCC visibility push(default)

static gles_app app;

void plugin_start(void)
{
    app = gles_start(2, 16, 16);
}

void plugin_clear(GLbitfield mask)
{
    glClear(mask);
}

void plugin_end_frame(float red)
{
    show_pixels("frame", 16, 16);
    gles_swap(&app);
    glClearColor(red, 0.5F, 0, 1);
}

/* What these find depends on who asks. The volatile keeps the call from becoming a jump. */
void *plugin_look_up(void *handle, const char *name)
{
    void *volatile symbol = dlsym(handle, name);
    return symbol;
}
