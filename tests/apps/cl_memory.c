/* The ways in which data gets to an OpenCL device and back. Data ends at an unreadable page. */
#include "tests/apps/support/compute.h"
#include "tests/apps/support/guard.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ALONE 0, NULL, NULL
#define TRIPLE(x, y, z) GUARDED(size_t, x, y, z)

static void buffers(compute *app)
{
    cl_mem first = compute_buffer(app, 1);
    cl_mem second = clCreateBufferWithProperties(app->context, NULL, 0, 3 * SIZE, NULL, NULL);
    cl_mem part = clCreateSubBuffer(second, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    GUARDED(size_t, SIZE, SIZE), NULL);
    CHECK(clEnqueueFillBuffer(app->queue, second, GUARDED(float, 7), 4, 0, 3 * SIZE, ALONE));
    CHECK(clEnqueueWriteBuffer(app->queue, first, CL_TRUE, 8, 4, GUARDED(float, -1), ALONE));
    CHECK(clEnqueueCopyBuffer(app->queue, first, second, 0, SIZE + 16, SIZE / 2, ALONE));
    CHECK(clEnqueueMigrateMemObjects(app->queue, 1, &first, 0, ALONE));
    /* The parent lives on in its sub-buffer. */
    CHECK(clReleaseMemObject(second));
    compute_launch(app->queue, compute_scaler(app, part), NULL);
    compute_show_buffer(app, "sub-buffer", part);
}

static void rectangles(compute *app)
{
    cl_mem buffer = compute_buffer(app, 1);
    float *out = guarded(4 + 2 * 100 + 40 + 8);
    const float *in = compute_values(50) + COUNT - (32 + 128 + 2 * 32 + 16) / 4;
    CHECK(clEnqueueWriteBufferRect(app->queue, buffer, CL_FALSE, TRIPLE(4, 0, 0), TRIPLE(0, 1, 0),
                                   TRIPLE(16, 3, 2), 64, 256, 32, 128, in, ALONE));
    CHECK(clEnqueueCopyBufferRect(app->queue, buffer, buffer, TRIPLE(0, 0, 0), TRIPLE(0, 8, 0),
                                  TRIPLE(8, 2, 1), 64, 0, 64, 0, ALONE));
    memset(out, 0x55, 4 + 2 * 100 + 40 + 8);
    CHECK(clEnqueueReadBufferRect(app->queue, buffer, CL_TRUE, TRIPLE(4, 0, 0), TRIPLE(4, 0, 0),
                                  TRIPLE(8, 3, 3), 64, 256, 20, 100, out, ALONE));
    compute_show("rectangle", out, 4 + 2 * 100 + 40 + 8);
    compute_show_buffer(app, "whole", buffer);
}

static void images(compute *app)
{
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, 8, 4, .image_row_pitch = 64};
    cl_mem image = clCreateImage(app->context, CL_MEM_COPY_HOST_PTR, &format, &plane,
                                 compute_values(3) + COUNT - 64, NULL);
    CHECK(clEnqueueWriteImage(app->queue, image, CL_TRUE, TRIPLE(1, 0, 0), TRIPLE(2, 2, 1), 16, 0,
                              GUARDED(uint32_t, 10, 20, 0, 0, 30, 40), ALONE));
    CHECK(clEnqueueFillImage(app->queue, image, GUARDED(float, 1, 0, 1, 0), TRIPLE(5, 0, 0),
                             TRIPLE(2, 2, 1), ALONE));
    size_t pitch;
    uint8_t *pixels =
        clEnqueueMapImage(app->queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, TRIPLE(0, 0, 0),
                          TRIPLE(3, 3, 1), &pitch, NULL, ALONE, NULL);
    pixels[0] = pixels[2 * pitch] = 99;
    CHECK(clEnqueueUnmapMemObject(app->queue, image, pixels, ALONE));

    cl_sampler sampler =
        clCreateSampler(app->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_mem out = compute_buffer(app, 0);
    cl_kernel blit = compute_kernel(app, "blit");
    CHECK(clSetKernelArg(blit, 0, sizeof(cl_mem), &image));
    CHECK(clSetKernelArg(blit, 1, sizeof(cl_sampler), &sampler));
    CHECK(clSetKernelArg(blit, 2, sizeof(cl_mem), &out));
    compute_launch(app->queue, blit, NULL);
    compute_show_buffer(app, "sampled", out);

    cl_mem volume = clCreateImage3D(app->context, CL_MEM_COPY_HOST_PTR, &format, 8, 4, 2, 0, 0,
                                    compute_values(9) + COUNT - 64, NULL);
    uint32_t *rows = guarded(64 + 32 + 8);
    CHECK(clEnqueueCopyImage(app->queue, image, volume, TRIPLE(0, 0, 0), TRIPLE(0, 0, 1),
                             TRIPLE(8, 4, 1), ALONE));
    CHECK(clEnqueueReadImage(app->queue, volume, CL_TRUE, TRIPLE(0, 1, 0), TRIPLE(2, 2, 2), 32, 64,
                             rows, ALONE));
    compute_show("volume", rows, 64 + 32 + 8);
}

