/* Bound by builds: passes a number to its kernel as a macro, and so builds it in every round. */
#include "examples/support/job.h"

#include <stdio.h>

#define COUNT ((size_t)256)

static const char source[] = "kernel void scale(global float *values, float factor) {\n"
                             "    values[get_global_id(0)] *= FACTOR;\n"
                             "}\n";

static cl_kernel scale;
static cl_mem values;

static void prepare(const job_state *state)
{
    job_fill_buffer(state, &values, COUNT * (size_t)state->load);
}

static void scale_values(const job_state *state, int round)
{
    float factor = round % 2 ? 2 : 0.5F, first[COUNT];
    char options[32];
    snprintf(options, sizeof options, state->fix ? "-DFACTOR=factor" : "-DFACTOR=%.1ff", factor);
    if (scale && !state->fix)
        clReleaseKernel(scale);
    if (!scale || !state->fix)
        scale = job_kernel(state, source, options, "scale");
    JOB_ARGUMENT(scale, 0, values);
    JOB_ARGUMENT(scale, 1, factor);
    JOB_CALL(clEnqueueNDRangeKernel, state->queue, scale, 1, NULL,
             &(size_t){COUNT * (size_t)state->load}, &(size_t){COUNT}, 0, NULL, NULL);
    JOB_CALL(clEnqueueReadBuffer, state->queue, values, CL_TRUE, 0, sizeof first, first, 0, NULL,
             NULL);
}

int main(int argc, char **argv)
{
    const job scaling = {.problem =
                             "Builds its kernel again in every round, with another -D option.",
                         .fix = "build once, and pass the number as an argument",
                         .load_meaning = "values, in units of 256",
                         .usual_load = 256,
                         .most_load = 256,
                         .prepare = prepare,
                         .run_round = scale_values};
    return job_run(&scaling, argc, argv);
}
