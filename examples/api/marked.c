/* An OpenCL app that says where its frames end, and names their parts. */
#include <gputrace/mark.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fprintf(stderr, "there is no OpenCL device\n");
        return 2;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);

    for (int frame = 0; frame < 4; frame++) {
        int last = 0;
        gputrace_begin_region("simulate");
        for (int step = 0; step <= frame; step++)
            clEnqueueFillBuffer(queue, buffer, &step, sizeof step, 0, 4096, 0, NULL, NULL);
        gputrace_end_region();
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof last, &last, 0, NULL, NULL);
        printf("frame %d ended with step %d\n", frame, last);
        gputrace_end_frame();
    }

    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
