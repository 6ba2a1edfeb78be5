/* glXGetProcAddress, as a way to OpenGL ES. */
#ifndef GT_INTERPOSER_GLES_GLX_H
#define GT_INTERPOSER_GLES_GLX_H

#include <stdbool.h>

bool gt_is_glx_lookup(const char *name);
/* What to give the app, whose dlsym of that function found `real`. */
void *gt_substitute_glx_lookup(void *real);

#endif
