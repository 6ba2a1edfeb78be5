/* Makes numbered calls on several threads, and counts in a shared file those that have returned.
 * Usage: victim COUNTS_FILE STEPS [segv|abort|_exit|exec] */
#include "tests/apps/support/victim.h"
#include "examples/support/gles.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static gles_app apps[VICTIM_THREADS];
static _Atomic uint32_t *counts;
static uint32_t step_count;
static const char *death = "";

static void die(void)
{
    if (strcmp(death, "segv") == 0)
        glLineWidth(2);
    if (strcmp(death, "abort") == 0)
        abort();
    if (strcmp(death, "exec") == 0)
        execlp("true", "true", NULL);
    _exit(0);
}

static void upload(uint32_t thread, uint32_t step, size_t size)
{
    uint8_t *bytes = malloc(size);
    for (size_t at = 0; bytes && at < size; at++)
        bytes[at] = victim_upload_byte(thread, step, at);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
    free(bytes);
}

static void *work(void *argument)
{
    const gles_app *app = argument;
    uint32_t thread = (uint32_t)(app - apps);
    eglMakeCurrent(app->display, app->surface, app->surface, app->context);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    for (uint32_t step = 0; step < step_count || (thread && *death); step++) {
        size_t size = victim_upload_size(step);
        if (size)
            upload(thread, step, size);
        else
            glScissor((GLint)step, (GLint)thread, 1, 1);
        atomic_store_explicit(&counts[thread], step + 1, memory_order_release);
        if (step % 1000 == 999)
            gles_swap(app);
    }
    if (*death)
        die();
    return NULL;
}

int main(int argc, char **argv)
{
    size_t size = VICTIM_THREADS * sizeof *counts;
    int fd = argc > 2 ? open(argv[1], O_RDWR | O_CREAT, 0600) : -1;
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0)
        return 2;
    counts = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    step_count = (uint32_t)strtoul(argv[2], NULL, 10);
    death = argc > 3 ? argv[3] : "";
    pthread_t threads[VICTIM_THREADS];
    for (int i = 0; i < VICTIM_THREADS; i++) {
        apps[i] = gles_start(2, 16, 16);
        eglMakeCurrent(apps[i].display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    for (int i = 0; i < VICTIM_THREADS; i++)
        pthread_create(&threads[i], NULL, work, &apps[i]);
    for (int i = 0; i < VICTIM_THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
