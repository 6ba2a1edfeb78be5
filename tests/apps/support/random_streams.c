/* What random_calls does through extensions and OpenCL, and with buffers that do not last. */
#include "tests/apps/support/random_scene.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

#define RING_SIZE 2048
#define QUAD_CORNERS 6

typedef GLfloat quad[QUAD_CORNERS][3];

static void fill_quad(quad corners)
{
    static const int sides[QUAD_CORNERS][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    GLfloat x = (float)below(3) * 0.5F - 1, y = (float)below(2) - 0.8F;
    for (int i = 0; i < QUAD_CORNERS; i++) {
        corners[i][0] = x + (float)sides[i][0] * 0.6F;
        corners[i][1] = y + (float)sides[i][1] * 0.6F;
        corners[i][2] = 0.25F;
    }
}

static void point_at_bound_buffer(void)
{
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
    glVertexAttrib4f(1, 0.5F, 1, 0.25F, 0.75F);
}

void draw_from_ring(random_scene *scene)
{
    static GLuint ring;
    static quad *quads;
    static size_t used;
    static bool is_coherent;
    if (!has_extension("GL_EXT_buffer_storage"))
        return;
    if (!ring)
        glGenBuffers(1, &ring);
    glBindBuffer(GL_ARRAY_BUFFER, ring);
    if (!quads) {
        is_coherent = !one_in(3);
        GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT |
                            (is_coherent ? GL_MAP_COHERENT_BIT_EXT : 0);
        ENTRY_OF(BUFFERSTORAGEEXT, BufferStorageEXT)(GL_ARRAY_BUFFER, RING_SIZE, NULL, access);
        quads = glMapBufferRange(GL_ARRAY_BUFFER, 0, RING_SIZE,
                                 access | (is_coherent ? 0 : GL_MAP_FLUSH_EXPLICIT_BIT));
    }
    choose_material(scene);
    point_at_bound_buffer();
    for (int left = 1 + below(4); left--; used++) {
        if (used == RING_SIZE / sizeof(quad)) {
            glFinish();
            used = 0;
        }
        fill_quad(quads[used]);
        if (!is_coherent)
            glFlushMappedBufferRange(GL_ARRAY_BUFFER, (GLintptr)(used * sizeof(quad)),
                                     sizeof(quad));
        glDrawArrays(GL_TRIANGLES, (GLint)used * QUAD_CORNERS, QUAD_CORNERS);
    }
}

static void draw_two_triangles(void)
{
    static const GLint firsts[] = {0, 3}, counts[] = {3, 3};
    if (one_in(2) && has_extension("GL_EXT_multi_draw_arrays"))
        ENTRY_OF(MULTIDRAWARRAYSEXT, MultiDrawArraysEXT)(GL_TRIANGLES, firsts, counts, 2);
    else if (one_in(2) && has_extension("GL_EXT_draw_instanced"))
        ENTRY_OF(DRAWARRAYSINSTANCEDEXT, DrawArraysInstancedEXT)(GL_TRIANGLES, 0, QUAD_CORNERS, 2);
    else
        glDrawArrays(GL_TRIANGLES, 0, QUAD_CORNERS);
}

void draw_from_new_buffer(random_scene *scene)
{
    static GLuint buffer;
    quad corners;
    fill_quad(corners);
    glDeleteBuffers(1, &buffer);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    bool is_mapped = one_in(2) && has_extension("GL_OES_mapbuffer");
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, is_mapped ? NULL : corners, GL_STREAM_DRAW);
    if (is_mapped) {
        memcpy(ENTRY_OF(MAPBUFFEROES, MapBufferOES)(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES), corners,
               sizeof corners);
        ENTRY_OF(UNMAPBUFFEROES, UnmapBufferOES)(GL_ARRAY_BUFFER);
    }
    choose_material(scene);
    point_at_bound_buffer();
    draw_two_triangles();
    if (one_in(2)) {
        glDeleteBuffers(1, &buffer);
        buffer = 0;
    }
}

static cl_command_queue queue;
static cl_mem numbers;

void start_opencl(void)
{
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        exit(EXIT_FAILURE);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * sizeof(int), NULL, NULL);
    clReleaseContext(context);
}

void interrupt(void)
{
    int values[4] = {below(2)};
    if (one_in(8) && glGetError())
        exit(EXIT_FAILURE);
    if (!queue || !one_in(8))
        return;
    clEnqueueFillBuffer(queue, numbers, values, sizeof *values, 0, sizeof values, 0, NULL, NULL);
    clEnqueueWriteBuffer(queue, numbers, CL_TRUE, 0, sizeof *values, values, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    clFinish(queue);
}
