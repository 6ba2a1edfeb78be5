/* Turns the real OpenCL driver into another vendor's, as a layer of the ICD loader (OPENCL_LAYERS).
 * It has another name, GL sharing by copies, IL that is source text behind a mark, ARM's SVM and
 * Qualcomm's hint. FAKE_OPENCL=inexact adds 0.25 to the first float of each blocking read, and
 * FAKE_OPENCL=picky fails every build. */
#include <CL/cl_layer.h>
#include <GLES3/gl31.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define ALONE 0, NULL, NULL
#define PERF_HINT 0x40C2
#define IL_MARK "fake IL:"
#define MAX_SHARED 8
#define MAX_SHARED_SIZE 4096

static cl_icd_dispatch ours;
static const cl_icd_dispatch *real;
static struct shared {
    cl_mem memory;
    GLuint name;
    size_t region[3]; /* a buffer has a size, and no height */
} shared[MAX_SHARED];
static size_t shared_count;
static bool has_gl_context;

static bool is_mode(const char *mode)
{
    const char *chosen = getenv("FAKE_OPENCL");
    return chosen && strcmp(chosen, mode) == 0;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *size_out)
{
    if (name != CL_DEVICE_NAME && name != CL_DEVICE_EXTENSIONS)
        return real->clGetDeviceInfo(device, name, size, value, size_out);
    const char *text = name == CL_DEVICE_NAME
                           ? "Fake GPU"
                           : "cl_khr_gl_sharing cl_khr_il_program cl_arm_shared_virtual_memory "
                             "cl_arm_import_memory cl_qcom_perf_hint";
    if (value && size <= strlen(text))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, strlen(text) + 1);
    if (size_out)
        *size_out = strlen(text) + 1;
    return CL_SUCCESS;
}

static cl_context make_context(const cl_context_properties *properties, cl_uint count,
                               const cl_device_id *devices,
                               void (*notify)(const char *, const void *, size_t, void *),
                               void *user, cl_int *status)
{
    for (; properties && *properties; properties += 2) {
        has_gl_context |= properties[0] == CL_GL_CONTEXT_KHR && properties[1];
        if (properties[0] == PERF_HINT)
            fprintf(stderr, "fake: performance hint %#lx\n", (unsigned long)properties[1]);
    }
    return real->clCreateContext(NULL, count, devices, notify, user, status);
}

static cl_program from_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *status)
{
    const char *refusal = "#error first complaint\n#error second complaint\n";
    return is_mode("picky")
               ? real->clCreateProgramWithSource(context, 1, &refusal, NULL, status)
               : real->clCreateProgramWithSource(context, count, strings, lengths, status);
}

static cl_program from_il(cl_context context, const void *il, size_t size, cl_int *status)
{
    const char *source = (const char *)il + strlen(IL_MARK);
    size -= strlen(IL_MARK);
    return real->clCreateProgramWithSource(context, 1, &source, &size, status);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *out, cl_uint count, const cl_event *events,
                          cl_event *event)
{
    cl_int status =
        real->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, out, count, events, event);
    if (!status && blocks && is_mode("inexact"))
        *(float *)out += 0.25F;
    return status;
}

static cl_mem share(cl_mem memory, GLuint name, GLint width, GLint height)
{
    if (!memory || !has_gl_context || shared_count == MAX_SHARED ||
        (height ? width * height * 4 : width) > MAX_SHARED_SIZE)
        abort();
    shared[shared_count++] = (struct shared){memory, name, {(size_t)width, (size_t)height, 1}};
    return memory;
}

static cl_mem from_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
    GLint size = 0;
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    return share(real->clCreateBuffer(context, flags, (size_t)size, NULL, status), name, size, 0);
}

/* The texture stays bound. */
static cl_mem from_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                              cl_GLint level, cl_GLuint name, cl_int *status)
{
    GLint width = 0, height = 0;
    glBindTexture(target, name);
    glGetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &height);
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, (size_t)width,
                                 .image_height = (size_t)height};
    return share(real->clCreateImage(context, flags, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                                     &description, NULL, status),
                 name, width, height);
}

