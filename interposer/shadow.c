/* The shim's copy of the state, and its lock. */
#include "generated/track_hooks.h"
#include "interposer/capture.h"

#include <pthread.h>
#include <stdlib.h>

static void forget_context(gt_context *context)
{
    free(context->user);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gt_state state = {.keep = GT_KEEP_INDICES, .forget_context = forget_context};

gt_state *gt_shadow_lock(void)
{
    pthread_mutex_lock(&lock);
    return &state;
}

void gt_shadow_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void lock_for_fork(void)
{
    gt_shadow_lock();
}

__attribute__((constructor)) static void survive_forks(void)
{
    pthread_atfork(lock_for_fork, gt_shadow_unlock, gt_shadow_unlock);
}

void gt_shadow_track(gt_capture *capture)
{
    const gt_call *call = &capture->draft.call;
    bool is_shared = capture->function->flags & GT_FUNCTION_SHARED;
    if (is_shared)
        gt_shadow_lock();
    gt_track_hooks[call->function](&state, capture->context, call);
    if (is_shared) {
        capture->thread->context = gt_state_context(&state, call->thread);
        gt_shadow_unlock();
    }
    if (state.out_of_memory)
        gt_session_stop("out of memory");
}

void gt_shadow_track_own(gt_thread *thread, gt_function_id function, const uint64_t *args)
{
    gt_call call;
    call.function = (uint16_t)function;
    call.thread = thread->number;
    call.flags = 0;
    call.data_count = 0;
    for (unsigned i = 0; i < gt_functions[function].param_count; i++)
        call.args[i] = args[i];
    gt_track_hooks[function](&state, thread->context, &call);
}

void gt_shadow_forget_thread(gt_thread *thread)
{
    const gt_call release = {.function = GT_FN_eglReleaseThread, .thread = thread->number};
    gt_state_apply(gt_shadow_lock(), &release);
    gt_shadow_unlock();
}
