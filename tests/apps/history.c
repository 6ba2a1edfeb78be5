/* Draws frames that each depend on earlier ones in one way, for trims and loops. Every frame looks
 * different, and is drawn from an array buffer that the first frame fills.
 * Usage: history SCENE FRAMES [PAUSE_MS]. With a pause, it prints the number of each frame. */
#include "examples/support/gles.h"
#include "tests/apps/support/compute.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SIDE 32
#define LARGE 256

typedef struct painter {
    GLuint program;
    GLint tint, weight;
} painter;

static gles_app app, other;
static painter paint, other_paint;
static GLuint textures[2], framebuffers[2];

static painter make_painter(void)
{
    static const float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint buffer;
    painter made = {
        .program = gles_program(
            "attribute vec2 position; varying vec2 at;"
            "void main() { at = position * .5 + .5; gl_Position = vec4(position, 0, 1); }",
            "precision highp float; varying vec2 at; uniform sampler2D image;"
            "uniform vec4 tint; uniform float weight;"
            "void main() { gl_FragColor = fract(tint + weight * texture2D(image, at)); }")};
    made.tint = glGetUniformLocation(made.program, "tint");
    made.weight = glGetUniformLocation(made.program, "weight");
    glUseProgram(made.program);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return made;
}

static const void *noise(int size, int seed)
{
    static uint32_t texels[LARGE * LARGE];
    uint32_t random = (uint32_t)seed;
    for (int i = 0; i < size * size; i++) {
        random = random * 1664525 + 1013904223;
        texels[i] = random ^ random >> 15;
    }
    return texels;
}

static GLuint make_texture(int size, int seed)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 noise(size, seed));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return texture;
}

static GLuint make_framebuffer(GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

static void draw_with(const painter *with, GLuint target, GLuint source, int frame)
{
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glBindTexture(GL_TEXTURE_2D, source);
    glUniform4f(with->tint, (float)frame * 0.037F, 0.2F, 0.4F, 0.5F);
    glUniform1f(with->weight, source ? 0.9F : 0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw(GLuint target, GLuint source, int frame)
{
    draw_with(&paint, target, source, frame);
}

/* One early frame renders a texture that all the later ones show. */
static void baked(int frame)
{
    if (frame == 2)
        draw(framebuffers[0], textures[1], frame);
    draw(0, textures[0], frame);
}

static void feedback(int frame)
{
    draw(framebuffers[frame % 2], textures[1 - frame % 2], frame);
    draw(0, textures[frame % 2], frame);
}

static void video(int frame)
{
    if (!frame)
        textures[0] = make_texture(LARGE, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, LARGE, LARGE, GL_RGBA, GL_UNSIGNED_BYTE,
                    noise(LARGE, frame));
    draw(0, textures[0], frame);
}

/* Each frame shows and deletes what the one before it made. */
static void churn(int frame)
{
    draw(0, textures[0], frame);
    glDeleteTextures(1, &textures[0]);
    glDeleteFramebuffers(1, &framebuffers[0]);
    glDeleteProgram(paint.program);
    paint = make_painter();
    textures[0] = make_texture(SIDE, frame);
    framebuffers[0] = make_framebuffer(textures[0]);
    draw(framebuffers[0], textures[1], frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void leak(int frame)
{
    draw(0, make_texture(LARGE, frame), frame);
}

/* Changes, after its draw, state that no earlier call has set, and that the draw depends on. */
static void late_state(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    draw(0, textures[0], frame);
    if (frame != 6)
        return;
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    glBlendEquation(GL_FUNC_SUBTRACT);
    glViewport(0, 0, SIDE / 2, SIDE);
}

static void late_array(int frame)
{
    draw(0, textures[0], frame);
    if (frame == 7)
        glEnableVertexAttribArray(1);
}

/* Each frame draws one more row, and leaves the rest of the surface as it is. */
static void rows(int frame)
{
    if (!frame)
        glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, frame % SIDE, SIDE, 1);
    draw(0, textures[0], frame);
}

/* A second context of the share group adds a row to the texture that the first shows. */
static void *draw_elsewhere(void *frame_pointer)
{
    static GLuint target;
    int frame = *(int *)frame_pointer;
    eglMakeCurrent(other.display, other.surface, other.surface, other.context);
    if (!frame) {
        other_paint = make_painter();
        target = make_framebuffer(textures[0]);
        glEnable(GL_SCISSOR_TEST);
    }
    glScissor(0, frame % SIDE, SIDE, 1);
    draw_with(&other_paint, target, textures[1], frame);
    glFinish();
    eglMakeCurrent(other.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

static void contexts(int frame)
{
    glFinish();
    draw_elsewhere(&frame);
    eglMakeCurrent(app.display, app.surface, app.surface, app.context);
    draw(0, textures[0], frame);
}

static void threads(int frame)
{
    pthread_t thread;
    glFinish();
    pthread_create(&thread, NULL, draw_elsewhere, &frame);
    pthread_join(thread, NULL);
    draw(0, textures[0], frame);
}

/* A kernel works on in one buffer, and each frame shows what it holds. */
static void computed(int frame)
{
    static compute device;
    static cl_mem buffer;
    static cl_kernel kernel;
    float values[COUNT];
    if (!frame) {
        device = compute_start(0);
        buffer = compute_buffer(&device, 0);
        kernel = compute_scaler(&device, buffer);
    }
    compute_launch(device.queue, kernel, NULL);
    CHECK(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, SIZE, values, 0, NULL, NULL));
    draw(0, textures[0], (int)values[0] % 27);
}

static gles_app start_sharing(void)
{
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    return (gles_app){app.display, app.config,
                      eglCreateContext(app.display, app.config, app.context, version),
                      eglCreatePbufferSurface(app.display, app.config, size)};
}

/* Each frame has a context of its own, as the scenes of a benchmark do. */
static void new_contexts(int frame)
{
    gles_app old = app;
    glFinish();
    app = start_sharing();
    eglMakeCurrent(app.display, app.surface, app.surface, app.context);
    eglDestroyContext(old.display, old.context);
    eglDestroySurface(old.display, old.surface);
    paint = make_painter();
    draw(0, textures[0], frame);
}

static const struct scene {
    const char *name;
    void (*draw_frame)(int frame);
    bool swaps;
} scenes[] = {{"baked", baked, true},
              {"feedback", feedback, true},
              {"video", video, true},
              {"churn", churn, true},
              {"leak", leak, true},
              {"late-state", late_state, true},
              {"rows", rows, true},
              {"contexts", contexts, true},
              {"threads", threads, true},
              {"new-contexts", new_contexts, true},
              {"no-swaps", feedback, false},
              {"computed", computed, true},
              {"late-array", late_array, true}};

int main(int argc, char **argv)
{
    const struct scene *scene = NULL;
    for (size_t i = 0; argc > 2 && i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scene = &scenes[i];
    if (!scene)
        return 2;
    app = gles_start(3, SIDE, SIDE);
    other = start_sharing();
    paint = make_painter();
    for (int i = 0; i < 2; i++) {
        textures[i] = make_texture(SIDE, i);
        framebuffers[i] = make_framebuffer(textures[i]);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int frame = 0; frame < strtol(argv[2], NULL, 10); frame++) {
        scene->draw_frame(frame);
        if (scene->swaps)
            gles_swap(&app);
        else
            glFinish();
        if (argc > 3 && printf("%d\n", frame) > 0 && fflush(stdout) == 0)
            usleep((useconds_t)strtol(argv[3], NULL, 10) * 1000);
    }
    printf("error %#x\n", glGetError());
    gles_stop(&app);
    return 0;
}
