/* Stands between the driver and the app's callbacks, which may run on any thread, or inside a call,
 * and make calls of their own. */
#include "generated/before_hooks.h"
#include "interposer/lookup.h"
#include "interposer/opencl/opencl.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct gt_cl_callback {
    union {
        void (*of_event)(void *event, int32_t status, void *user);
        void (*of_object)(void *object, void *user);
    };
    void *user;
    /* Its call and its run hold one each, so one that a refused call never runs is lost. */
    _Atomic int references;
    pthread_t caller;
    atomic_bool is_linking;
    bool was_put_off;
    void *linked; /* the program of such a callback */
};

static void let_go(gt_cl_callback *callback)
{
    if (--callback->references == 0)
        free(callback);
}

static void note_event(void *event, int32_t status)
{
    int saved_errno = errno;
    gt_thread *thread = gt_this_thread ? gt_this_thread : gt_thread_start();
    if (thread) {
        thread->is_busy = true;
        gt_record_implied(thread, GT_FN_gtEventCallback,
                          (const uint64_t[]){gt_from_pointer(event), (uint64_t)status}, 0, NULL);
        /* For any other status, a driver may still hold the event's lock. */
        if (status == CL_COMPLETE)
            gt_cl_collect_uses(thread, &gt_drivers[GT_ROUTE_FOUND]);
        thread->is_busy = false;
    }
    errno = saved_errno;
}

static void run_event_callback(void *event, int32_t status, void *argument)
{
    gt_cl_callback *callback = argument;
    gt_thread *interrupted = gt_thread_enter_callback();
    note_event(event, status);
    callback->of_event(event, status, callback->user);
    gt_thread_leave_callback(interrupted);
    let_go(callback);
}

static void call_app(const gt_cl_callback *callback, void *object)
{
    gt_thread *interrupted = gt_thread_enter_callback();
    callback->of_object(object, callback->user);
    gt_thread_leave_callback(interrupted);
}

static void run_object_callback(void *object, void *argument)
{
    gt_cl_callback *callback = argument;
    /* What the callback does with a linked program must follow the call that makes it. */
    if (callback->is_linking && pthread_equal(callback->caller, pthread_self())) {
        callback->linked = object;
        callback->was_put_off = true;
        return;
    }
    call_app(callback, object);
    let_go(callback);
}

void gt_capture_cl_wrap_callback(gt_capture *capture)
{
    gt_function_id function = capture->draft.call.function;
    uint64_t *args = &capture->args[gt_param_index(capture->function, "pfn_notify")];
    gt_cl_callback *callback = args[0] ? calloc(1, sizeof *callback) : NULL;
    if (!callback)
        return;
    memcpy(&callback->of_object, &args[0], sizeof callback->of_object);
    callback->user = gt_to_pointer(args[1]);
    callback->references = 2;
    callback->caller = pthread_self();
    callback->is_linking = function == GT_FN_clLinkProgram;
    args[0] = function == GT_FN_clSetEventCallback ? (uintptr_t)run_event_callback
                                                   : (uintptr_t)run_object_callback;
    args[1] = gt_from_pointer(callback);
    gt_cl_notes_of(capture)->callback = callback;
}

void gt_cl_finish_callback(gt_cl_callback *callback)
{
    callback->is_linking = false;
    if (callback->was_put_off) {
        call_app(callback, callback->linked);
        callback->references--; /* the driver's; ours still holds it */
    }
    let_go(callback);
}
