/* Draws the same picture in one of several wasteful ways, for the passes that undo them.
 * Usage: wasteful WAY */
#include "examples/support/gles.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define FRAMES 4
#define SIDE 6
#define QUADS (SIDE * SIDE)

typedef struct vertex {
    float x, y;
    uint8_t color[4];
} vertex;

static vertex fans[QUADS][4], strips[QUADS][4], lists[QUADS][6];
static GLuint program;

static void make_quads(void)
{
    static const int strip_order[] = {0, 1, 3, 2}, list_order[] = {0, 1, 2, 0, 2, 3};
    for (int quad = 0; quad < QUADS; quad++) {
        for (int corner = 0; corner < 4; corner++) {
            int column = quad % SIDE + (corner == 1 || corner == 2), row = quad / SIDE + corner / 2;
            fans[quad][corner] = (vertex){(float)column * 0.3F - 0.9F,
                                          (float)row * 0.3F - 0.9F,
                                          {(uint8_t)(quad * 7), (uint8_t)(corner * 80), 200, 255}};
        }
        for (int i = 0; i < 4; i++)
            strips[quad][i] = fans[quad][strip_order[i]];
        for (int i = 0; i < 6; i++)
            lists[quad][i] = fans[quad][list_order[i]];
    }
}

static void point_at(uintptr_t first)
{
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(vertex), (const void *)first);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex),
                          (const void *)(first + 8));
}

static void use_buffer(int frame, const void *vertices, GLsizeiptr size)
{
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    if (frame == 0)
        glBufferData(GL_ARRAY_BUFFER, size, vertices, GL_DYNAMIC_DRAW);
    point_at(0);
}

static void draw_each(int frame, GLenum mode, const void *vertices, int count)
{
    use_buffer(frame, vertices, (GLsizeiptr)sizeof(vertex) * count * QUADS);
    for (int quad = 0; quad < QUADS; quad++)
        glDrawArrays(mode, quad * count, count);
}

static void draw_clients(void)
{
    static const uint8_t indices[] = {0, 1, 2, 0, 2, 3};
    for (int quad = 0; quad < QUADS; quad++) {
        point_at((uintptr_t)fans[quad]);
        if (quad % 2)
            glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, indices);
        else
            glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
    }
}

static void draw_with_state(int frame)
{
    use_buffer(frame, lists, sizeof lists);
    for (int quad = 0; quad < QUADS; quad++) {
        glUseProgram(program);
        glEnable(GL_SCISSOR_TEST);
        glDisable(GL_SCISSOR_TEST);
        glUniform1f(glGetUniformLocation(program, "shade"), quad % 4 < 2 ? 1 : 0.5F);
        glDrawArrays(GL_TRIANGLES, quad * 6, 6);
    }
}

static void upload(int frame, int changes)
{
    uint8_t texel[4] = {255, 255, (uint8_t)(255 - frame * changes * 50), 255};
    lists[0][0].color[0] = (uint8_t)(frame * changes * 50);
    use_buffer(frame, lists, sizeof lists);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    if (frame % 2) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof lists, lists);
    } else if (frame) {
        memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof lists, GL_MAP_WRITE_BIT), lists,
               sizeof lists);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
    glDrawArrays(GL_TRIANGLES, 0, QUADS * 6);
}

/* The upload repeats, but the device has written over it in between. */
static void upload_over_copy(int frame)
{
    use_buffer(frame, lists, sizeof lists);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof lists, lists);
    glDrawArrays(GL_TRIANGLES, 0, QUADS * 6);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 0, sizeof *lists, sizeof *lists);
}

/* Each quad is written just before its draw, as a sprite renderer does. */
static void draw_through_ring(int frame)
{
    static vertex(*ring)[6];
    const GLbitfield access =
        GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    if (!ring) {
        glBindBuffer(GL_ARRAY_BUFFER, 1);
        ((PFNGLBUFFERSTORAGEEXTPROC)eglGetProcAddress("glBufferStorageEXT"))(
            GL_ARRAY_BUFFER, FRAMES * sizeof lists, NULL, access);
        ring = glMapBufferRange(GL_ARRAY_BUFFER, 0, FRAMES * sizeof lists, access);
        point_at(0);
    }
    for (int quad = 0; quad < QUADS; quad++) {
        memcpy(ring[frame * QUADS + quad], lists[quad], sizeof *lists);
        glDrawArrays(GL_TRIANGLES, (frame * QUADS + quad) * 6, 6);
        glGetError();
    }
}

static void draw_from_new_objects(void)
{
    static const uint8_t texel[] = {255, 255, 255, 255};
    static GLuint buffer;
    glDeleteBuffers(1, &buffer);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof lists, lists, GL_STREAM_DRAW);
    point_at(0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    glGenerateMipmap(GL_TEXTURE_2D);
    glDrawArrays(GL_TRIANGLES, 0, QUADS * 6);
}

static void draw(const char *way, int frame)
{
    if (strcmp(way, "lists") == 0 || strcmp(way, "numbered") == 0)
        draw_each(frame, GL_TRIANGLES, lists, 6);
    else if (strcmp(way, "strips") == 0)
        draw_each(frame, GL_TRIANGLE_STRIP, strips, 4);
    else if (strcmp(way, "fans") == 0)
        draw_each(frame, GL_TRIANGLE_FAN, fans, 4);
    else if (strcmp(way, "loops") == 0)
        draw_each(frame, GL_LINE_LOOP, fans, 4);
    else if (strcmp(way, "clients") == 0)
        draw_clients();
    else if (strcmp(way, "state") == 0)
        draw_with_state(frame);
    else if (strcmp(way, "ring") == 0)
        draw_through_ring(frame);
    else if (strcmp(way, "anew") == 0)
        draw_from_new_objects();
    else if (strcmp(way, "copied") == 0)
        upload_over_copy(frame);
    else if (strstr(way, "uploads"))
        upload(frame, strcmp(way, "new-uploads") == 0);
    else {
        point_at((uintptr_t)lists);
        glDrawArrays(GL_TRIANGLES, 6, QUADS * 6 - 6);
    }
}

int main(int argc, char **argv)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    if (argc < 2)
        return 2;
    char vertex_source[400];
    snprintf(vertex_source, sizeof vertex_source,
             "#version 300 es\nin vec2 position; layout(location = 1) in vec4 tint; out vec4 color;"
             "void main() { color = tint * %s; gl_Position = vec4(position, 0, 1); }",
             strcmp(argv[1], "numbered") == 0 ? "float(gl_VertexID % 5) / 4.0" : "1.0");
    gles_app app = gles_start(3, 64, 64);
    program = gles_program(vertex_source,
                           "#version 300 es\nprecision mediump float; uniform float shade;"
                           "uniform sampler2D image; in vec4 color; out vec4 result;"
                           "void main() { result = color * shade * texture(image, vec2(0)); }");
    make_quads();
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "shade"), 1);
    /* Into the default texture, which has no name. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, white);
    glEnable(GL_CULL_FACE);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    for (int frame = 0; frame < FRAMES; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        draw(argv[1], frame);
        gles_swap(&app);
    }
    printf("error %#x\n", glGetError());
    gles_stop(&app);
    return 0;
}
