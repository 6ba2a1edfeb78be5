/* Groups like frames into phases, and picks the frames that stand for each. */
#ifndef GT_ANALYZER_VERDICT_PHASES_H
#define GT_ANALYZER_VERDICT_PHASES_H

#include "base/text.h"
#include "state/state.h"
#include "trace/trace.h"

#define GT_MAX_PHASES 48
#define GT_MAX_WINDOW 32 /* frames */

typedef enum gt_amount {
    GT_AMOUNT_CALLS,
    GT_AMOUNT_DRAWS,
    GT_AMOUNT_VERTICES,
    GT_AMOUNT_UPLOADED, /* bytes */
    GT_AMOUNT_WAITS,    /* readbacks and syncs */
    GT_AMOUNT_PIXELS,   /* in the largest viewport that was drawn to */
    GT_AMOUNT_COUNT
} gt_amount;

/* What a frame asks of the device. */
typedef struct gt_frame_shape {
    uint64_t programs[4]; /* a bit for the hash of each that it draws with */
    float amounts[GT_AMOUNT_COUNT];
    bool sets_up; /* it compiles, or makes a context */
} gt_frame_shape;

typedef struct gt_phase_plan {
    gt_range frames;
    gt_range window; /* the most that should be replayed; any start of it will do */
    size_t period;   /* ...whose length is a multiple of this */
} gt_phase_plan;

/* Keeps `pixels`, which starts as 0, at the area of the viewport. */
void gt_follow_viewport(float *pixels, const gt_state *state, const gt_call *call);
/* Reads the shapes of `frames`, and plans them. 0 with `error` set if there is no whole frame. */
size_t gt_read_phases(const gt_trace *trace, gt_range frames, gt_phase_plan plans[GT_MAX_PHASES],
                      gt_error *error);
/* The plans cover all the frames, the first of which has the number `first_frame`. Gives their
 * count, which is 0 only without frames or memory. */
size_t gt_plan_phases(const gt_frame_shape *shapes, size_t count, uint64_t first_frame,
                      gt_phase_plan plans[GT_MAX_PHASES]);

#endif
