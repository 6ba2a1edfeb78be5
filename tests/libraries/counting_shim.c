/* Another preloaded shim, which takes glClear by its symbol and from eglGetProcAddress. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void count_clear(unsigned mask)
{
    puts("the other shim sees glClear");
    ((void (*)(unsigned))dlsym(RTLD_NEXT, "glClear"))(mask);
}

#pragma GCC visibility push(default)

void glClear(unsigned mask) __attribute__((alias("count_clear")));

void *eglGetProcAddress(const char *name)
{
    if (strcmp(name, "glClear") == 0)
        return (void *)count_clear;
    return ((void *(*)(const char *))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}
