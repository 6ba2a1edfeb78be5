/* Builds a recorded kernel again from other text, and gives that twin the recorded arguments. */
#ifndef GT_REPLAY_OPENCL_DEBUG_TWINS_H
#define GT_REPLAY_OPENCL_DEBUG_TWINS_H

#include "replay/opencl/internal.h"

/* Starts zeroed but for its first fields. Failures set the replayer's error. */
typedef struct gt_cl_twins {
    gt_replayer *replayer;
    const char *prelude;              /* goes before each source; may be NULL */
    const char *edited, *edited_path; /* takes the place of the source; may be NULL */
    gt_map recipes;                   /* by the address of a program's object */
    gt_map values;                    /* of arguments that are too large for the tracked state */
    gt_map kernels;                   /* by program and name; NULL where the twin lacks it */
} gt_cl_twins;

/* Sees each call once it has run. */
bool gt_cl_twins_note(gt_cl_twins *twins, const gt_call *call);
/* Appends the sources of the program and of those that it was linked from. */
void gt_cl_twins_source(const gt_cl_twins *twins, const gt_cl_object *program, gt_bytes *text);
/* NULL, with no error, if the edited source has no such kernel. The twins own it. */
void *gt_cl_twin_of(gt_cl_twins *twins, gt_cl_object *kernel);
/* Makes the replayer use `ours` for the kernel, and gives what it used before. */
void *gt_cl_swap_kernel(gt_replayer *replayer, gt_cl_object *kernel, void *ours);
void gt_cl_twins_free(gt_cl_twins *twins);

#endif
