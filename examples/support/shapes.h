/* The geometry, textures and plain shaders that the examples draw with. Each function leaves what
 * it made bound. */
#ifndef EXAMPLES_SUPPORT_SHAPES_H
#define EXAMPLES_SUPPORT_SHAPES_H

#include "examples/support/gles.h"

#include <stddef.h>
#include <stdint.h>

#define GLSL_START "#version 300 es\nprecision highp float;\nprecision highp int;\n"

typedef struct mesh {
    GLuint vertex_array;
    GLsizei count; /* of GL_UNSIGNED_SHORT indices, or of vertices if it has none */
} mesh;

/* Puts a unit square at `place` (x, y, width, height), and passes its coordinates on as `uv`. */
extern const char placing_shader[];
/* Shades by `uv` and the uniform `tint`. */
extern const char tinting_shader[];
/* Shows the texture of unit 0. */
extern const char texturing_shader[];

/* The unit square as `cells` by `cells` pairs of indexed triangles; at most 255. */
mesh shapes_grid(int cells);
/* `count` triangles of about a pixel, scattered over the unit square, with no indices. */
mesh shapes_specks(int count);
/* A pattern of `size` by `size` RGBA pixels, which the caller frees. */
uint32_t *shapes_pattern(int size);
/* That pattern as a repeating, linearly filtered texture with no mipmaps. */
GLuint shapes_texture(int size);
/* Links and uses a program, with `place` set to the whole surface and `tint` to a light blue. */
GLuint shapes_program(const char *vertex_source, const char *fragment_source);
/* Sets `place` to a square of `size` at the `index`th of many scattered spots. */
void shapes_scatter(GLint place, int index, float size);
/* Zeroed. Ends the program if there is no memory. */
void *shapes_allocate(size_t count, size_t size);

#endif
