/* Bound by transfers: sends a large table again for each few look-ups in it. */
#include "examples/support/job.h"

#define LOOK_UPS ((size_t)4096)
#define MIB_FLOATS ((size_t)1 << 18)

static const char source[] =
    "kernel void look_up(global const float *table, global float *found, int step, int first) {\n"
    "    found[get_global_id(0)] = table[get_global_id(0) * step + first];\n"
    "}\n";

static cl_kernel look_up;
static cl_mem table, found;
static float *values;

static void prepare(const job_state *state)
{
    size_t count = MIB_FLOATS * (size_t)state->load;
    look_up = look_up ? look_up : job_kernel(state, source, "", "look_up");
    job_fill_values(&values, count);
    job_fill_buffer(state, &table, count);
    job_fill_buffer(state, &found, LOOK_UPS);
    JOB_ARGUMENT(look_up, 0, table);
    JOB_ARGUMENT(look_up, 1, found);
    JOB_ARGUMENT(look_up, 2, (cl_int){(cl_int)(count / LOOK_UPS)});
}

static void send_table(const job_state *state)
{
    size_t size = MIB_FLOATS * (size_t)state->load * sizeof *values;
    JOB_CALL(clEnqueueWriteBuffer, state->queue, table, CL_TRUE, 0, size, values, 0, NULL, NULL);
}

static void search(const job_state *state, int round)
{
    float results[LOOK_UPS];
    if (!state->fix || !round)
        send_table(state);
    JOB_ARGUMENT(look_up, 3, (cl_int){round % 64});
    JOB_CALL(clEnqueueNDRangeKernel, state->queue, look_up, 1, NULL, &(size_t){LOOK_UPS},
             &(size_t){32}, 0, NULL, NULL);
    JOB_CALL(clEnqueueReadBuffer, state->queue, found, CL_TRUE, 0, sizeof results, results, 0, NULL,
             NULL);
}

int main(int argc, char **argv)
{
    const job searches = {.problem = "Sends the same table in every round.",
                          .fix = "send it once",
                          .load_meaning = "MiB in the table",
                          .usual_load = 16,
                          .most_load = 32,
                          .prepare = prepare,
                          .run_round = search};
    return job_run(&searches, argc, argv);
}
