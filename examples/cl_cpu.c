/* Bound by the app itself: works out each moving average afresh before the device gets any. */
#include "examples/support/job.h"

#define COUNT ((size_t)4096)

static const char source[] = "kernel void square(global float *values) {\n"
                             "    values[get_global_id(0)] *= values[get_global_id(0)];\n"
                             "}\n";

static cl_kernel square;
static cl_mem buffer;
static float *samples;

static void prepare(const job_state *state)
{
    square = square ? square : job_kernel(state, source, "", "square");
    job_fill_values(&samples, COUNT + (size_t)state->load);
    job_fill_buffer(state, &buffer, COUNT);
    JOB_ARGUMENT(square, 0, buffer);
}

static void average(float *averages, int width, bool keeps_sum)
{
    float sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        if (keeps_sum && i) {
            sum += samples[i + (size_t)width - 1] - samples[i - 1];
        } else {
            sum = 0;
            for (int k = 0; k < width; k++)
                sum += samples[i + (size_t)k];
        }
        averages[i] = sum / (float)width;
    }
}

static void smooth(const job_state *state, int round)
{
    float averages[COUNT];
    samples[(size_t)round % COUNT] += 1;
    average(averages, state->load, state->fix);
    JOB_CALL(clEnqueueWriteBuffer, state->queue, buffer, CL_FALSE, 0, sizeof averages, averages, 0,
             NULL, NULL);
    JOB_CALL(clEnqueueNDRangeKernel, state->queue, square, 1, NULL, &(size_t){COUNT}, &(size_t){32},
             0, NULL, NULL);
    JOB_CALL(clEnqueueReadBuffer, state->queue, buffer, CL_TRUE, 0, sizeof averages, averages, 0,
             NULL, NULL);
}

int main(int argc, char **argv)
{
    const job smoothing = {.problem = "Adds up each moving average afresh, on the host.",
                           .fix = "keep a running sum",
                           .load_meaning = "samples in an average",
                           .usual_load = 2000,
                           .most_load = 100000,
                           .prepare = prepare,
                           .run_round = smooth};
    return job_run(&smoothing, argc, argv);
}
