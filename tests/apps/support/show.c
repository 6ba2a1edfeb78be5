/* Prints errors, and digests of pixels and bytes. */
#include "tests/apps/support/show.h"

#include "tests/apps/support/guard.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint32_t digest(const uint8_t *bytes, size_t size)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 16777619U;
    return hash;
}

void show_error(const char *label)
{
    printf("%s: error %#x\n", label, glGetError());
}

void show_bytes(const char *label, const void *bytes, size_t size)
{
    printf("%s: bytes %08x\n", label, digest(bytes, size));
}

void show_pixels(const char *label, int width, int height)
{
    size_t size = (size_t)width * (size_t)height * 4;
    uint8_t *pixels = guarded(size);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    printf("%s: pixels %08x%s, error %#x\n", label, digest(pixels, size),
           memcmp(pixels, pixels + 4, size - 4) == 0 ? " blank" : "", glGetError());
}

void show_frame(const gles_app *app, const char *label)
{
    EGLint width = 0, height = 0;
    eglQuerySurface(app->display, app->surface, EGL_WIDTH, &width);
    eglQuerySurface(app->display, app->surface, EGL_HEIGHT, &height);
    show_pixels(label, width, height);
    gles_swap(app);
    glClear(GL_COLOR_BUFFER_BIT);
}

bool has_version(const char *version)
{
    return strcmp((const char *)glGetString(GL_VERSION) + strlen("OpenGL ES "), version) >= 0;
}

static bool lists(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if (at[length] == ' ' || !at[length])
            return true;
    return false;
}

bool has_extension(const char *name)
{
    return lists(name[0] == 'E' ? eglQueryString(eglGetCurrentDisplay(), EGL_EXTENSIONS)
                                : (const char *)glGetString(GL_EXTENSIONS),
                 name);
}
