/* The vertices and draws of random_calls. */
#include "tests/apps/support/random_scene.h"

#include <string.h>

#define VERTEX_COUNT 96
#define CORNER_COUNT 14 /* so that vertices repeat */

typedef struct vertex {
    GLfloat position[3];
    GLubyte color[4];
} vertex;

typedef enum source {
    STEADY_CLIENT,
    CHANGING_CLIENT,
    STEADY_BUFFER,
    CHANGING_BUFFER
} source;

static vertex steady[VERTEX_COUNT], changing[VERTEX_COUNT];
static GLushort indices[VERTEX_COUNT];
static GLuint steady_buffer, changing_buffer, index_buffer, vertex_array;

static void fill(vertex vertices[VERTEX_COUNT])
{
    vertex corners[CORNER_COUNT];
    for (size_t i = 0; i < CORNER_COUNT; i++)
        corners[i] = (vertex){{fraction() * 2 - 1, fraction() * 2 - 1, fraction()},
                              {(GLubyte)below(256), (GLubyte)below(256), 200, (GLubyte)below(256)}};
    for (size_t i = 0; i < VERTEX_COUNT; i++)
        vertices[i] = PICK(corners);
}

static void point_at(GLuint buffer, const vertex *memory)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(vertex), memory);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex),
                          memory ? memory->color : (const void *)offsetof(vertex, color));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static GLuint make_buffer(GLenum target, const void *data, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

void start_geometry(const random_scene *scene)
{
    fill(steady);
    fill(changing);
    for (size_t i = 0; i < VERTEX_COUNT; i++)
        indices[i] = (GLushort)below(VERTEX_COUNT);
    steady_buffer = make_buffer(GL_ARRAY_BUFFER, steady, sizeof steady);
    changing_buffer = make_buffer(GL_ARRAY_BUFFER, changing, sizeof changing);
    index_buffer = make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    if (scene->version < 30)
        return;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    point_at(steady_buffer, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    glBindVertexArray(0);
}

void update_geometry(random_scene *scene)
{
    size_t first = (size_t)below(2) * VERTEX_COUNT / 2, size = sizeof changing / 2;
    GLintptr offset = (GLintptr)(first * sizeof(vertex));
    if (one_in(2))
        fill(changing);
    glBindBuffer(GL_ARRAY_BUFFER, changing_buffer);
    if (one_in(3)) {
        glBufferData(GL_ARRAY_BUFFER, sizeof changing, changing, GL_STATIC_DRAW);
    } else if (scene->version < 30 || one_in(2)) {
        glBufferSubData(GL_ARRAY_BUFFER, offset, (GLsizeiptr)size, changing + first);
    } else if (one_in(3)) {
        glBindBuffer(GL_COPY_READ_BUFFER, steady_buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, offset, (GLsizeiptr)size);
    } else {
        memcpy(glMapBufferRange(GL_ARRAY_BUFFER, offset, (GLsizeiptr)size, GL_MAP_WRITE_BIT),
               changing + first, size);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
}

static void draw_run(const random_scene *scene, bool has_index_buffer)
{
    static const GLenum modes[] = {GL_TRIANGLES,      GL_TRIANGLES,      GL_TRIANGLES,
                                   GL_TRIANGLE_STRIP, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN,
                                   GL_LINES,          GL_LINE_STRIP,     GL_POINTS};
    static const int counts[] = {3, 4, 6, 6, 7, 12, 48};
    GLenum mode = PICK(modes);
    int form = below(scene->version >= 30 ? 7 : 5), first = below(2) * 6;
    for (int left = 1 + below(4); left--;) {
        int count = PICK(counts);
        first = first + count > VERTEX_COUNT ? 0 : first;
        const void *start =
            has_index_buffer ? (const void *)(first * sizeof *indices) : indices + first;
        if (form < 3)
            glDrawArrays(mode, first, count);
        else if (form < 5)
            glDrawElements(mode, count, GL_UNSIGNED_SHORT, start);
        else if (form == 5)
            glDrawArraysInstanced(mode, first, count, 2);
        else
            glDrawRangeElements(mode, 0, VERTEX_COUNT - 1, count, GL_UNSIGNED_SHORT, start);
        interrupt();
        first += count + (one_in(4) ? 3 : 0);
    }
}

void draw_geometry(const random_scene *scene)
{
    if (vertex_array && one_in(5)) {
        glBindVertexArray(vertex_array);
        draw_run(scene, true);
        glBindVertexArray(0);
        return;
    }
    source from = (source)below(4);
    bool has_index_buffer = one_in(2);
    if (from == STEADY_CLIENT || from == CHANGING_CLIENT)
        point_at(0, from == STEADY_CLIENT ? steady : changing);
    else
        point_at(from == STEADY_BUFFER ? steady_buffer : changing_buffer, NULL);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, has_index_buffer ? index_buffer : 0);
    draw_run(scene, has_index_buffer);
}
