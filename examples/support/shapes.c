/* Builds meshes, textures and programs for the examples. */
#include "examples/support/shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SPECK_SIZE 0.005F

const char placing_shader[] =
    GLSL_START "in vec2 position;\n"
               "uniform vec4 place;\n"
               "out vec2 uv;\n"
               "void main() {\n"
               "    uv = position;\n"
               "    gl_Position = vec4(place.xy + position * place.zw, 0.0, 1.0);\n"
               "}\n";

const char tinting_shader[] = GLSL_START "uniform vec3 tint;\n"
                                         "in vec2 uv;\n"
                                         "out vec4 colour;\n"
                                         "void main() { colour = vec4(tint * uv.y, 1.0); }\n";

const char texturing_shader[] = GLSL_START "uniform sampler2D image;\n"
                                           "in vec2 uv;\n"
                                           "out vec4 colour;\n"
                                           "void main() { colour = texture(image, uv); }\n";

typedef struct point {
    float x, y;
} point;

void *shapes_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void fill_buffer(GLenum target, void *bytes, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    free(bytes);
}

static GLuint make_vertex_array(point *points, size_t count)
{
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    fill_buffer(GL_ARRAY_BUFFER, points, count * sizeof *points);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return vertex_array;
}

mesh shapes_grid(int cells)
{
    int side = cells + 1;
    point *points = shapes_allocate((size_t)side * side, sizeof *points);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            points[y * side + x] = (point){(float)x / cells, (float)y / cells};
    mesh grid = {make_vertex_array(points, (size_t)side * side), 6 * cells * cells};
    const int corners[] = {0, 1, side, side, 1, side + 1};
    GLushort *indices = shapes_allocate(grid.count, sizeof *indices);
    GLushort *next = indices;
    for (int y = 0; y < cells; y++)
        for (int x = 0; x < cells; x++)
            for (int i = 0; i < 6; i++)
                *next++ = (GLushort)(y * side + x + corners[i]);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, grid.count * sizeof *indices);
    return grid;
}

/* Multiples of these two irrational numbers cover the unit square evenly. */
static point spot(int index)
{
    return (point){(float)fmod(index * 0.7548776662, 1), (float)fmod(index * 0.5698402910, 1)};
}

mesh shapes_specks(int count)
{
    point *points = shapes_allocate(3 * (size_t)count, sizeof *points);
    for (int i = 0; i < 3 * count; i++) {
        points[i] = spot(i / 3);
        points[i].x += i % 3 == 1 ? SPECK_SIZE : 0;
        points[i].y += i % 3 == 2 ? SPECK_SIZE : 0;
    }
    return (mesh){make_vertex_array(points, 3 * (size_t)count), 3 * count};
}

uint32_t *shapes_pattern(int size)
{
    uint32_t *pixels = shapes_allocate((size_t)size * size, sizeof *pixels);
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++) {
            uint32_t red = 255U * x / size, green = 255U * y / size;
            uint32_t blue = (8 * x / size + 8 * y / size) % 2 ? 224 : 64;
            pixels[y * size + x] = 0xff000000 | blue << 16 | green << 8 | red;
        }
    return pixels;
}

GLuint shapes_texture(int size)
{
    GLuint texture;
    uint32_t *pixels = shapes_pattern(size);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    free(pixels);
    return texture;
}

GLuint shapes_program(const char *vertex_source, const char *fragment_source)
{
    GLuint program = gles_program(vertex_source, fragment_source);
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "place"), -1, -1, 2, 2);
    glUniform3f(glGetUniformLocation(program, "tint"), 0.4F, 0.7F, 1);
    return program;
}

void shapes_scatter(GLint place, int index, float size)
{
    point corner = spot(index + 1);
    glUniform4f(place, corner.x * (2 - size) - 1, corner.y * (2 - size) - 1, size, size);
}
