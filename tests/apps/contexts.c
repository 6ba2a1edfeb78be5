/* Uses several contexts, share groups and threads.
 * Usage: contexts names|threads|handover|offscreen */
#include "tests/apps/support/show.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define SIDE 8
#define WORKERS 6
#define ROUNDS 20
/* ES lets an app bind names that it never generated. */
#define TEXTURE 77
#define FRAMEBUFFER 5

static gles_app app;
static pthread_barrier_t barrier;
static _Thread_local GLuint framebuffer = FRAMEBUFFER;

static EGLContext new_context(EGLContext partner)
{
    return eglCreateContext(app.display, app.config, partner,
                            (const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
}

static void use(EGLContext context, EGLSurface surface)
{
    if (!eglMakeCurrent(app.display, surface, surface, context))
        printf("cannot make a context current: %#x\n", eglGetError());
}

static void render_to(GLuint texture, bool is_new)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    if (is_new)
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glViewport(0, 0, SIDE, SIDE);
}

static void paint(int shade)
{
    glDisable(GL_SCISSOR_TEST);
    glClearColor((float)(shade % 17) / 16, (float)(shade % 11) / 10, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(shade % SIDE, 0, 1, SIDE);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

/* One name means one texture in a share group, and whether it means one framebuffer is up to
 * the driver. */
static void mix_names(void)
{
    EGLContext contexts[] = {app.context, new_context(app.context), new_context(NULL)};
    for (int i = 0; i < 3; i++) {
        use(contexts[i], NULL);
        render_to(TEXTURE + i % 2, true);
        paint(i + 1);
        glFinish();
    }
    for (int i = 0; i < 3; i++) {
        use(contexts[i], NULL);
        show_pixels("its own", SIDE, SIDE);
    }
    use(contexts[1], NULL);
    eglDestroyContext(app.display, contexts[0]);
    eglDestroyContext(app.display, contexts[1]);
    render_to(TEXTURE, false);
    show_pixels("a destroyed partner's, in a destroyed context", SIDE, SIDE);
    show_error("at the end");
}

static void *produce(void *argument)
{
    int index = *(const int *)argument;
    EGLContext context = new_context(app.context);
    use(context, NULL);
    glGenFramebuffers(1, &framebuffer);
    render_to(TEXTURE + index, true);
    for (int round = 0; round < ROUNDS; round++) {
        paint(round * WORKERS + index);
        glFinish();
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    if (index % 2)
        eglReleaseThread();
    else
        use(NULL, NULL);
    eglDestroyContext(app.display, context);
    return NULL;
}

static void consume_from_threads(void)
{
    pthread_t threads[WORKERS];
    int indices[WORKERS];
    glGenFramebuffers(1, &framebuffer);
    pthread_barrier_init(&barrier, NULL, WORKERS + 1);
    for (int i = 0; i < WORKERS; i++) {
        indices[i] = i;
        pthread_create(&threads[i], NULL, produce, &indices[i]);
    }
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&barrier);
        for (int i = 0; i < WORKERS; i++) {
            render_to(TEXTURE + i, false);
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
            glBlitFramebuffer(0, 0, SIDE, 1, 0, i, SIDE, i + 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        show_pixels("gathered", SIDE, SIDE);
        pthread_barrier_wait(&barrier);
        gles_swap(&app);
    }
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
}

static void *take_turns(void *unused)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int frame;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_mutex_lock(&lock);
        use(app.context, app.surface);
        glClear(GL_COLOR_BUFFER_BIT); /* with the colour and scissor that the last thread left */
        show_pixels("inherited", SIDE, SIDE);
        paint(++frame);
        gles_swap(&app);
        glScissor(0, frame % SIDE, SIDE, 1);
        use(NULL, NULL);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void hand_over(void)
{
    pthread_t threads[WORKERS];
    use(NULL, NULL);
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, take_turns, NULL);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
    /* A surface lives on for as long as it is current. */
    use(app.context, app.surface);
    eglDestroySurface(app.display, app.surface);
    pthread_barrier_init(&barrier, NULL, 1);
    pthread_create(&threads[0], NULL, produce, &(int){0});
    pthread_join(threads[0], NULL);
    paint(3);
    show_pixels("on a destroyed surface", SIDE, SIDE);
}

static void never_swap(void)
{
    use(app.context, NULL);
    render_to(TEXTURE, true);
    for (int frame = 0; frame < 5; frame++) {
        paint(frame);
        glFlush();
    }
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    app = gles_start(3, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT);
    if (strcmp(mode, "names") == 0)
        mix_names();
    else if (strcmp(mode, "threads") == 0)
        consume_from_threads();
    else if (strcmp(mode, "handover") == 0)
        hand_over();
    else
        never_swap();
    eglReleaseThread();
    eglTerminate(app.display);
    return 0;
}
