/* Draws from buffers that it fills through every kind of mapping. Usage: maps plain|persistent */
#include "tests/apps/support/show.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SIDE 16
#define RING_SIZE (1 << 20)
#define COHERENT (GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT)

typedef struct triangle {
    float corners[6];
} triangle;

static gles_app app;

/* No two are alike, so stale data shows. */
static triangle next_triangle(void)
{
    static int count;
    float step = 0.13F * (float)(++count % 13), turn = 0.2F * (float)(count % 7);
    return (triangle){{-1, -1 + step, 1, -1, -0.8F + turn, 1}};
}

static void draw_at(size_t offset)
{
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (const void *)offset);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void end_frame(const char *label)
{
    show_pixels(label, SIDE, SIDE);
    show_error(label);
    gles_swap(&app);
    glClear(GL_COLOR_BUFFER_BIT);
}

static GLuint bind_new(GLenum target)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    return buffer;
}

static void use_plain_maps(void)
{
    EXTENSION(PFNGLMAPBUFFEROESPROC, glMapBufferOES);
    EXTENSION(PFNGLUNMAPBUFFEROESPROC, glUnmapBufferOES);
    const size_t size = sizeof(triangle);
    bind_new(GL_ARRAY_BUFFER);
    glBufferData(GL_ARRAY_BUFFER, 16 * size, NULL, GL_DYNAMIC_DRAW);
    triangle *mapped =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, 16 * size, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    for (int i = 0; i < 16; i++)
        mapped[i] = next_triangle();
    glUnmapBuffer(GL_ARRAY_BUFFER);
    draw_at(15 * size);
    end_frame("read and write");

    mapped = glMapBufferOES(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES);
    mapped[1] = next_triangle();
    glUnmapBufferOES(GL_ARRAY_BUFFER);
    draw_at(size);
    end_frame("whole");

    mapped = glMapBufferRange(GL_ARRAY_BUFFER, 4 * size, 8 * size,
                              GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    mapped[2] = next_triangle();
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 2 * size, size);
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 7 * size, 1 << 30);
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, -8, 4);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    draw_at(6 * size);
    end_frame("flushed, and two bad flushes");

    show_bytes("read", glMapBufferRange(GL_ARRAY_BUFFER, 0, 16 * size, GL_MAP_READ_BIT), 16 * size);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    /* New storage ends a mapping, so nothing is left for the unmap to read. */
    glMapBufferRange(GL_ARRAY_BUFFER, 0, 16 * size, GL_MAP_WRITE_BIT);
    triangle last = next_triangle();
    glBufferData(GL_ARRAY_BUFFER, size, &last, GL_STATIC_DRAW);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    draw_at(0);
    end_frame("replaced while mapped");
}

static void *map_new(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    EXTENSION(PFNGLBUFFERSTORAGEEXTPROC, glBufferStorageEXT);
    glBufferStorageEXT(target, offset + size, NULL, access & ~GL_MAP_FLUSH_EXPLICIT_BIT);
    return glMapBufferRange(target, offset, size, access);
}

static void *write_triangle(void *place)
{
    *(triangle *)place = next_triangle();
    return NULL;
}

