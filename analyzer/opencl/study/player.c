/* A bench's worker for OpenCL. Each repeat of its clip starts from the same objects and the same
 * data, since a kernel's time may depend on them. It frees nothing, and ends by being killed. */
#include "analyzer/opencl/study/clip.h"

#include "base/hash.h"
#include "replay/opencl/checkpoint.h"

#include <stdio.h>
#include <sys/socket.h>

typedef struct player {
    const gt_player_job *job;
    gt_scope scope;
    gt_pipeline pipeline;
    gt_replayer *replayer;
    gt_call_list list;
    gt_cl_checkpoint
        *checkpoint; /* NULL once it has proved too little, and each repeat starts afresh */
} player;

bool gt_cl_run_setup(gt_replayer *replayer, gt_source *source, gt_call_list *list, gt_error *error)
{
    for (const gt_call *call; (call = source->next(source, error));) {
        if (call->flags & GT_CALL_SETUP ? !gt_replayer_run(replayer, call, error)
                                        : !gt_call_list_add(list, call))
            return gt_failed(error) ? false : gt_fail_memory(error);
    }
    gt_replayer_finish(replayer);
    return !gt_failed(error);
}

bool gt_cl_hash_output(void *facts, const gt_replay_output *output, gt_error *error)
{
    gt_load_facts *load = facts;
    (void)error;
    if (output->kind == GT_OUTPUT_OPENCL && !output->is_undefined) {
        load->output_hash += gt_hash(&output->hash, sizeof output->hash, output->size);
        load->output_count++;
    }
    return true;
}

/* The capture tells what these cost. In a replay, caches would. */
static bool is_off_the_clock(const gt_call *call)
{
    const gt_function *function = gt_function_of(call);
    gt_handle kind = function->role == GT_ROLE_DELETE && function->param_count
                         ? function->params[0].handle
                         : function->result.handle;
    return function->role == GT_ROLE_COMPILE || kind == GT_HANDLE_CL_PROGRAM ||
           kind == GT_HANDLE_CL_KERNEL || kind == GT_HANDLE_CL_CONTEXT ||
           kind == GT_HANDLE_CL_QUEUE;
}

static bool run_clip(player *player, uint64_t *time, gt_error *error)
{
    uint64_t start = gt_now_ns();
    for (size_t i = 0; i < player->list.calls.count; i++) {
        const gt_call *call = player->list.calls.items[i];
        bool is_off = is_off_the_clock(call);
        if (gt_role_of(call) == GT_ROLE_COMPILE ||
            gt_canonical(call) == GT_FN_clReleaseCommandQueue)
            gt_replayer_finish(player->replayer);
        uint64_t pause = is_off ? gt_now_ns() : 0;
        if (!gt_replayer_run(player->replayer, call, error))
            return false;
        start += is_off ? gt_now_ns() - pause : 0;
    }
    gt_replayer_finish(player->replayer);
    *time += gt_now_ns() - start;
    return true;
}

static bool go_back(player *player, gt_error *error)
{
    gt_source *source = player->pipeline.source;
    if (player->checkpoint)
        return gt_cl_checkpoint_restore(player->checkpoint, error);
    gt_replayer_reset(player->replayer);
    gt_call_list_free(&player->list);
    return source->rewind(source, error) &&
           gt_cl_run_setup(player->replayer, source, &player->list, error);
}

static uint64_t fault_count(const player *player)
{
    const uint64_t *counts = gt_replayer_summary(player->replayer)->counts;
    return counts[GT_FINDING_NEW_ERROR] + counts[GT_FINDING_SKIPPED];
}

/* Hashes what was read and what was left in memory. */
static bool run_checked(player *player, gt_load_facts *facts, uint64_t *faults, gt_error *error)
{
    gt_replay_checks *checks = gt_replayer_checks(player->replayer);
    uint64_t time = 0, earlier_faults = fault_count(player);
    *checks = (gt_replay_checks){.observe = gt_cl_hash_output, .user = facts};
    bool is_run = run_clip(player, &time, error);
    *checks = (gt_replay_checks){0};
    *faults = fault_count(player) - earlier_faults;
    facts->output_hash += is_run ? gt_cl_checkpoint_compare(player->checkpoint) : 0;
    return is_run;
}

static bool load(player *player, size_t rounds, gt_load_facts *facts, gt_error *error)
{
    gt_load_facts again = {0};
    uint64_t faults, later_faults;
    player->replayer = gt_replayer_create(player->job->device_index, error);
    if (!player->replayer ||
        !gt_cl_run_setup(player->replayer, player->pipeline.source, &player->list, error))
        return false;
    player->checkpoint = gt_cl_checkpoint_take(player->replayer, NULL, error);
    if (!player->checkpoint || !run_checked(player, facts, &faults, error))
        return false;
    gt_player_describe(player->replayer, facts);
    facts->is_repeatable = true;
    if (rounds < 2)
        return true;
    if (!go_back(player, error) || !run_checked(player, &again, &later_faults, error))
        return false;
    facts->is_repeatable = again.output_hash == facts->output_hash;
    if (later_faults > faults) {
        gt_cl_checkpoint_free(player->checkpoint);
        player->checkpoint = NULL;
        facts->rewind = GT_REWIND_RESTART;
    }
    return true;
}

static bool time_burst(player *player, size_t repeats, double *frame_ms, gt_error *error)
{
    uint64_t time = 0;
    for (size_t i = 0; i < repeats; i++)
        if (!go_back(player, error) || !run_clip(player, &time, error))
            return false;
    *frame_ms =
        gt_cl_ms(GT_MAX(time, 1)) / (double)(gt_range_length(player->job->clip->frames) * repeats);
    return true;
}

void gt_cl_player_serve(int socket, const void *job)
{
    player player = {.job = job};
    gt_order order;
    for (bool is_well = true; is_well && recv(socket, &order, sizeof order, 0) == sizeof order;) {
        gt_answer answer;
        memset(&answer, 0, sizeof answer);
        if (order.kind == GT_ORDER_REWRITE)
            is_well = gt_player_rewrite(job, &player.scope, &player.pipeline, &answer.rewrite,
                                        &answer.error);
        else if (!player.pipeline.source)
            is_well = gt_fail(&answer.error, "the clip was not rewritten first");
        else if (order.kind == GT_ORDER_LOAD)
            is_well = load(&player, order.repeats, &answer.load, &answer.error);
        else
            is_well = time_burst(&player, order.repeats, &answer.frame_ms, &answer.error);
        send(socket, &answer, sizeof answer, MSG_NOSIGNAL);
    }
}