static void maps(compute *app)
{
    cl_mem buffer = clCreateBuffer(app->context, CL_MEM_ALLOC_HOST_PTR, SIZE, NULL, NULL);
    cl_event mapped;
    float *values = clEnqueueMapBuffer(app->queue, buffer, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION,
                                       0, SIZE, 0, NULL, &mapped, NULL);
    CHECK(clWaitForEvents(1, &mapped));
    memcpy(values, compute_values(5), SIZE);
    CHECK(clEnqueueUnmapMemObject(app->queue, buffer, values, ALONE));
    compute_launch(app->queue, compute_scaler(app, buffer), NULL);
    /* A mapping as pinned memory for another buffer's transfer. */
    values = clEnqueueMapBuffer(app->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 16, 64,
                                ALONE, NULL);
    compute_show("mapped", values, 64);
    CHECK(clEnqueueReadBuffer(app->queue, compute_buffer(app, 70), CL_FALSE, 0, 32, values, ALONE));
    CHECK(clEnqueueUnmapMemObject(app->queue, buffer, values, ALONE));
    compute_show_buffer(app, "after the pinned read", buffer);
}

static void host_pointers(compute *app)
{
    float *values = compute_values(1);
    cl_mem lent = clCreateBuffer(app->context, CL_MEM_USE_HOST_PTR, SIZE, values, NULL);
    /* Many apps fill the memory only now, which works where the device shares it. */
    cl_bool is_shared;
    CHECK(clGetDeviceInfo(app->device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof is_shared, &is_shared,
                          NULL));
    values[3] = is_shared ? 1000 : values[3];
    compute_launch(app->queue, compute_scaler(app, lent), NULL);
    float *mapped =
        clEnqueueMapBuffer(app->queue, lent, CL_TRUE, CL_MAP_READ, 0, SIZE, ALONE, NULL);
    printf("in place: %d, %g\n", mapped == values, mapped[3]);
    CHECK(clEnqueueUnmapMemObject(app->queue, lent, mapped, ALONE));

    cl_mem closed = clCreateBuffer(app->context, CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR, SIZE,
                                   compute_values(4), NULL);
    CHECK(clEnqueueCopyBuffer(app->queue, closed, lent, 0, 0, SIZE / 2, ALONE));
    compute_show_buffer(app, "copied", lent);
}

/* Its bytes are whatever the driver left there, so a replay cannot be held to them. */
static void unwritten(compute *app)
{
    cl_mem buffer = clCreateBuffer(app->context, 0, SIZE, NULL, NULL);
    compute_scaler(app, buffer);
    for (size_t offset = 0; offset < SIZE / 2; offset += SIZE / 4) {
        void *mapped = clEnqueueMapBuffer(app->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          offset, SIZE / 4, ALONE, NULL);
        memset(mapped, 1, SIZE / 4);
        CHECK(clEnqueueUnmapMemObject(app->queue, buffer, mapped, ALONE));
    }
    CHECK(clEnqueueReadBuffer(app->queue, buffer, CL_TRUE, 0, SIZE, guarded(SIZE), ALONE));
    void *svm = clSVMAlloc(app->context, 0, SIZE, 0);
    CHECK(clEnqueueSVMMemcpy(app->queue, CL_TRUE, guarded(SIZE), svm, SIZE, ALONE));
}

/* Against the rules, but it works where the device shares the memory. */
static void silent_stores(compute *app)
{
    float *values = compute_values(1);
    cl_mem lent = clCreateBuffer(app->context, CL_MEM_USE_HOST_PTR, SIZE, values, NULL);
    cl_mem copy = compute_buffer(app, 0);
    cl_kernel kernel = compute_scaler(app, lent);
    for (int round = 0; round < 4; round++) {
        values[0] = round % 2 ? 1 : values[0];
        compute_launch(app->queue, kernel, NULL);
        CHECK(clEnqueueCopyBuffer(app->queue, lent, copy, 0, 0, SIZE, ALONE));
        compute_show_buffer(app, "round", copy);
    }
}

