/* The look-ups in a result that every view makes, so that all of them pick the same figures. */
#ifndef GT_ANALYZER_REPORT_READING_H
#define GT_ANALYZER_REPORT_READING_H

#include "analyzer/result.h"

/* NULL under --static. */
const gt_phase *gt_main_phase(const gt_gles_result *gles);
/* A typical frame as the app ran it: of the main phase, or else of all the frames. */
gt_frame_facts gt_main_capture(const gt_gles_result *gles);

typedef struct gt_ranked_advice {
    const gt_advice *advice;
    /* That measured it: the one that holds its place, or else the main one. NULL if neither did. */
    const gt_phase *phase;
    gt_experiment experiment;
} gt_ranked_advice;

static inline const gt_experiment *gt_measure_of(const gt_ranked_advice *ranked)
{
    return ranked->phase ? &ranked->experiment : NULL;
}

/* Measured gains by size, then what was measured to no effect, then the rest. Gives the count. */
size_t gt_rank_advice(const gt_gles_result *gles, gt_ranked_advice ranked[GT_MAX_ADVICE]);

#endif
