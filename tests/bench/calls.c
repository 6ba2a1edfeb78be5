/* Makes mixed state calls and sets uniforms, with arguments that change, and a tiny draw now and
 * then. Prints the calls made, and the median milliseconds of the first thread's frames.
 * Usage: calls FRAMES [THREADS] */
#include "examples/support/gles.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MAX_THREADS 16
#define OBJECTS_PER_FRAME 1000
#define CALLS_PER_OBJECT 10
#define TEXTURES 8

typedef struct worker {
    gles_app app;
    long frame_count;
    double *frame_ms;
    uint32_t random;
} worker;

typedef struct scene {
    GLuint textures[TEXTURES], buffers[2];
    GLint matrix, color, depth, layer;
} scene;

static scene load_scene(void)
{
    static const float corners[64] = {0, 0, 0.1F, 0, 0, 0.1F};
    GLuint program =
        gles_program("attribute vec2 position; uniform mat4 matrix; uniform float depth;"
                     "void main() { gl_Position = matrix * vec4(position, depth, 1); }",
                     "precision mediump float; uniform vec4 color; uniform int layer;"
                     "void main() { gl_FragColor = color * float(layer); }");
    scene scene = {.matrix = glGetUniformLocation(program, "matrix"),
                   .color = glGetUniformLocation(program, "color"),
                   .depth = glGetUniformLocation(program, "depth"),
                   .layer = glGetUniformLocation(program, "layer")};
    glUseProgram(program);
    glGenTextures(TEXTURES, scene.textures);
    glGenBuffers(2, scene.buffers);
    for (int i = 0; i < 2; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, scene.buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    }
    glEnableVertexAttribArray(0);
    return scene;
}

/* Positions drift from frame to frame, and materials come in an order that never repeats. */
static void set_object(const scene *scene, long frame, int object, uint32_t random)
{
    float x = (float)object * 0.001F + (float)frame * 0.0001F;
    const float matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, -x / 2, 0, 1};
    glBindTexture(GL_TEXTURE_2D, scene->textures[random % TEXTURES]);
    (random >> 3 & 1 ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(random >> 4 & 1 ? GL_ONE : GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glScissor(object % 64, (int)(frame % 64), 16, 16);
    glBindBuffer(GL_ARRAY_BUFFER, scene->buffers[object % 2]);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (const void *)(uintptr_t)(object % 4 * 8));
    glUniformMatrix4fv(scene->matrix, 1, GL_FALSE, matrix);
    glUniform4f(scene->color, x, (float)(random >> 5 & 15) / 16, 0.5F, 1);
    glUniform1f(scene->depth, (float)object / OBJECTS_PER_FRAME);
    glUniform1i(scene->layer, object % 5);
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void *work(void *argument)
{
    worker *self = argument;
    eglMakeCurrent(self->app.display, self->app.surface, self->app.surface, self->app.context);
    scene scene = load_scene();
    for (long frame = 0; frame < self->frame_count; frame++) {
        double start = now_ms();
        for (int object = 0; object < OBJECTS_PER_FRAME; object++) {
            self->random = self->random * 1664525 + 1013904223;
            set_object(&scene, frame, object, self->random >> 16);
        }
        glDrawArrays(GL_TRIANGLES, 0, 3);
        gles_swap(&self->app);
        self->frame_ms[frame] = now_ms() - start;
    }
    eglMakeCurrent(self->app.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    long frame_count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    long thread_count = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    if (frame_count < 1 || thread_count < 1 || thread_count > MAX_THREADS)
        return 2;
    double *frame_ms = calloc((size_t)(frame_count * thread_count), sizeof *frame_ms);
    worker workers[MAX_THREADS];
    pthread_t threads[MAX_THREADS];
    if (!frame_ms)
        return 1;
    for (long i = 0; i < thread_count; i++) {
        workers[i] =
            (worker){gles_start(2, 16, 16), frame_count, frame_ms + i * frame_count, (uint32_t)i};
        eglMakeCurrent(workers[i].app.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    for (long i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, work, &workers[i]);
    for (long i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
    qsort(frame_ms, (size_t)frame_count, sizeof *frame_ms, compare);
    printf("%ld %f\n", frame_count * thread_count * (OBJECTS_PER_FRAME * CALLS_PER_OBJECT + 3),
           frame_ms[frame_count / 2]);
    free(frame_ms);
    return 0;
}
