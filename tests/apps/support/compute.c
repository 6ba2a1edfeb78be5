/* What the OpenCL test apps share. */
#include "tests/apps/support/compute.h"

#include "tests/apps/support/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const compute_source =
    "kernel void scale(global float *values, float factor, int rounds) {\n"
    "    float value = values[get_global_id(0)];\n"
    "    for (int i = 0; i < rounds; i++) value = value * factor + 1.0f;\n"
    "    values[get_global_id(0)] = value;\n"
    "}\n"
    "typedef struct node { ulong next; float value; } node;\n"
    "kernel void follow(global node *at, global float *sum) {\n"
    "    for (*sum = 0; at; at = (global node *)at->next) *sum += at->value;\n"
    "}\n"
    "kernel void count(global float *v, ulong n) { v[get_global_id(0)] = n % 100003; }\n"
    "kernel void blit(read_only image2d_t image, sampler_t sampler, global float *out) {\n"
    "    out[get_global_id(0)] = read_imagef(image, sampler, (int2)(get_global_id(0), 0)).x;\n"
    "}\n";

void compute_check(cl_int status, int line)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "line %d: OpenCL error %d\n", line, status);
    exit(EXIT_FAILURE);
}

compute compute_start(cl_command_queue_properties properties)
{
    compute app = {0};
    cl_int status;
    CHECK(clGetPlatformIDs(1, &app.platform, NULL));
    CHECK(clGetDeviceIDs(app.platform, CL_DEVICE_TYPE_ALL, 1, &app.device, NULL));
    app.context = clCreateContext(NULL, 1, &app.device, NULL, NULL, &status);
    CHECK(status);
    app.queue = clCreateCommandQueue(app.context, app.device, properties, &status);
    CHECK(status);
    return app;
}

int compute_main(int argc, char **argv, const compute_case *cases, size_t case_count)
{
    for (size_t i = 0; argc > 1 && i < case_count; i++) {
        if (strcmp(argv[1], cases[i].name) != 0)
            continue;
        compute app = compute_start(0);
        cases[i].run(&app);
        CHECK(clFinish(app.queue));
        CHECK(clReleaseCommandQueue(app.queue));
        CHECK(clReleaseContext(app.context));
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < case_count; i++)
        puts(cases[i].name);
    return EXIT_FAILURE;
}

cl_kernel compute_kernel(compute *app, const char *name)
{
    const char *source = compute_source;
    cl_int status;
    if (!app->program) {
        app->program = clCreateProgramWithSource(app->context, 1, &source, NULL, NULL);
        CHECK(clBuildProgram(app->program, 1, &app->device, "", NULL, NULL));
    }
    cl_kernel kernel = clCreateKernel(app->program, name, &status);
    CHECK(status);
    return kernel;
}

cl_kernel compute_scaler(compute *app, cl_mem buffer)
{
    cl_kernel kernel = compute_kernel(app, "scale");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), GUARDED(cl_mem, buffer)));
    CHECK(clSetKernelArg(kernel, 1, sizeof(float), GUARDED(float, 2)));
    CHECK(clSetKernelArg(kernel, 2, sizeof(int), GUARDED(int, 1)));
    return kernel;
}

void compute_launch(cl_command_queue queue, cl_kernel kernel, cl_event *event)
{
    const size_t global = COUNT, local = 16;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, event));
}

float *compute_values(float first)
{
    float *values = guarded(SIZE);
    for (int i = 0; i < COUNT; i++)
        values[i] = first + (float)i;
    return values;
}

cl_mem compute_buffer(const compute *app, float first)
{
    cl_int status;
    cl_mem buffer =
        clCreateBuffer(app->context, CL_MEM_COPY_HOST_PTR, SIZE, compute_values(first), &status);
    CHECK(status);
    return buffer;
}

void compute_show(const char *label, const void *bytes, size_t size)
{
    unsigned hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + ((const unsigned char *)bytes)[i];
    printf("%s: %08x\n", label, hash);
}

void compute_show_buffer(const compute *app, const char *label, cl_mem buffer)
{
    float *values = guarded(SIZE);
    CHECK(clEnqueueReadBuffer(app->queue, buffer, CL_TRUE, 0, SIZE, values, 0, NULL, NULL));
    compute_show(label, values, SIZE);
}
