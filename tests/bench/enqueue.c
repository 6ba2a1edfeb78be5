/* Usage: enqueue COUNT [timed]. Launches a tiny kernel COUNT times, with a clFinish after each
 * thousand. With `timed`, it reads each launch's four times itself, which shows the driver's price
 * for them. Prints the count, and the nanoseconds a launch: in the enqueues alone, and in all. */
#include "tests/apps/support/compute.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BURST 1000

static double now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void launch(const compute *app, cl_kernel kernel, cl_event *event)
{
    const size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 1, NULL, &one, &one, 0, NULL, event));
}

static void read_times(cl_event event)
{
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++)
        CHECK(clGetEventProfilingInfo(event, name, sizeof(cl_ulong), &(cl_ulong){0}, NULL));
    CHECK(clReleaseEvent(event));
}

int main(int argc, char **argv)
{
    long wanted = argc > 1 ? atol(argv[1]) : BURST, count = 0;
    bool is_timed = argc > 2;
    compute app = compute_start(is_timed ? CL_QUEUE_PROFILING_ENABLE : 0);
    cl_kernel kernel = compute_scaler(&app, compute_buffer(&app, 0));
    launch(&app, kernel, NULL);
    CHECK(clFinish(app.queue));
    double start = now_ns(), enqueuing = 0;
    for (; count < wanted; count += BURST) {
        cl_event events[BURST];
        double burst_start = now_ns();
        for (int i = 0; i < BURST; i++)
            launch(&app, kernel, is_timed ? &events[i] : NULL);
        enqueuing += now_ns() - burst_start;
        CHECK(clFinish(app.queue));
        for (int i = 0; is_timed && i < BURST; i++)
            read_times(events[i]);
    }
    printf("%ld %.0f %.0f\n", count, enqueuing / (double)count, (now_ns() - start) / (double)count);
    return EXIT_SUCCESS;
}
