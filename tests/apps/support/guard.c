/* Maps memory with an unreadable page on each side. */
#include "tests/apps/support/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *guarded(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (size + page - 1) / page * page;
    char *start = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, usable, PROT_READ | PROT_WRITE) != 0) {
        perror("cannot map guarded memory");
        exit(EXIT_FAILURE);
    }
    return start + page + usable - size;
}

void *guarded_copy(const void *bytes, size_t size)
{
    return memcpy(guarded(size), bytes, size);
}
