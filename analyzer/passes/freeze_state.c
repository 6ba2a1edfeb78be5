/* Makes a render pass's small draws with the state of its first. What they would have set is
 * applied in one go when something else needs it. */
#include "analyzer/rewrite/runs.h"

typedef struct freezer {
    gt_setters setters;
    bool is_frozen;
    bool has_anchor; /* the vertex arrays in force are in buffers, and were used by this draw: */
    gt_draw anchor;
    uint64_t anchor_offset;
} freezer;

/* The frozen arrays are known to hold only what the anchor read. */
static bool reads_like_anchor(const freezer *freezer, const gt_draw *draw, uint64_t offset)
{
    const gt_draw *anchor = &freezer->anchor;
    return freezer->has_anchor && draw->index_type == anchor->index_type &&
           offset == freezer->anchor_offset && draw->base_vertex == anchor->base_vertex &&
           draw->base_instance == anchor->base_instance && draw->instances <= anchor->instances &&
           draw->first + draw->count <= anchor->first + anchor->count;
}

static bool keep_draw(gt_pass *pass, const gt_call *call)
{
    freezer *freezer = pass->data;
    gt_draw draw = gt_draw_of(call);
    uint64_t offset = draw.index_param < 0 ? 0 : call->args[draw.index_param];
    /* Another program could take away a large draw's vertex work, which is no state's fault. */
    bool is_small = gt_draw_is_small(&draw);
    bool in_buffers = is_small && !call->data_count;
    bool freezes = freezer->is_frozen && is_small && draw.mode == freezer->anchor.mode &&
                   !(call->flags & GT_CALL_SETUP) && gt_pass_covers(pass, call);
    unsigned released = GT_RUN_BOTH;
    if (freezes)
        released = in_buffers && reads_like_anchor(freezer, &draw, offset) ? 0 : GT_RUN_VERTICES;
    if (released) {
        freezer->is_frozen = is_small;
        freezer->has_anchor = in_buffers;
        freezer->anchor = draw;
        freezer->anchor_offset = offset;
    }
    return gt_setters_release(&freezer->setters, pass, released) && gt_pass_keep(pass, call);
}

static bool freeze(gt_pass *pass, const gt_call *call)
{
    freezer *freezer = pass->data;
    bool is_held;
    if (gt_call_is_apart(call))
        return gt_pass_keep(pass, call);
    if (call->thread != freezer->setters.thread ||
        (gt_canonical(call) == GT_FN_glBindFramebuffer && pass->context &&
         GT_ARG(call, glBindFramebuffer, framebuffer) != pass->context->draw_framebuffer))
        freezer->is_frozen = false;
    if (!gt_setters_offer(&freezer->setters, pass, call, &is_held))
        return false;
    if (is_held)
        return true;
    if (gt_role_of(call) == GT_ROLE_DRAW && pass->context)
        return keep_draw(pass, call);
    freezer->is_frozen &= !gt_call_uses_state(call);
    return gt_setters_keep(&freezer->setters, pass, call);
}

static bool finish(gt_pass *pass)
{
    return gt_setters_release(&((freezer *)pass->data)->setters, pass, GT_RUN_BOTH);
}

static void stop(gt_pass *pass)
{
    gt_setters_free(&((freezer *)pass->data)->setters);
}

const gt_pass_type gt_pass_freeze_state = {
    .name = "freeze-state",
    .stage = GT_STAGE_STATE_CHANGES,
    .summary = "keeps one state for a render pass's small draws",
    .data_size = sizeof(freezer),
    .rewrite = freeze,
    .finish = finish,
    .stop = stop,
};
