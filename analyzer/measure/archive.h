/* A bench's raw times as JSON, so that a verdict can be checked with no device. */
#ifndef GT_ANALYZER_MEASURE_ARCHIVE_H
#define GT_ANALYZER_MEASURE_ARCHIVE_H

#include "analyzer/measure/bench.h"

#include <jansson.h>
#include <stdio.h>

/* Writes one line: the keys of `facts`, which it takes over, and "variants". */
void gt_bench_archive(const gt_bench *bench, json_t *facts, FILE *out);

#endif
