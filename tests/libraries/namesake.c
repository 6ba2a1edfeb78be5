/* A library with functions of its own that go by the names of others'. */
#include <stdio.h>

#pragma GCC visibility push(default)

void glClear(unsigned mask)
{
    printf("the namesake's glClear(%#x)\n", mask);
}

/* A shim that took this for zstd's could not compress. */
unsigned ZSTD_isError(size_t code)
{
    printf("the namesake's ZSTD_isError(%zu)\n", code);
    return 1;
}
