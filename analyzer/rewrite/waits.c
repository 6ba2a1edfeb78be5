/* Work that is only queued can be discarded by the next clear, so a dropped wait leaves a flush.
 * Flushes are not free, though: where a frame has many waits, the later ones share one, or their
 * cost would stay and be blamed on the draws. */
#include "analyzer/rewrite/waits.h"

#define MOST_OWN_FLUSHES 8 /* in a frame */

enum {
    UNSUBMITTED = 1,
    OWED_A_FLUSH,
};

static uint64_t status_of(const gt_waits *waits, const gt_pass *pass)
{
    const gt_map_entry *entry =
        pass->context ? gt_map_find(&waits->unsubmitted, pass->context->serial) : NULL;
    return entry ? entry->value : 0;
}

static bool mark(gt_waits *waits, gt_pass *pass, uint64_t status)
{
    return gt_map_put(&waits->unsubmitted, pass->context->serial, status) ||
           gt_fail_memory(pass->error);
}

static bool flush(gt_waits *waits, gt_pass *pass, const gt_call *cause)
{
    gt_draft draft;
    gt_map_remove(&waits->unsubmitted, pass->context->serial);
    return gt_pass_emit(pass, gt_draft_start(&draft, cause, GT_FN_glFlush, NULL, 0));
}

bool gt_waits_is_surplus_flush(const gt_waits *waits, const gt_call *call)
{
    return gt_role_of(call) == GT_ROLE_FLUSH && waits->flushes >= MOST_OWN_FLUSHES &&
           !(call->flags & GT_CALL_FRAME_END);
}

bool gt_waits_keep(gt_waits *waits, gt_pass *pass, const gt_call *call)
{
    gt_role role = gt_role_of(call);
    bool ends_frame = call->flags & GT_CALL_FRAME_END;
    waits->flushes += role == GT_ROLE_FLUSH && status_of(waits, pass);
    waits->flushes *= !ends_frame && !(call->flags & GT_CALL_SETUP);
    if (!pass->context || gt_function_of(call)->api == GT_API_OPENCL)
        return gt_pass_keep(pass, call);
    if (status_of(waits, pass) == OWED_A_FLUSH && (role == GT_ROLE_CLEAR || ends_frame) &&
        !flush(waits, pass, call))
        return false;
    if (role == GT_ROLE_FLUSH || role == GT_ROLE_SWAP)
        gt_map_remove(&waits->unsubmitted, pass->context->serial);
    else if (role >= GT_ROLE_DRAW && role <= GT_ROLE_COPY && !status_of(waits, pass) &&
             !mark(waits, pass, UNSUBMITTED))
        return false;
    return gt_pass_keep(pass, call);
}

bool gt_waits_drop(gt_waits *waits, gt_pass *pass, const gt_call *call)
{
    bool ends_frame = call->flags & GT_CALL_FRAME_END, is_done = true;
    if (status_of(waits, pass))
        is_done = ends_frame || waits->flushes++ < MOST_OWN_FLUSHES
                      ? flush(waits, pass, call)
                      : mark(waits, pass, OWED_A_FLUSH);
    waits->flushes *= !ends_frame;
    return is_done && gt_pass_drop(pass, call);
}

void gt_waits_free(gt_waits *waits)
{
    gt_map_free(&waits->unsubmitted);
}
