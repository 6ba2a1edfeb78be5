/* Launches a kernel that prints all its ids and its input: twice in groups of 4x2, and once in
 * groups of the driver's choice. With an argument, the kernel reads what its neighbour puts in
 * local memory.
 */
#include "tests/apps/support/compute.h"
#include "tests/apps/support/guard.h"

#include <stdlib.h>

#define SOURCE(input)                                                                              \
    "#define BOTH(ask) (int)ask(0), (int)ask(1)\n"                                                 \
    "typedef struct steps { float unused[3], step; } steps;\n"                                     \
    "kernel void tell(global float *values, steps steps) {\n"                                      \
    "    int at = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) +\n"              \
    "             get_global_id(0) - get_global_offset(0);\n" input                                \
    "    printf(\"item %d,%d group %d,%d of %d,%d place %d,%d of %d,%d has %d\\n\",\n"             \
    "           BOTH(get_global_id), BOTH(get_group_id), BOTH(get_num_groups),\n"                  \
    "           BOTH(get_local_id), BOTH(get_local_size), (int)input);\n"                          \
    "    values[at] += steps.step;\n"                                                              \
    "}\n"

int main(int argc, char **argv)
{
    (void)argv;
    const char *source =
        argc > 1 ? SOURCE("    local float seen[48];\n"
                          "    int place = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"
                          "    seen[place] = values[at];\n"
                          "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                          "    float input = seen[0];\n")
                 : SOURCE("    float input = values[at];\n");
    compute app = compute_start(0);
    app.program = clCreateProgramWithSource(app.context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(app.program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    cl_mem buffer = compute_buffer(&app, 0);
    cl_kernel kernel = compute_kernel(&app, "tell");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, 1, 4 * sizeof(float), GUARDED(float, 0, 0, 0, 100)));
    const size_t offset[] = {10, 20}, global[] = {12, 4}, local[] = {4, 2};
    for (int launch = 0; launch < 3; launch++) {
        CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 2, offset, global,
                                     launch < 2 ? local : NULL, 0, NULL, NULL));
        CHECK(
            clEnqueueReadBuffer(app.queue, buffer, CL_TRUE, 0, SIZE, guarded(SIZE), 0, NULL, NULL));
    }
    return EXIT_SUCCESS;
}
