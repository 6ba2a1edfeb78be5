/* What tests/apps/victim.c does in each step, for those who check its trace. */
#ifndef TESTS_APPS_SUPPORT_VICTIM_H
#define TESTS_APPS_SUPPORT_VICTIM_H

#include <stddef.h>
#include <stdint.h>

#define VICTIM_THREADS 3

/* 0 for a step that calls glScissor(step, thread, 1, 1), else the size of its glBufferData. */
static inline size_t victim_upload_size(uint32_t step)
{
    uint32_t random = step * 2654435761U >> 8;
    return step % 20000 == 19999 ? random % (6 << 20) + 8
           : step % 500 == 499   ? random % 9000 + 8
                                 : 0;
}

/* Every other large upload compresses well. */
static inline uint8_t victim_upload_byte(uint32_t thread, uint32_t step, size_t at)
{
    uint64_t mixed = (at + 1) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
    return (uint8_t)((step / 20000 % 2 ? at / 64 : mixed >> 56) + step + thread * 85);
}

#endif
