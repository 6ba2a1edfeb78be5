/* Marks frames and regions in an app's trace. There is no library to link. Untraced, a mark is one
 * test of a pointer; with GPUTRACE_NO_MARKS defined, it is nothing at all.
 *
 * Any thread may mark, with or without a GL context. Works in C99 and C++. */
#ifndef GPUTRACE_MARK_H
#define GPUTRACE_MARK_H

/* What the shim's gputrace_mark_v1 takes. These numbers never change. */
enum gputrace_mark {
    GPUTRACE_MARK_FRAME = 1,
    GPUTRACE_MARK_BEGIN = 2,
    GPUTRACE_MARK_END = 3,
};

#ifdef GPUTRACE_NO_MARKS
#define GPUTRACE_MARK(kind, name) ((void)(name))
#else
#include <dlfcn.h>
#include <string.h>

static void (*gputrace_marker)(int kind, const char *name);

/* Not a weak symbol, which the linker would settle for good in a program that is not PIE. */
__attribute__((constructor)) static void gputrace_find_marker(void)
{
    void *symbol = dlsym(0 /* RTLD_DEFAULT, which needs _GNU_SOURCE */, "gputrace_mark_v1");
    memcpy(&gputrace_marker, &symbol, sizeof symbol);
    dlerror();
}

#define GPUTRACE_MARK(kind, name)                                                                  \
    (__builtin_expect(!gputrace_marker, 1) ? (void)0 : gputrace_marker(kind, name))
#endif

/* Always inlined, so that the trace has the app's own line as the call site. */
#define GPUTRACE_INLINE __attribute__((always_inline, unused)) static inline

/* Ends a frame, in an app that does not swap. Next to a swap, it adds no frame. */
GPUTRACE_INLINE void gputrace_end_frame(void)
{
    GPUTRACE_MARK(GPUTRACE_MARK_FRAME, "");
}

/* Regions nest, on each thread by itself. The name is copied. */
GPUTRACE_INLINE void gputrace_begin_region(const char *name)
{
    GPUTRACE_MARK(GPUTRACE_MARK_BEGIN, name);
}

GPUTRACE_INLINE void gputrace_end_region(void)
{
    GPUTRACE_MARK(GPUTRACE_MARK_END, "");
}

#undef GPUTRACE_INLINE
#undef GPUTRACE_MARK

#endif
