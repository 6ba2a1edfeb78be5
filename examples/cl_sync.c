/* Bound by its waits: finishes the queue after each small step of a simulation. */
#include "examples/support/job.h"

#define COUNT ((size_t)256)

static const char source[] = "kernel void cool(global float *heat) {\n"
                             "    heat[get_global_id(0)] = 0.99f * heat[get_global_id(0)] + 0.2f;\n"
                             "}\n";

static cl_kernel cool;
static cl_mem heat;

static void prepare(const job_state *state)
{
    cool = cool ? cool : job_kernel(state, source, "", "cool");
    job_fill_buffer(state, &heat, COUNT);
    JOB_ARGUMENT(cool, 0, heat);
}

static void simulate(const job_state *state, int round)
{
    float result[COUNT];
    (void)round;
    for (int step = 0; step < state->load; step++) {
        JOB_CALL(clEnqueueNDRangeKernel, state->queue, cool, 1, NULL, &(size_t){COUNT},
                 &(size_t){COUNT}, 0, NULL, NULL);
        if (!state->fix)
            JOB_CALL(clFinish, state->queue);
    }
    JOB_CALL(clEnqueueReadBuffer, state->queue, heat, CL_TRUE, 0, sizeof result, result, 0, NULL,
             NULL);
}

int main(int argc, char **argv)
{
    const job steps = {.problem = "Waits for the device after every small step.",
                       .fix = "wait once, for the result",
                       .load_meaning = "steps",
                       .usual_load = 200,
                       .most_load = 1000,
                       .prepare = prepare,
                       .run_round = simulate};
    return job_run(&steps, argc, argv);
}
