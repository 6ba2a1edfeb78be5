/* Drops the calls in which the app waits for the device. */
#include "analyzer/opencl/rewrite/unblock.h"
#include "analyzer/rewrite/waits.h"

typedef struct waits {
    gt_waits gles;
    uint64_t staged_bytes;
} waits;

static bool is_gles_wait(const gt_call *call)
{
    return gt_role_of(call) == GT_ROLE_SYNC || gt_canonical(call) == GT_FN_glGetSynciv;
}

static bool drop_waits(gt_pass *pass, const gt_call *call)
{
    waits *self = pass->data;
    if (gt_function_of(call)->api == GT_API_OPENCL)
        return gt_cl_unblock(pass, call, &self->staged_bytes);
    if (is_gles_wait(call) && gt_waits_may_drop(pass, call))
        return gt_waits_drop(&self->gles, pass, call);
    return gt_waits_keep(&self->gles, pass, call);
}

static void stop(gt_pass *pass)
{
    gt_waits_free(&((waits *)pass->data)->gles);
}

const gt_pass_type gt_pass_no_sync = {
    .name = "no-sync",
    .stage = GT_STAGE_READBACK,
    .summary = "drops glFinish, clFinish and waits for fences, events and transfers",
    .data_size = sizeof(waits),
    .rewrite = drop_waits,
    .stop = stop,
};
