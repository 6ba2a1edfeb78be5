/* Stands for a driver that numbers a program's inputs differently, and keeps more of them: it
 * compiles the lines that start with `//!` too. It takes shaders of one string. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static char *uncommented(const char *source)
{
    char *copy = strdup(source);
    for (char *mark = copy; mark && (mark = strstr(mark, "//!"));)
        memset(mark, ' ', 3);
    return copy;
}

#pragma GCC visibility push(default)

void glShaderSource(unsigned shader, int count, char *const *strings, const int *lengths)
{
    char *source = uncommented(strings[0]);
    ((__typeof__(&glShaderSource))dlsym(RTLD_NEXT, __func__))(shader, count, &source, lengths);
    free(source);
}

unsigned glCreateShaderProgramv(unsigned type, int count, char *const *strings)
{
    char *source = uncommented(strings[0]);
    unsigned program =
        ((__typeof__(&glCreateShaderProgramv))dlsym(RTLD_NEXT, __func__))(type, count, &source);
    free(source);
    return program;
}
