/* Records what pointer parameters point to, as their description says. */
#include "interposer/capture.h"

#define MAX_LIST_PAIRS 4096

static bool is_offset(const gt_capture *capture, const gt_param *param)
{
    return param->buffer && gt_bound_buffer_name(capture->context, param->buffer);
}

/* The length of a string, looked at a page at a time. Negative if it runs into unreadable memory.
 */
static int64_t string_length(gt_capture *capture, uint64_t address, uint64_t limit)
{
    uint64_t length = 0;
    while (length < limit) {
        uint64_t room = GT_PROBED_PAGE - (address + length) % GT_PROBED_PAGE;
        if (!gt_readable(capture->thread, address + length, 1))
            return -1;
        uint64_t found = strnlen(gt_to_pointer(address + length), GT_MIN(room, limit - length));
        length += found;
        if (found < room)
            break;
    }
    return (int64_t)length;
}

/* Appends a string and its NUL. A negative length means that it ends at a NUL. */
static void append_string(gt_capture *capture, gt_bytes *out, uint64_t address, int64_t length)
{
    int64_t size = string_length(capture, address, (uint64_t)length);
    if (size < 0)
        capture->draft.call.flags |= GT_CALL_SHORT;
    else if (size)
        gt_bytes_append(out, gt_to_pointer(address), (size_t)size);
    gt_bytes_append(out, "", 1);
}

static void append_strings(gt_capture *capture, gt_bytes *out, const gt_param *param,
                           uint64_t address, int64_t count)
{
    const gt_param *partner =
        param->partner < 0 ? NULL : &capture->function->params[param->partner];
    const void *lengths = partner ? gt_to_pointer(capture->args[param->partner]) : NULL;
    uint64_t wanted = (uint64_t)GT_MAX(count, 0) * sizeof(char *);
    uint64_t lengths_size = lengths ? wanted / sizeof(char *) * gt_type_size(partner->type) : 0;
    if ((wanted && gt_readable(capture->thread, address, wanted) < wanted) ||
        gt_readable(capture->thread, gt_from_pointer(lengths), lengths_size) < lengths_size) {
        capture->draft.call.flags |= GT_CALL_SHORT;
        return;
    }
    for (size_t i = 0; i < wanted / sizeof(char *); i++) {
        int64_t length = lengths ? (int64_t)gt_element_get(partner->type, lengths, i) : -1;
        /* GL marks a terminated string by a negative length; OpenCL, whose lengths have no sign, by
         * 0. */
        if (lengths && partner->type == GT_TYPE_U64 && !length)
            length = -1;
        append_string(capture, out, gt_element_get(GT_TYPE_POINTER, gt_to_pointer(address), i),
                      length);
    }
}

static void attach_text(gt_capture *capture, unsigned tag, const gt_param *param, uint64_t address,
                        const gt_sizing *sizing)
{
    gt_bytes *text = &capture->thread->scratch;
    int64_t size = param->size ? param->size(sizing) : -1;
    text->size = 0;
    if (param->form == GT_FORM_STRINGS)
        append_strings(capture, text, param, address, size);
    else
        append_string(capture, text, address, size);
    if (text->failed)
        gt_session_stop("out of memory");
    else
        gt_capture_attach(capture, tag, 0, text->bytes, text->size);
}

static uint64_t list_size(gt_capture *capture, const gt_param *param, uint64_t address)
{
    uint64_t element = gt_type_size(param->type), size = element;
    for (size_t pair = 0; pair < MAX_LIST_PAIRS; pair++, size += 2 * element)
        if (gt_readable(capture->thread, address, size) < size ||
            gt_element_get(param->type, gt_to_pointer(address), 2 * pair) == param->terminator)
            break;
    return size;
}

void gt_capture_inputs(gt_capture *capture)
{
    gt_sizing sizing = gt_sizing_of(capture->context, capture->args);
    for (unsigned i = 0; i < capture->function->param_count; i++) {
        const gt_param *param = &capture->function->params[i];
        uint64_t address = capture->args[i];
        if (param->form == GT_FORM_VALUE || !address || is_offset(capture, param))
            continue;
        if (param->form == GT_FORM_IN)
            gt_capture_attach_memory(capture, i, 0, address, gt_param_bytes(param, &sizing));
        else if (param->form == GT_FORM_LIST)
            gt_capture_attach_memory(capture, i, 0, address, list_size(capture, param, address));
        else if (param->form == GT_FORM_STRING || param->form == GT_FORM_STRINGS)
            attach_text(capture, i, param, address, &sizing);
        else if (param->form == GT_FORM_OUT)
            capture->draft.call.args[i] = 1;
    }
}

/* What follows the text in its buffer is the app's old memory, and stays out of the trace. */
static void attach_output_text(gt_capture *capture, unsigned tag, uint64_t address, uint64_t size)
{
    uint64_t readable = gt_readable(capture->thread, address, GT_MIN(size, GT_MAX_INLINE_SIZE));
    if (readable)
        gt_capture_attach(capture, tag, 0, gt_to_pointer(address),
                          GT_MIN(strnlen(gt_to_pointer(address), readable) + 1, readable));
}

void gt_capture_outputs(gt_capture *capture)
{
    const gt_function *function = capture->function;
    gt_sizing sizing = gt_sizing_of(capture->context, capture->args);
    if (function->result.form == GT_FORM_STRING && capture->result) {
        const char *text = gt_to_pointer(capture->result);
        gt_capture_attach(capture, GT_TAG_RESULT, 0, text, strlen(text) + 1);
    }
    for (unsigned i = 0; function->flags & GT_FUNCTION_OUTPUTS && i < function->param_count; i++) {
        const gt_param *param = &function->params[i];
        uint64_t address = capture->args[i];
        if (param->form != GT_FORM_OUT || !address || is_offset(capture, param) ||
            capture->draft.call.flags & GT_CALL_FAILED ||
            param->flags & (GT_PARAM_SCRATCH | GT_PARAM_HASHED))
            continue;
        uint64_t size = gt_param_bytes(param, &sizing);
        if (param->type == GT_TYPE_CHAR)
            attach_output_text(capture, i, address, size);
        else
            gt_capture_attach(capture, i, 0, gt_to_pointer(address),
                              gt_readable(capture->thread, address, size));
    }
}
