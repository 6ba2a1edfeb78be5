/* Holds each command from its enqueue until its times arrive. */
#include "state/opencl/commands.h"

#include "state/state.h"

#include <stdlib.h>

gt_cl_launch gt_cl_launch_of(const gt_call *call)
{
    if (gt_canonical(call) == GT_FN_clEnqueueTask)
        return (gt_cl_launch){1, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
    gt_cl_launch launch = {0};
    if (gt_canonical(call) != GT_FN_clEnqueueNDRangeKernel)
        return launch;
    const unsigned local = GT_ARG_clEnqueueNDRangeKernel_local_work_size;
    launch.dimensions = GT_MIN((uint32_t)GT_ARG(call, clEnqueueNDRangeKernel, work_dim), 3);
    for (size_t i = 0; i < GT_COUNT(launch.global); i++) {
        launch.offset[i] = gt_cl_word(call, GT_ARG_clEnqueueNDRangeKernel_global_work_offset, i, 0);
        launch.global[i] = gt_cl_word(call, GT_ARG_clEnqueueNDRangeKernel_global_work_size, i, 1);
        launch.local[i] = gt_cl_word(call, local, i, gt_call_data(call, local) != NULL);
    }
    return launch;
}

static void describe(gt_cl_command *command, const gt_cl_state *state, const gt_call *call)
{
    gt_cl_transfer transfer = gt_cl_transfer_of(state, call);
    *command = (gt_cl_command){.id = gt_cl_command_id(call),
                               .call = call->number,
                               .frame = call->frame,
                               .function = gt_canonical(call),
                               .thread = call->thread,
                               .queue = call->args[0],
                               .is_blocking = gt_cl_waits(call),
                               .host = call->times,
                               .direction = transfer.direction,
                               .bytes = transfer.host.size,
                               .memory = transfer.memory ? transfer.memory->handle : 0,
                               .launch = gt_cl_launch_of(call)};
    const gt_cl_object *kernel = gt_cl_find(state, GT_HANDLE_CL_KERNEL, call->args[1]);
    const gt_data *written = gt_call_data(call, GT_TAG_CL_DATA);
    if (command->launch.dimensions && kernel)
        command->kernel = *kernel->kernel.facts;
    if (gt_role_of(call) == GT_ROLE_MAP && written) {
        command->direction = GT_CL_TO_DEVICE;
        command->bytes = written->size;
        command->memory = call->args[1];
    }
}

static bool deliver(gt_map *pending, const gt_call *call, const gt_cl_visitor *visitor,
                    gt_error *error)
{
    gt_cl_command *command = gt_map_take(pending, GT_ARG(call, gtCommandTimes, command));
    if (!command)
        return true;
    gt_cl_times *times = &command->device;
    command->has_times = true;
    times->queued = GT_ARG(call, gtCommandTimes, queued);
    times->submit = times->queued + GT_ARG(call, gtCommandTimes, to_submit);
    times->start = times->submit + GT_ARG(call, gtCommandTimes, to_start);
    times->end = times->start + GT_ARG(call, gtCommandTimes, to_end);
    bool sound = visitor->command(visitor->user, command, error);
    free(command);
    return sound;
}

static bool visit(gt_state *state, gt_map *pending, const gt_call *call,
                  const gt_cl_visitor *visitor, gt_error *error)
{
    if (visitor->call && !visitor->call(visitor->user, &state->opencl, call, error))
        return false;
    if (gt_function_of(call)->api != GT_API_OPENCL)
        return true;
    if (call->function == GT_FN_gtCommandTimes)
        return deliver(pending, call, visitor, error);
    if (visitor->command && gt_cl_command_id(call)) {
        gt_cl_command *command = gt_map_object(pending, gt_cl_command_id(call), sizeof *command);
        if (!command)
            return gt_fail_memory(error);
        describe(command, &state->opencl, call);
    }
    gt_state_apply(state, call);
    return !state->out_of_memory || gt_fail_memory(error);
}

bool gt_cl_read_commands(gt_source *source, const gt_cl_visitor *visitor, gt_error *error)
{
    gt_state state = {0};
    gt_map pending = {0};
    bool sound = true;
    for (const gt_call *call; sound && (call = source->next(source, error));)
        sound = visit(&state, &pending, call, visitor, error);
    sound = sound && !gt_failed(error);
    GT_MAP_FOR_EACH (entry, &pending)
        sound = sound && visitor->command(visitor->user, entry->pointer, error);
    gt_map_free_objects(&pending, free);
    gt_state_free(&state);
    return sound;
}
