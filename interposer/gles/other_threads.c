/* Notes how much the process's other threads have worked. A thread that waits for them would
 * otherwise look like one that sleeps to hold a frame rate. */
#include "generated/after_hooks.h"
#include "interposer/capture.h"

#define READING_INTERVAL (2 * GT_NS_PER_MS)

void gt_capture_other_threads(gt_capture *capture)
{
    gt_thread *thread = capture->thread;
    const gt_times *times = &capture->draft.call.times;
    uint64_t now = times->start + times->duration;
    if (!capture->record || now - thread->others_read_at < READING_INTERVAL)
        return;
    thread->others_read_at = now;
    uint64_t ours = gt_clock_ns(CLOCK_THREAD_CPUTIME_ID) + gt_clock_ns(gt_session.writer_clock);
    uint64_t all = gt_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    gt_capture_attach(capture, GT_TAG_OTHER_THREADS, all - GT_MIN(ours, all), NULL, 0);
}
