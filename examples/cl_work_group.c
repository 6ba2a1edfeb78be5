/* Bound by its kernel's work-groups: blurs a picture in groups that are one pixel wide. */
#include "examples/support/job.h"

#define WIDTH ((size_t)1024)
#define ROWS_FOR_EACH_LOAD ((size_t)256)

static const char source[] =
    "kernel void blur(global const float *in, global float *out, int width) {\n"
    "    size_t x = get_global_id(0), y = get_global_id(1);\n"
    "    out[y * width + x] = 0.25f * in[y * width + x + 1] + 0.25f * in[(y + 2) * width + x + 1] "
    "+\n"
    "                         0.25f * in[(y + 1) * width + x] + 0.25f * in[(y + 1) * width + x + "
    "2];\n"
    "}\n";

static cl_kernel blur;
static cl_mem sharp, blurred;

static void prepare(const job_state *state)
{
    size_t rows = ROWS_FOR_EACH_LOAD * (size_t)state->load;
    blur = blur ? blur : job_kernel(state, source, "", "blur");
    job_fill_buffer(state, &sharp, WIDTH * (rows + 3));
    job_fill_buffer(state, &blurred, WIDTH * rows);
    JOB_ARGUMENT(blur, 0, sharp);
    JOB_ARGUMENT(blur, 1, blurred);
    JOB_ARGUMENT(blur, 2, (cl_int){WIDTH});
}

static void blur_picture(const job_state *state, int round)
{
    const size_t global[] = {WIDTH, ROWS_FOR_EACH_LOAD * (size_t)state->load};
    const size_t local[] = {state->fix ? 256 : 1, 1};
    float corner[64];
    (void)round;
    JOB_CALL(clEnqueueNDRangeKernel, state->queue, blur, 2, NULL, global, local, 0, NULL, NULL);
    JOB_CALL(clEnqueueReadBuffer, state->queue, blurred, CL_TRUE, 0, sizeof corner, corner, 0, NULL,
             NULL);
}

int main(int argc, char **argv)
{
    const job picture = {.problem = "Blurs a picture in work-groups of one item.",
                         .fix = "use groups of 256x1",
                         .load_meaning = "rows, in units of 256",
                         .usual_load = 2,
                         .most_load = 32,
                         .prepare = prepare,
                         .run_round = blur_picture};
    return job_run(&picture, argc, argv);
}