static void coarse_svm(compute *app)
{
    struct node {
        struct node *next;
        float value;
    } *nodes = clSVMAlloc(app->context, 0, 3 * sizeof *nodes, 0);
    float *values = clSVMAlloc(app->context, 0, SIZE, 0), *out = guarded(SIZE);
    CHECK(clEnqueueSVMMap(app->queue, CL_TRUE, CL_MAP_WRITE, nodes, 3 * sizeof *nodes, ALONE));
    memset(nodes, 0, 3 * sizeof *nodes);
    for (int i = 0; i < 3; i++) {
        nodes[i].next = i ? &nodes[i - 1] : NULL;
        nodes[i].value = (float)(1 << i);
    }
    CHECK(clEnqueueSVMUnmap(app->queue, nodes, ALONE));
    CHECK(clEnqueueSVMMemcpy(app->queue, CL_FALSE, values, compute_values(2), SIZE, ALONE));
    CHECK(clEnqueueSVMMemFill(app->queue, values + 8, GUARDED(float, 6), 4, 32, ALONE));
    cl_kernel follow = compute_kernel(app, "follow");
    CHECK(clSetKernelArgSVMPointer(follow, 0, &nodes[2]));
    CHECK(clSetKernelArgSVMPointer(follow, 1, values + 1));
    CHECK(clEnqueueTask(app->queue, follow, ALONE));
    CHECK(clEnqueueSVMMemcpy(app->queue, CL_TRUE, out, values, SIZE, ALONE));
    printf("sum of the list: %g\n", out[1]);
    CHECK(clEnqueueSVMMap(app->queue, CL_TRUE, CL_MAP_READ, nodes, 3 * sizeof *nodes, ALONE));
    CHECK(clEnqueueSVMUnmap(app->queue, nodes, ALONE));
    CHECK(clEnqueueSVMFree(app->queue, 1, (void **)&nodes, NULL, NULL, ALONE));
    CHECK(clFinish(app->queue));
    clSVMFree(app->context, values);
}

static void fine_svm(compute *app)
{
    float *values = clSVMAlloc(app->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0);
    float *out = guarded(SIZE);
    cl_kernel kernel = compute_scaler(app, NULL);
    CHECK(values ? clSetKernelArgSVMPointer(kernel, 0, values) : CL_INVALID_OPERATION);
    for (int round = 0; values && round < 3; round++) {
        memcpy(values, compute_values(round < 2 ? 1 : 9), SIZE);
        compute_launch(app->queue, kernel, NULL);
        CHECK(clEnqueueSVMMemcpy(app->queue, CL_TRUE, out, values, SIZE, ALONE));
        compute_show("round", out, SIZE);
    }
}

static void invalid(compute *app)
{
    cl_mem buffer = compute_buffer(app, 1);
    cl_kernel kernel = compute_scaler(app, buffer);
    void *nothing = guarded(0);
    cl_event untouched = nothing;
    cl_int status[4];
    clCreateBuffer(app->context, CL_MEM_COPY_HOST_PTR, SIZE_MAX, nothing, &status[0]);
    clCreateBuffer(app->context, 0, SIZE, nothing, &status[1]);
    clCreateImage(app->context, CL_MEM_COPY_HOST_PTR, NULL, NULL, nothing, &status[2]);
    clEnqueueMapBuffer(app->queue, buffer, CL_TRUE, CL_MAP_READ, SIZE, SIZE, ALONE, &status[3]);
    printf("%d %d %d %d\n", status[0], status[1], status[2], status[3]);
    printf("%d\n", clEnqueueWriteBuffer(app->queue, buffer, CL_TRUE, 0, 2 * SIZE, nothing, ALONE));
    printf("%d\n",
           clEnqueueReadBuffer(app->queue, NULL, CL_TRUE, 0, 4, nothing, 0, NULL, &untouched));
    printf("%d\n", clEnqueueNDRangeKernel(app->queue, kernel, 0, NULL, nothing, NULL, ALONE));
    printf("%d\n", clEnqueueMarkerWithWaitList(app->queue, 2, NULL, NULL));
    printf("%d\n", clSetKernelArg(kernel, 9, SIZE, GUARDED(int, 1)));
    printf("%d %d\n", clFinish(NULL), untouched == nothing);
    compute_show_buffer(app, "unharmed", buffer);
}

int main(int argc, char **argv)
{
    static const compute_case cases[] = {{"buffers", buffers},
                                         {"rectangles", rectangles},
                                         {"images", images},
                                         {"maps", maps},
                                         {"host-pointers", host_pointers},
                                         {"unwritten", unwritten},
                                         {"silent-stores", silent_stores},
                                         {"coarse-svm", coarse_svm},
                                         {"fine-svm", fine_svm},
                                         {"invalid", invalid}};
    return compute_main(argc, argv, cases, sizeof cases / sizeof *cases);
}
