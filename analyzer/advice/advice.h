/* What a trace shows to be wasteful, with no device. Nothing here is a measurement: a report pairs
 * an item with the result of its `experiment`, if that was measured. */
#ifndef GT_ANALYZER_ADVICE_ADVICE_H
#define GT_ANALYZER_ADVICE_ADVICE_H

#include "analyzer/capture/places.h"
#include "analyzer/stage.h"

#define GT_MAX_ADVICE 32 /* a list has at most one item of each kind */

typedef struct gt_advice {
    const char *kind; /* as docs/advice.md lists them */
    gt_stage stage;
    const char *experiment; /* the one that measures it, as --apply takes it; or NULL */
    uint64_t count;
    char finding[256]; /* a sentence that holds the count */
    const char *fix;
    gt_place place; /* of the worst case, or else the first */
} gt_advice;

typedef GT_ARRAY(gt_advice) gt_advice_list;

/* Appends the GLES advice for `frames`. Free `items` when done. */
bool gt_advice_collect(gt_advice_list *list, const gt_trace *trace, gt_range frames,
                       gt_error *error);

#endif
