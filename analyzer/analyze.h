/* Finds what limits a trace. */
#ifndef GT_ANALYZER_ANALYZE_H
#define GT_ANALYZER_ANALYZE_H

#include "analyzer/measure/budget.h"
#include "analyzer/result.h"

#include <stdio.h>

#define GT_DEFAULT_BUDGET_SECONDS 60

typedef struct gt_analysis {
    const gt_trace *trace;
    gt_range frames;
    int device_index;
    bool is_static;           /* use no device */
    gt_budget budget;         /* its `end` is set once the trace has been read */
    FILE *samples;            /* gets each bench's raw times; may be NULL */
    const char *tuned_kernel; /* if set, only its work-group sizes are measured */
} gt_analysis;

/* An interruption is no failure: the result then holds what was known. Free the result either way.
 * This process must not have loaded a driver, since it forks workers. */
bool gt_analyze(gt_analysis *analysis, gt_result *result, gt_error *error);

#endif
