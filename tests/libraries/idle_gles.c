/* An EGL and GLES driver that does nothing, at once. Preload it after the shim. It has what
 * examples/support/gles.c and tests/apps/victim.c call, and what the shim asks of it. */
#include "examples/support/gles.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Parameters are left out where none is used, so these names must not meet their prototypes. */
#define ANSWER(name, value)                                                                        \
    __attribute__((visibility("default"))) uintptr_t idle_##name(void) __asm__(#name);             \
    uintptr_t idle_##name(void)                                                                    \
    {                                                                                              \
        return (uintptr_t)(value);                                                                 \
    }

static atomic_uintptr_t last_handle = 1;

ANSWER(eglCreateContext, ++last_handle)
ANSWER(eglCreatePbufferSurface, ++last_handle)
ANSWER(eglDestroyContext, EGL_TRUE)
ANSWER(eglDestroySurface, EGL_TRUE)
ANSWER(eglGetDisplay, 1)
ANSWER(eglGetError, EGL_SUCCESS)
ANSWER(eglGetProcAddress, 0)
ANSWER(eglInitialize, EGL_TRUE)
ANSWER(eglMakeCurrent, EGL_TRUE)
ANSWER(eglQueryString, "")
ANSWER(eglSwapBuffers, EGL_TRUE)
ANSWER(eglTerminate, EGL_TRUE)
ANSWER(glBindBuffer, 0)
ANSWER(glBufferData, 0)
ANSWER(glClear, 0)
ANSWER(glFlush, 0)
ANSWER(glGetError, GL_NO_ERROR)
ANSWER(glGetIntegerv, 0)
ANSWER(glGetString, "OpenGL ES 2.0 idle")
ANSWER(glLineWidth, raise(SIGSEGV)) /* a driver's bug */
ANSWER(glScissor, 0)

__attribute__((visibility("default"))) EGLBoolean eglChooseConfig(EGLDisplay display,
                                                                  const EGLint *wanted,
                                                                  EGLConfig *configs, EGLint room,
                                                                  EGLint *count)
{
    (void)wanted;
    (void)room;
    *configs = display;
    *count = 1;
    return EGL_TRUE;
}

__attribute__((visibility("default"))) EGLBoolean
eglGetConfigAttrib(EGLDisplay display, EGLConfig config, EGLint name, EGLint *value)
{
    *value = name >= EGL_ALPHA_SIZE && name <= EGL_RED_SIZE ? 8 : 0;
    return display == config;
}

__attribute__((visibility("default"))) EGLBoolean
eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value)
{
    *value = name == EGL_WIDTH || name == EGL_HEIGHT ? 16 : 0;
    return display && surface;
}
