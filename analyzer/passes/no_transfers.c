/* Drops reads, writes, copies, fills and maps, and the data of new buffers. The waits stay. */
#include "analyzer/opencl/rewrite/commands.h"
#include "api/opencl.h"

static uint64_t mapping_key(const gt_call *call, bool is_unmap)
{
    gt_function_id function = gt_canonical(call);
    if (function == GT_FN_clEnqueueSVMMap || function == GT_FN_clEnqueueSVMUnmap)
        return is_unmap ? call->args[1] : GT_ARG(call, clEnqueueSVMMap, svm_ptr);
    return (is_unmap ? call->args[2] : call->result) * 31 + call->args[1];
}

/* An unmap goes if its map went, whatever the scope says of it. */
static bool rewrite_unmap(gt_pass *pass, const gt_call *call)
{
    gt_map_entry *dropped = gt_map_find(pass->data, mapping_key(call, true));
    if (!dropped || !dropped->value || !gt_cl_succeeded(call))
        return gt_pass_keep(pass, call);
    dropped->value--;
    return gt_cl_drop_command(pass, call);
}

static bool create_empty(gt_pass *pass, const gt_call *call)
{
    const gt_function *function = gt_function_of(call);
    gt_draft draft;
    gt_draft_copy(&draft, call)->args[gt_param_index(function, "flags")] &=
        ~(uint64_t)(CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR);
    draft.call.args[gt_param_index(function, "host_ptr")] = 0;
    gt_draft_detach(&draft, GT_TAG_CL_DATA);
    return gt_pass_emit(pass, &draft.call);
}

static bool rewrite(gt_pass *pass, const gt_call *call)
{
    gt_function_id function = gt_canonical(call);
    if (function == GT_FN_clEnqueueUnmapMemObject || function == GT_FN_clEnqueueSVMUnmap)
        return rewrite_unmap(pass, call);
    if (!gt_cl_may_change(pass, call))
        return gt_pass_keep(pass, call);
    if ((function == GT_FN_clCreateBuffer || function == GT_FN_clCreateBufferWithProperties) &&
        gt_call_arg(call, "host_ptr", 0))
        return create_empty(pass, call);
    gt_cl_direction direction = gt_cl_transfer_of(&pass->state.opencl, call).direction;
    if (direction == GT_CL_MAPPING) {
        gt_map_entry *dropped = gt_map_insert(pass->data, mapping_key(call, false));
        if (!dropped)
            return gt_fail_memory(pass->error);
        dropped->value++;
    }
    return direction ? gt_cl_drop_command(pass, call) : gt_pass_keep(pass, call);
}

static void stop(gt_pass *pass)
{
    gt_map_free(pass->data);
}

const gt_pass_type gt_pass_no_transfers = {
    .name = "no-transfers",
    .stage = GT_STAGE_TRANSFER,
    .summary = "drops OpenCL reads, writes, copies and maps, and keeps their waits",
    .data_size = sizeof(gt_map),
    .rewrite = rewrite,
    .stop = stop,
};
