/* Calls whose names or storage the description alone cannot map. */
#include "replay/gles/gles.h"

bool gt_replay_copy_image(gt_replayer *replayer, const gt_call *call)
{
    static const int names[] = {GT_ARG_glCopyImageSubData_srcName,
                                GT_ARG_glCopyImageSubData_dstName};
    gt_invocation invocation;
    if (!gt_replay_prepare(replayer, call, &invocation))
        return true;
    /* Each name is followed by its target. */
    for (size_t i = 0; i < GT_COUNT(names); i++) {
        uint64_t *name = &invocation.args[names[i]];
        gt_handle kind = name[1] == GL_RENDERBUFFER ? GT_HANDLE_RENDERBUFFER : GT_HANDLE_TEXTURE;
        *name = gt_handle_map(replayer, kind, *name, false);
    }
    gt_replay_invoke(replayer, call, &invocation);
    return true;
}

/* No driver hands out a name that is in use. If a trace says so, the old array is deleted first, or
 * the tracked state of one array would stand for the driver's state of another. */
bool gt_replay_gen_vertex_arrays(gt_replayer *replayer, const gt_call *call)
{
    size_t count;
    const uint32_t *names = gt_listed_names(call, &count);
    for (size_t i = 0; i < count; i++) {
        if (!gt_map_find(&replayer->context->vertex_arrays, names[i]))
            continue;
        gt_draft draft;
        const gt_call *deletion = GT_DRAFT(&draft, call, glDeleteVertexArrays, 1, 0);
        gt_draft_attach(&draft, GT_ARG_glDeleteVertexArrays_arrays, 0, &names[i], sizeof *names);
        gt_replay_generic(replayer, deletion);
        gt_state_apply(&replayer->state, deletion);
    }
    return gt_replay_generic(replayer, call);
}

bool gt_replay_outside_memory(gt_replayer *replayer, const gt_call *call)
{
    static const gt_function_id ordinary[][2] = {
        {GT_FN_glTexStorageMem2DEXT, GT_FN_glTexStorage2D},
        {GT_FN_glTexStorageMem3DEXT, GT_FN_glTexStorage3D},
        {GT_FN_glTexStorageMem2DMultisampleEXT, GT_FN_glTexStorage2DMultisample},
        {GT_FN_glTexStorageMem3DMultisampleEXT, GT_FN_glTexStorage3DMultisample}};
    for (size_t i = 0; i < GT_COUNT(ordinary); i++)
        if (call->function == ordinary[i][0])
            gt_gles_replay_as(replayer, call, ordinary[i][1]);
    if (call->function == GT_FN_glBufferStorageMemEXT)
        GT_GL(glBufferData)((uint32_t)call->args[0], (int64_t)call->args[1], NULL, GL_DYNAMIC_DRAW);
    return true;
}