static void stream_vertices(void)
{
    const size_t size = sizeof(triangle), start = 4096;
    GLuint buffer = bind_new(GL_ARRAY_BUFFER);
    triangle *ring = map_new(GL_ARRAY_BUFFER, start, RING_SIZE, COHERENT);
    for (size_t frame = 0; frame < 3; frame++) {
        ring[0] = next_triangle();
        draw_at(start);
        ring[1000] = next_triangle();
        glDrawArrays(GL_TRIANGLES, 3000, 3);
        end_frame("a ring");
    }
    int ends[2];
    triangle sent = next_triangle();
    if (pipe(ends) == 0 && write(ends[1], &sent, size) > 0)
        printf("read() gave %zd\n", read(ends[0], &ring[2], size));
    draw_at(start + 2 * size);
    end_frame("written by the kernel");

    pthread_t thread;
    if (pthread_create(&thread, NULL, write_triangle, &ring[3]) == 0)
        pthread_join(thread, NULL);
    bind_new(GL_ELEMENT_ARRAY_BUFFER);
    GLushort *indices = map_new(GL_ELEMENT_ARRAY_BUFFER, 0, 64, COHERENT);
    for (GLushort round = 0; round < 2; round++) {
        for (GLushort i = 0; i < 3; i++)
            indices[4 + i] = 3 + 30 * round + i;
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (const void *)8);
        end_frame("indices, and another thread's vertices");
        ring[13] = next_triangle();
    }
    glDeleteBuffers(1, &buffer);

    triangle client[] = {next_triangle(), next_triangle()};
    indices[0] = 3, indices[1] = 4, indices[2] = 5;
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, client);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
    end_frame("indices into a client array");

    bind_new(GL_ARRAY_BUFFER);
    ring = map_new(GL_ARRAY_BUFFER, 0, 4 * size,
                   GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_FLUSH_EXPLICIT_BIT);
    ring[1] = next_triangle();
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, size, size);
    draw_at(size);
    end_frame("persistent and flushed");
}

static void stream_shader_inputs(void)
{
    glUseProgram(
        gles_program("#version 300 es\nin vec4 position; void main() { gl_Position = position; }",
                     "#version 300 es\nprecision mediump float; uniform Block { vec4 tint; };"
                     "uniform sampler2D image; out vec4 color;"
                     "void main() { color = tint + texelFetch(image, ivec2(0), 0); }"));
    GLuint block = bind_new(GL_UNIFORM_BUFFER);
    float *tints = map_new(GL_UNIFORM_BUFFER, 0, 1024, COHERENT);
    bind_new(GL_PIXEL_UNPACK_BUFFER);
    GLubyte *texels = map_new(GL_PIXEL_UNPACK_BUFFER, 0, 1024, COHERENT);
    for (int frame = 0; frame < 3; frame++) {
        memcpy(tints + 64, (float[]){0.3F * (float)frame, 0, 0, 1}, 4 * sizeof(float));
        memcpy(texels + 512, (GLubyte[]){0, 200 - 50 * frame, 0, 0}, 4);
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, block, 256, 16);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (void *)512);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        end_frame("a block and a texture");
    }
}

/* The device and the app take turns at writing to one mapping. */
static void share_with_device(void)
{
    const char *source = "#version 310 es\nlayout(local_size_x = 1) in;"
                         "layout(std430, binding = 0) buffer Block { uint sum; };"
                         "void main() { sum = sum * 3u + 1u; }";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, bind_new(GL_SHADER_STORAGE_BUFFER));
    GLuint *sum = map_new(GL_SHADER_STORAGE_BUFFER, 0, 4, COHERENT | GL_MAP_READ_BIT);
    for (int round = 0; round < 2; round++) {
        *sum = 5;
        for (int i = 0; i < 3 + round; i++) {
            glDispatchCompute(1, 1, 1);
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
        }
        glFinish();
        printf("sum %u\n", *sum);
    }
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    show_bytes("sum", glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, 4, GL_MAP_READ_BIT), 4);
}

int main(int argc, char **argv)
{
    app = gles_start(3, SIDE, SIDE);
    glUseProgram(gles_program("attribute vec4 position; void main() { gl_Position = position; }",
                              "void main() { gl_FragColor = vec4(1); }"));
    glEnableVertexAttribArray(0);
    glClear(GL_COLOR_BUFFER_BIT);
    if (argc > 1 && strcmp(argv[1], "persistent") == 0) {
        stream_vertices();
        stream_shader_inputs();
        share_with_device();
    } else {
        use_plain_maps();
    }
    gles_stop(&app);
    return 0;
}
