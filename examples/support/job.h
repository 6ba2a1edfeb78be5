/* What the OpenCL examples share: their command line, their loop and their clock. Any error ends
 * the program. */
#ifndef EXAMPLES_SUPPORT_JOB_H
#define EXAMPLES_SUPPORT_JOB_H

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdbool.h>

typedef struct job_state {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    bool fix;
    int load;
} job_state;

typedef struct job {
    const char *problem, *fix;
    const char *load_meaning;
    int usual_load;
    int most_load; /* --calibrate raises the load until a round takes 20 ms, but no further */
    /* Runs once, or once for each step of a calibration. */
    void (*prepare)(const job_state *state);
    void (*run_round)(const job_state *state, int round);
} job;

/* The whole of an example's main(). Prints the mean time of the steady rounds. */
int job_run(const job *job, int argc, char **argv);

/* On the first GPU, or else the first device of any kind. */
job_state job_start(cl_command_queue_properties properties);
void job_check(cl_int status, const char *what);
#define JOB_CALL(function, ...) job_check(function(__VA_ARGS__), #function)
cl_kernel job_kernel(const job_state *state, const char *source, const char *options,
                     const char *name);
/* Replaces `*buffer`, which may be NULL, by one of `count` floats between 0 and 1. */
void job_fill_buffer(const job_state *state, cl_mem *buffer, size_t count);
/* Replaces `*values` likewise. */
void job_fill_values(float **values, size_t count);
#define JOB_ARGUMENT(kernel, index, value)                                                         \
    JOB_CALL(clSetKernelArg, kernel, index, sizeof(value), &(value))

#endif
