/* The start-up of the OpenCL test apps. They share one program, so that a driver's cache spares
 * most of them a build. Any unexpected error ends the app. */
#ifndef TESTS_APPS_SUPPORT_COMPUTE_H
#define TESTS_APPS_SUPPORT_COMPUTE_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stddef.h>

#define COUNT 256 /* values in a buffer */
#define SIZE (COUNT * sizeof(float))
#define CHECK(status) compute_check(status, __LINE__)

typedef struct compute {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program; /* built at the first need */
} compute;

typedef struct compute_case {
    const char *name;
    void (*run)(compute *app);
} compute_case;

/* Its kernels:
 *   scale(float *values, float factor, int rounds)   values = values * factor + 1, again and again
 *   follow(node *first, float *sum)                  adds up a linked list
 *   count(float *values, ulong number)               sets values to a remainder of the number
 *   blit(image, sampler, float *out)                 copies the first row's red */
extern const char *const compute_source;

void compute_check(cl_int status, int line);
compute compute_start(cl_command_queue_properties properties);
/* Runs the case that the first argument names, and gives the exit status. */
int compute_main(int argc, char **argv, const compute_case *cases, size_t case_count);

cl_kernel compute_kernel(compute *app, const char *name);
/* `scale`, with a factor of 2 and one round. `buffer` may be NULL. */
cl_kernel compute_scaler(compute *app, cl_mem buffer);
void compute_launch(cl_command_queue queue, cl_kernel kernel, cl_event *event);
/* COUNT values from `first` on, just before an unreadable page. */
float *compute_values(float first);
cl_mem compute_buffer(const compute *app, float first);
/* Prints a hash of the bytes, or of a whole buffer, after the label. */
void compute_show(const char *label, const void *bytes, size_t size);
void compute_show_buffer(const compute *app, const char *label, cl_mem buffer);

#endif
