/* Bound by the cost of launching: brightens a picture with a launch for each short row. */
#include "examples/support/job.h"

#define WIDTH ((size_t)64)

static const char source[] = "kernel void brighten(global float *pixels, int first) {\n"
                             "    pixels[first + get_global_id(0)] += 0.01f;\n"
                             "}\n";

static cl_kernel brighten;
static cl_mem pixels;

static void prepare(const job_state *state)
{
    brighten = brighten ? brighten : job_kernel(state, source, "", "brighten");
    job_fill_buffer(state, &pixels, WIDTH * (size_t)state->load);
    JOB_ARGUMENT(brighten, 0, pixels);
}

static void brighten_rows(const job_state *state, int round)
{
    int rows_at_once = state->fix ? state->load : 1;
    size_t count = WIDTH * (size_t)rows_at_once;
    float top[WIDTH];
    (void)round;
    for (int row = 0; row < state->load; row += rows_at_once) {
        JOB_ARGUMENT(brighten, 1, (cl_int){row * (cl_int)WIDTH});
        JOB_CALL(clEnqueueNDRangeKernel, state->queue, brighten, 1, NULL, &count, &(size_t){WIDTH},
                 0, NULL, NULL);
    }
    JOB_CALL(clEnqueueReadBuffer, state->queue, pixels, CL_TRUE, 0, sizeof top, top, 0, NULL, NULL);
}

int main(int argc, char **argv)
{
    const job rows = {.problem = "Launches a kernel for each short row of a picture.",
                      .fix = "launch once",
                      .load_meaning = "rows",
                      .usual_load = 500,
                      .most_load = 2000,
                      .prepare = prepare,
                      .run_round = brighten_rows};
    return job_run(&rows, argc, argv);
}
