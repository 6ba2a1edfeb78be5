/* Reads indices that the shadow state does not hold: those that the device wrote, that came through
 * another binding, or that lie in a persistent mapping. */
#include "interposer/gles/indices.h"

#include "interposer/gles/errors.h"

static bool read_by_mapping(gt_capture *capture, uint32_t target, uint64_t offset, uint64_t size,
                            gt_bytes *out)
{
    gt_driver *driver = capture->driver;
    const gt_context *context = capture->context;
    bool is_core = context->version >= 30;
    if (!gt_gles_offers(
            context->version, context->extensions,
            gt_function_origins[is_core ? GT_FN_glMapBufferRange : GT_FN_glMapBufferRangeEXT]))
        return false;
    gt_glMapBufferRange_entry map =
        is_core ? GT_CALL(driver, glMapBufferRange) : GT_CALL(driver, glMapBufferRangeEXT);
    const void *bytes = map(target, (int64_t)offset, (int64_t)size, GL_MAP_READ_BIT);
    if (!bytes)
        return false;
    gt_bytes_append(out, bytes, size);
    (is_core ? GT_CALL(driver, glUnmapBuffer) : GT_CALL(driver, glUnmapBufferOES))(target);
    return true;
}

/* For storage that may not be mapped. Only ES 3.1 and later have any. */
static bool read_by_copying(gt_capture *capture, uint64_t offset, uint64_t size, gt_bytes *out)
{
    gt_driver *driver = capture->driver;
    uint32_t copy = 0;
    GT_CALL(driver, glGenBuffers)(1, &copy);
    GT_CALL(driver, glBindBuffer)(GL_COPY_WRITE_BUFFER, copy);
    GT_CALL(driver, glBufferData)(GL_COPY_WRITE_BUFFER, (int64_t)size, NULL, GL_STREAM_READ);
    GT_CALL(driver, glCopyBufferSubData)
    (GL_ELEMENT_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, (int64_t)offset, 0, (int64_t)size);
    bool is_read = read_by_mapping(capture, GL_COPY_WRITE_BUFFER, 0, size, out);
    GT_CALL(driver, glBindBuffer)
    (GL_COPY_WRITE_BUFFER, capture->context->buffers[GT_BUFFER_COPY_WRITE]);
    GT_CALL(driver, glDeleteBuffers)(1, &copy);
    return is_read;
}

static bool read_element_buffer(gt_capture *capture, uint64_t offset, uint64_t size, gt_bytes *out)
{
    gt_shadow_lock();
    const gt_buffer *tracked = gt_bound_buffer(capture->context, GL_ELEMENT_ARRAY_BUFFER);
    gt_buffer buffer = tracked ? *tracked : (gt_buffer){.size = INT64_MAX};
    bool fits = offset <= buffer.size && size <= buffer.size - offset;
    if (fits && buffer.contents)
        gt_bytes_append(out, buffer.contents + offset, size);
    gt_shadow_unlock();
    if (!fits || buffer.contents)
        return fits;
    gt_keep_gl_error(capture);
    bool is_read = buffer.is_immutable
                       ? read_by_copying(capture, offset, size, out)
                       : !buffer.mapping.address &&
                             read_by_mapping(capture, GL_ELEMENT_ARRAY_BUFFER, offset, size, out);
    gt_drop_gl_errors(capture);
    return is_read;
}

bool gt_fetch_indices(gt_capture *capture, const gt_draw *part, gt_bytes *out)
{
    uint64_t size = gt_draw_index_bytes(part);
    if (!size)
        return true;
    if (capture->context->vertex_array->element_buffer)
        return read_element_buffer(capture, part->index_address, size, out);
    if (gt_readable(capture->thread, part->index_address, size) < size)
        return false;
    gt_bytes_append(out, gt_to_pointer(part->index_address), size);
    return true;
}
