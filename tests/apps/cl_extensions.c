/* OpenCL beside GLES, and vendors' extensions. All cases but the first need fake_opencl.so. */
#include "tests/apps/support/compute.h"
#include "tests/apps/support/guard.h"
#include "tests/apps/support/show.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ALONE 0, NULL, NULL
#define WIDTH 16
#define FRAMES 3
#define LOOK_UP(core, name)                                                                        \
    ((__typeof__(&core))clGetExtensionFunctionAddressForPlatform(app->platform, name))

/* `scale` moves the triangle's corners outward from frame to frame. */
static const float corners[COUNT] = {-1.1F, -1.1F, -0.9F, -1.1F, -1, -0.9F};

static gles_app start_drawing(void)
{
    gles_app window = gles_start(3, WIDTH, WIDTH);
    glUseProgram(gles_program(
        "attribute vec2 position; void main() { gl_Position = vec4(position + 1.0, 0, 1); }",
        "precision mediump float; uniform sampler2D image;"
        "void main() { gl_FragColor = texture2D(image, vec2(0)) + 0.2; }"));
    glEnableVertexAttribArray(0);
    return window;
}

static void draw(const gles_app *window)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    show_pixels("frame", WIDTH, WIDTH);
    gles_swap(window);
}

static void beside_gles(compute *app)
{
    gles_app window = start_drawing();
    float *moved = guarded(SIZE);
    cl_mem buffer = clCreateBuffer(app->context, CL_MEM_COPY_HOST_PTR, SIZE, (void *)corners, NULL);
    cl_kernel kernel = compute_scaler(app, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, moved);
    for (int frame = 0; frame < FRAMES; frame++) {
        compute_launch(app->queue, kernel, NULL);
        CHECK(clEnqueueReadBuffer(app->queue, buffer, CL_TRUE, 0, SIZE, moved, ALONE));
        draw(&window);
    }
    gles_stop(&window);
}

static void shared_with_gles(compute *app)
{
    gles_app window = start_drawing();
    const cl_context_properties properties[] = {CL_GL_CONTEXT_KHR, (intptr_t)window.context,
                                                CL_EGL_DISPLAY_KHR, (intptr_t)window.display, 0};
    app->context = clCreateContext(properties, 1, &app->device, NULL, NULL, NULL);
    app->queue = clCreateCommandQueue(app->context, app->device, 0, NULL);
    /* No driver would hand out these names, so a replay must map them. */
    const GLuint vertices = 70, texture = 80;
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, SIZE, corners, GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    cl_mem objects[] = {clCreateFromGLBuffer(app->context, 0, vertices, NULL),
                        clCreateFromGLTexture(app->context, 0, GL_TEXTURE_2D, 0, texture, NULL)};
    cl_kernel kernel = compute_scaler(app, objects[0]);
    for (int frame = 0; frame < FRAMES; frame++) {
        glFinish();
        CHECK(clEnqueueAcquireGLObjects(app->queue, 2, objects, ALONE));
        compute_launch(app->queue, kernel, NULL);
        CHECK(clEnqueueWriteImage(app->queue, objects[1], CL_TRUE, GUARDED(size_t, 0, 0, 0),
                                  GUARDED(size_t, 1, 1, 1), 0, 0, GUARDED(int, 0x40 << frame),
                                  ALONE));
        CHECK(clEnqueueReleaseGLObjects(app->queue, 2, objects, ALONE));
        CHECK(clFinish(app->queue));
        draw(&window);
    }
    gles_stop(&window);
}

static void intermediate(compute *app)
{
    char il[2048];
    size_t size = (size_t)snprintf(il, sizeof il, "fake IL:%s", compute_source);
    app->program = LOOK_UP(clCreateProgramWithIL, "clCreateProgramWithILKHR")(
        app->context, guarded_copy(il, size), size, NULL);
    CHECK(clBuildProgram(app->program, 1, &app->device, "", NULL, NULL));
    cl_mem buffer = compute_buffer(app, 1);
    compute_launch(app->queue, compute_scaler(app, buffer), NULL);
    compute_show_buffer(app, "from IL", buffer);
}

static void arm_svm(compute *app)
{
    __typeof__(&clEnqueueSVMMemcpy) copy = LOOK_UP(clEnqueueSVMMemcpy, "clEnqueueSVMMemcpyARM");
    float *values = LOOK_UP(clSVMAlloc, "clSVMAllocARM")(app->context, 0, SIZE, 0),
          *out = guarded(SIZE);
    cl_kernel kernel = compute_scaler(app, NULL);
    CHECK(copy(app->queue, CL_TRUE, values, compute_values(1), SIZE, ALONE));
    CHECK(LOOK_UP(clSetKernelArgSVMPointer, "clSetKernelArgSVMPointerARM")(kernel, 0, values));
    compute_launch(app->queue, kernel, NULL);
    CHECK(copy(app->queue, CL_TRUE, out, values, SIZE, ALONE));
    compute_show("through ARM's SVM", out, SIZE);
    LOOK_UP(clSVMFree, "clSVMFreeARM")(app->context, values);
}

/* The host and the device use imported memory by turns, with no call to say so. */
static void imported(compute *app)
{
    float *values = compute_values(1);
    cl_mem buffer = LOOK_UP(clImportMemoryARM, "clImportMemoryARM")(app->context, CL_MEM_READ_WRITE,
                                                                    NULL, values, SIZE, NULL);
    cl_mem copy = compute_buffer(app, 0);
    cl_kernel kernel = compute_scaler(app, buffer);
    for (int round = 0; round < 3; round++) {
        values[round] = 50;
        compute_launch(app->queue, kernel, NULL);
        CHECK(clEnqueueCopyBuffer(app->queue, buffer, copy, 0, 0, SIZE, ALONE));
        compute_show_buffer(app, "imported", copy);
    }
}

static void undescribed(compute *app)
{
    typedef cl_int hint(cl_context context, cl_uint hint);
    CHECK(LOOK_UP(*(hint *)NULL, "clSetPerfHintQCOM")(app->context, 0x40C5));
    CHECK(LOOK_UP(*(hint *)NULL, "clUnheardOfFAKE")(app->context, 1));
    CHECK(LOOK_UP(clRetainContext, "clTerminateContextKHR")(app->context));
    printf("%p\n", clGetExtensionFunctionAddressForPlatform(app->platform, "clImportNothingARM"));
}

int main(int argc, char **argv)
{
    static const compute_case cases[] = {
        {"beside-gles", beside_gles},   {"shared-with-gles", shared_with_gles},
        {"intermediate", intermediate}, {"arm-svm", arm_svm},
        {"imported", imported},         {"undescribed", undescribed}};
    return compute_main(argc, argv, cases, sizeof cases / sizeof *cases);
}
