/* Prints what an app sees, so that a traced run can be compared with an untraced one. */
#ifndef TESTS_APPS_SUPPORT_SHOW_H
#define TESTS_APPS_SUPPORT_SHOW_H

#include "examples/support/gles.h"

#include <stdbool.h>
#include <stddef.h>

/* Each prints a line that starts with the label. */
void show_error(const char *label);
void show_bytes(const char *label, const void *bytes, size_t size);
/* Reads the framebuffer's corner, which `replay --verify` then compares too. The pack state must be
 * the initial one. Says "blank" if every pixel is the same. */
void show_pixels(const char *label, int width, int height);
/* Shows the whole surface, swaps and clears. */
void show_frame(const gles_app *app, const char *label);

/* Covers the surface with three vertices, and needs no attribute. */
#define COVERING_SHADER                                                                            \
    "#version 300 es\nvoid main() {"                                                               \
    "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"

/* Whether the current context has at least that version, as in "3.1". */
bool has_version(const char *version);
/* Whether the current context, or the current display, offers an extension. */
bool has_extension(const char *name);
/* EXTENSION(PFNGLFOOPROC, glFoo) declares a variable `glFoo` that holds that function. */
#define EXTENSION(type, name) type name = (type)eglGetProcAddress(#name)

#endif
