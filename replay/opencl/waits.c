/* Waits where the app learnt that work was done, and never for what cannot end.
 *
 * One thread replays all of the app's, so a wait behind a user event that is not set yet would be
 * for ever. Each such event has a bit, and `gates` has the bits that hold up a queue or an event.
 */
#include "replay/opencl/internal.h"

static uint64_t gates_of(const gt_opencl_replay *opencl, uint64_t handle)
{
    const gt_map_entry *entry = gt_map_find(&opencl->gates, handle);
    return entry ? entry->value : 0;
}

static void add_gates(gt_replayer *replayer, uint64_t handle, uint64_t gates)
{
    if (gates && handle &&
        !gt_map_put(&replayer->opencl->gates, handle, gates | gates_of(replayer->opencl, handle)))
        gt_error_set(&replayer->error, "out of memory");
}

static uint64_t gates_before(const gt_replayer *replayer, const gt_call *call)
{
    const gt_function *function = gt_function_of(call);
    const gt_cl_object *queue =
        gt_cl_find(&replayer->state.opencl, GT_HANDLE_CL_QUEUE, call->args[0]);
    bool keeps_order = queue && !(queue->queue.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    uint64_t gates = keeps_order ? gates_of(replayer->opencl, call->args[0]) : 0;
    for (const gt_data *data = call->data; data < call->data + call->data_count; data++) {
        const gt_param *param =
            data->tag < function->param_count ? &function->params[data->tag] : NULL;
        if (!param || param->handle != GT_HANDLE_CL_EVENT || param->form != GT_FORM_IN)
            continue;
        for (size_t i = 0; i < data->size / sizeof(uint64_t); i++)
            gates |= gates_of(replayer->opencl, gt_cl_word(call, data->tag, i, 0));
    }
    return gates;
}

bool gt_cl_is_gated(const gt_replayer *replayer, const gt_call *call)
{
    return replayer->opencl->gates.count && gates_before(replayer, call);
}

static void open_gate(gt_opencl_replay *opencl, size_t bit)
{
    opencl->user_events[bit] = NULL;
    gt_map old = opencl->gates;
    opencl->gates = (gt_map){0};
    GT_MAP_FOR_EACH (entry, &old)
        if (entry->value & ~(UINT64_C(1) << bit))
            gt_map_put(&opencl->gates, entry->key, entry->value & ~(UINT64_C(1) << bit));
    gt_map_free(&old);
}

void gt_cl_note_gates(gt_replayer *replayer, const gt_call *call)
{
    gt_opencl_replay *opencl = replayer->opencl;
    bool is_new = call->function == GT_FN_clCreateUserEvent;
    if (is_new || call->function == GT_FN_clSetUserEventStatus) {
        void *event =
            gt_cl_ours(replayer, GT_HANDLE_CL_EVENT, is_new ? call->result : call->args[0]);
        size_t bit = 0;
        while (bit < GT_COUNT(opencl->user_events) &&
               opencl->user_events[bit] != (is_new ? NULL : event))
            bit++;
        if (!event || bit == GT_COUNT(opencl->user_events))
            return;
        (is_new ? GT_CL(clRetainEvent) : GT_CL(clReleaseEvent))(event);
        if (is_new) {
            opencl->user_events[bit] = event;
            add_gates(replayer, call->result, UINT64_C(1) << bit);
        } else {
            open_gate(opencl, bit);
        }
    } else if (opencl->gates.count && gt_role_of(call) != GT_ROLE_SYNC &&
               gt_function_of(call)->param_count) {
        uint64_t gates = gates_before(replayer, call);
        int event = gt_cl_event_param(gt_function_of(call));
        add_gates(replayer, call->args[0], gates);
        add_gates(replayer, gt_cl_word(call, (unsigned)event, 0, 0), gates);
    }
}

void gt_cl_open_gates(gt_replayer *replayer)
{
    gt_opencl_replay *opencl = replayer->opencl;
    for (size_t bit = 0; bit < GT_COUNT(opencl->user_events); bit++) {
        if (!opencl->user_events[bit])
            continue;
        GT_CL(clSetUserEventStatus)(opencl->user_events[bit], CL_COMPLETE);
        GT_CL(clReleaseEvent)(opencl->user_events[bit]);
        open_gate(opencl, bit);
    }
}

void gt_cl_drain(gt_replayer *replayer)
{
    const gt_map *queues = &replayer->handles[GT_HANDLE_CL_QUEUE];
    /* One queue may wait for an event of another, which must then be on its way. */
    GT_MAP_FOR_EACH (entry, queues)
        if (entry->pointer && queues->count > 1)
            GT_CL(clFlush)(entry->pointer);
    GT_MAP_FOR_EACH (entry, queues)
        if (entry->pointer && !gates_of(replayer->opencl, entry->key))
            GT_CL(clFinish)(entry->pointer);
}

bool gt_replay_cl_finish(gt_replayer *replayer, const gt_call *call)
{
    return gates_of(replayer->opencl, call->args[0]) || gt_replay_cl_generic(replayer, call);
}

bool gt_replay_cl_wait(gt_replayer *replayer, const gt_call *call)
{
    gt_invocation invocation;
    if (!gt_cl_is_gated(replayer, call) && gt_cl_prepare(replayer, call, &invocation) &&
        invocation.args[GT_ARG_clWaitForEvents_num_events])
        gt_cl_invoke(replayer, call, &invocation);
    return true;
}

/* Some drivers never had the call of OpenCL 1.1, and a barrier does the same. */
bool gt_replay_cl_enqueue_wait(gt_replayer *replayer, const gt_call *call)
{
    gt_invocation invocation;
    if (!gt_cl_prepare(replayer, call, &invocation) || !invocation.args[1])
        return true;
    if (replayer->opencl->device->version < 12)
        gt_cl_invoke(replayer, call, &invocation);
    else
        gt_cl_check(replayer, call,
                    GT_CL(clEnqueueBarrierWithWaitList)(gt_to_pointer(invocation.args[0]),
                                                        (uint32_t)invocation.args[1],
                                                        gt_to_pointer(invocation.args[2]), NULL));
    return true;
}

bool gt_replay_cl_event_known(gt_replayer *replayer, const gt_call *call)
{
    bool is_complete = call->function == GT_FN_gtEventCallback
                           ? (int32_t)GT_ARG(call, gtEventCallback, status) == CL_COMPLETE
                           : gt_call_data(call, GT_TAG_CL_COMPLETE) != NULL;
    void *event = is_complete ? gt_cl_ours(replayer, GT_HANDLE_CL_EVENT, call->args[0]) : NULL;
    if (event && !gates_of(replayer->opencl, call->args[0]))
        GT_CL(clWaitForEvents)(1, &event);
    return true;
}

/* Keeps the command's place among the events, for what we cannot or need not do. */
bool gt_replay_cl_as_marker(gt_replayer *replayer, const gt_call *call)
{
    unsigned event = (unsigned)gt_cl_event_param(gt_function_of(call));
    const gt_data *list = gt_call_data(call, event - 1);
    gt_draft marker;
    GT_DRAFT(&marker, call, clEnqueueMarkerWithWaitList, call->args[0], call->args[event - 2], 0,
             call->args[event]);
    if (list)
        gt_draft_attach(&marker, GT_ARG_clEnqueueMarkerWithWaitList_event_wait_list, 0, list->bytes,
                        list->size);
    return gt_replay_cl_generic(replayer, &marker.call);
}
