/* Makes the app's writes to persistent mappings. */
#include "replay/gles/gles.h"

static bool is_still_mapped(gt_replayer *replayer, uint64_t name, const gt_mapping *mapping)
{
    const uint32_t target = GL_COPY_READ_BUFFER;
    uint32_t bound = replayer->context->buffers[GT_BUFFER_COPY_READ];
    GT_GL(glBindBuffer)(target, (uint32_t)gt_handle_map(replayer, GT_HANDLE_BUFFER, name, true));
    bool is_mapped = gt_gles_is_mapped(replayer, target, mapping);
    GT_GL(glBindBuffer)(target, (uint32_t)gt_handle_map(replayer, GT_HANDLE_BUFFER, bound, true));
    return is_mapped;
}

bool gt_replay_write_mapped(gt_replayer *replayer, const gt_call *call)
{
    if (!replayer->context)
        return true;
    const gt_buffer *buffer =
        gt_map_get(&replayer->context->group->buffers, GT_ARG(call, gtWriteMapped, buffer));
    const gt_data *data = gt_call_data(call, GT_ARG_gtWriteMapped_data);
    gt_mapping mapping = buffer ? buffer->mapping : (gt_mapping){0};
    uint64_t start = GT_ARG(call, gtWriteMapped, offset) - mapping.offset;
    if (data && data->bytes && mapping.access & GL_MAP_WRITE_BIT && start <= mapping.length &&
        data->size <= mapping.length - start &&
        is_still_mapped(replayer, GT_ARG(call, gtWriteMapped, buffer), &mapping))
        memcpy(gt_to_pointer(mapping.address + start), data->bytes, data->size);
    else
        gt_replay_find(replayer, GT_FINDING_SKIPPED, call, "its data fits no mapping");
    return true;
}