/* Textures go only from OpenCL to GL. */
static void copy(cl_command_queue queue, const struct shared *object, bool is_to_gl)
{
    static char bytes[MAX_SHARED_SIZE];
    const size_t origin[3] = {0}, size = object->region[0];
    if (object->region[1] && is_to_gl) {
        real->clEnqueueReadImage(queue, object->memory, CL_TRUE, origin, object->region, 0, 0,
                                 bytes, ALONE);
        glBindTexture(GL_TEXTURE_2D, object->name);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)size, (GLsizei)object->region[1], GL_RGBA,
                        GL_UNSIGNED_BYTE, bytes);
    } else if (!object->region[1]) {
        glBindBuffer(GL_COPY_READ_BUFFER, object->name);
        void *mapped = glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size,
                                        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
        if (is_to_gl)
            real->clEnqueueReadBuffer(queue, object->memory, CL_TRUE, 0, size, mapped, ALONE);
        else
            real->clEnqueueWriteBuffer(queue, object->memory, CL_TRUE, 0, size, mapped, ALONE);
        glUnmapBuffer(GL_COPY_READ_BUFFER);
        glBindBuffer(GL_COPY_READ_BUFFER, 0);
    }
}

static void copy_all(cl_command_queue queue, cl_uint count, const cl_mem *objects, bool is_to_gl)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < shared_count; k++)
            if (shared[k].memory == objects[i])
                copy(queue, &shared[k], is_to_gl);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                      cl_uint event_count, const cl_event *events, cl_event *event)
{
    copy_all(queue, count, objects, false);
    return real->clEnqueueMarkerWithWaitList(queue, event_count, events, event);
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                      cl_uint event_count, const cl_event *events, cl_event *event)
{
    copy_all(queue, count, objects, true);
    return real->clEnqueueMarkerWithWaitList(queue, event_count, events, event);
}

static cl_mem import_memory(cl_context context, cl_mem_flags flags, const intptr_t *properties,
                            void *memory, size_t size, cl_int *status)
{
    (void)properties;
    return real->clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, size, memory, status);
}

static cl_int accept_hint(cl_context context, cl_uint hint)
{
    return context && hint ? CL_SUCCESS : CL_INVALID_VALUE;
}

static void *function_address(cl_platform_id platform, const char *name)
{
    const struct {
        const char *name;
        void *address;
    } functions[] = {{"clSVMAllocARM", real->clSVMAlloc},
                     {"clSVMFreeARM", real->clSVMFree},
                     {"clEnqueueSVMMemcpyARM", real->clEnqueueSVMMemcpy},
                     {"clSetKernelArgSVMPointerARM", real->clSetKernelArgSVMPointer},
                     {"clCreateProgramWithILKHR", from_il},
                     {"clImportMemoryARM", import_memory},
                     {"clSetPerfHintQCOM", accept_hint},
                     {"clTerminateContextKHR", real->clRetainContext},
                     {"clUnheardOfFAKE", accept_hint}};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].address;
    return real->clGetExtensionFunctionAddressForPlatform(platform, name);
}

EXPORT cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_out)
        *size_out = sizeof version;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                          const cl_icd_dispatch **dispatch)
{
    real = target;
    ours = (cl_icd_dispatch){.clGetDeviceInfo = device_info,
                             .clCreateContext = make_context,
                             .clCreateProgramWithSource = from_source,
                             .clCreateProgramWithIL = from_il,
                             .clEnqueueReadBuffer = read_buffer,
                             .clCreateFromGLBuffer = from_gl_buffer,
                             .clCreateFromGLTexture = from_gl_texture,
                             .clEnqueueAcquireGLObjects = acquire,
                             .clEnqueueReleaseGLObjects = release,
                             .clGetExtensionFunctionAddressForPlatform = function_address};
    size_t known = sizeof ours / sizeof(void *);
    *count_out = count < known ? count : (cl_uint)known;
    *dispatch = &ours;
    return CL_SUCCESS;
}
