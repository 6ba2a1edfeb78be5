/* Bound by its kernel: adds up a geometric series term by term. */
#include "examples/support/job.h"

#define COUNT ((size_t)1 << 17)

static const char source[] =
    "kernel void sum_series(global const float *ratios, global float *sums, int terms) {\n"
    "    float ratio = 1 - ratios[get_global_id(0)] / 64, sum = 0;\n"
    "    for (int i = 0; i < terms; i++)\n"
    "        sum = sum * ratio + 1;\n"
    "    sums[get_global_id(0)] = sum;\n"
    "}\n"
    "kernel void closed_form(global const float *ratios, global float *sums, int terms) {\n"
    "    float step = fmax(ratios[get_global_id(0)] / 64, 1e-9f);\n"
    "    sums[get_global_id(0)] = (1 - native_exp(-step * terms)) / step;\n"
    "}\n";

static cl_kernel series;
static cl_mem ratios, sums;

static void prepare(const job_state *state)
{
    series =
        series ? series : job_kernel(state, source, "", state->fix ? "closed_form" : "sum_series");
    job_fill_buffer(state, &ratios, COUNT);
    job_fill_buffer(state, &sums, COUNT);
    JOB_ARGUMENT(series, 0, ratios);
    JOB_ARGUMENT(series, 1, sums);
    JOB_ARGUMENT(series, 2, state->load);
}

static void sum_all(const job_state *state, int round)
{
    float first[64];
    (void)round;
    JOB_CALL(clEnqueueNDRangeKernel, state->queue, series, 1, NULL, &(size_t){COUNT},
             &(size_t){128}, 0, NULL, NULL);
    JOB_CALL(clEnqueueReadBuffer, state->queue, sums, CL_TRUE, 0, sizeof first, first, 0, NULL,
             NULL);
}

int main(int argc, char **argv)
{
    const job sums = {.problem = "Adds up geometric series term by term.",
                      .fix = "use the closed form",
                      .load_meaning = "terms",
                      .usual_load = 200,
                      .most_load = 1000000,
                      .prepare = prepare,
                      .run_round = sum_all};
    return job_run(&sums, argc, argv);
}
