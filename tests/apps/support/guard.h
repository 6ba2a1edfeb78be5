/* Memory that ends at an unreadable page, so that reading or writing past it crashes. */
#ifndef TESTS_APPS_SUPPORT_GUARD_H
#define TESTS_APPS_SUPPORT_GUARD_H

#include <stddef.h>

/* `size` zeroed bytes, which are never freed. A size of 0 gives the unreadable page itself. */
void *guarded(size_t size);
void *guarded_copy(const void *bytes, size_t size);

/* GUARDED(float, 1, 2, 3) is a guarded array of those values. */
#define GUARDED(type, ...)                                                                         \
    ((type *)guarded_copy((type const[]){__VA_ARGS__}, sizeof((type const[]){__VA_ARGS__})))

#endif
