/* Tells the replay's GL errors from those that the app had too, and says what the device lacks. */
#include "replay/gles/gles.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#define MAX_ERROR_FLAGS 8

/* How an argument must stand to a limit. */
typedef enum bound {
    AT_MOST,
    BELOW,
    MULTIPLE
} bound;

static const struct limit {
    const char *functions; /* an extended glob */
    const char *params[3];
    uint32_t target; /* or 0 for any */
    uint32_t base;   /* of an enum that counts */
    bound bound;
    uint32_t name;
} limits[] = {
    {"glRenderbufferStorage*", {"width", "height"}, 0, 0, AT_MOST, GL_MAX_RENDERBUFFER_SIZE},
    {"gl*Tex@(Image|Storage)3D",
     {"width", "height", "depth"},
     GL_TEXTURE_3D,
     0,
     AT_MOST,
     GL_MAX_3D_TEXTURE_SIZE},
    {"gl*Tex@(Image|Storage)*", {"width", "height"}, 0, 0, AT_MOST, GL_MAX_TEXTURE_SIZE},
    {"gl*Tex@(Image|Storage)3D*", {"depth"}, 0, 0, AT_MOST, GL_MAX_ARRAY_TEXTURE_LAYERS},
    {"gl*Multisample*", {"samples"}, 0, 0, AT_MOST, GL_MAX_SAMPLES},
    {"gl*VertexAttrib*", {"index", "attribindex"}, 0, 0, BELOW, GL_MAX_VERTEX_ATTRIBS},
    {"gl*Vertex*", {"stride"}, 0, 0, AT_MOST, GL_MAX_VERTEX_ATTRIB_STRIDE},
    {"glActiveTexture", {"texture"}, 0, GL_TEXTURE0, BELOW, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS},
    {"glBindImageTexture", {"unit"}, 0, 0, BELOW, GL_MAX_IMAGE_UNITS},
    {"glDrawBuffers", {"n"}, 0, 0, AT_MOST, GL_MAX_DRAW_BUFFERS},
    {"glBindBuffer*", {"index"}, GL_UNIFORM_BUFFER, 0, BELOW, GL_MAX_UNIFORM_BUFFER_BINDINGS},
    {"glBindBuffer*",
     {"offset"},
     GL_UNIFORM_BUFFER,
     0,
     MULTIPLE,
     GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT},
    {"glBindBuffer*",
     {"index"},
     GL_SHADER_STORAGE_BUFFER,
     0,
     BELOW,
     GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
    {"glBindBuffer*",
     {"offset"},
     GL_SHADER_STORAGE_BUFFER,
     0,
     MULTIPLE,
     GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT},
    {"glTexBufferRange", {"offset"}, 0, 0, MULTIPLE, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT},
    {"glPatchParameteri", {"value"}, 0, 0, AT_MOST, GL_MAX_PATCH_VERTICES},
};

static const char *enum_name(uint64_t value)
{
    const char *name = gt_enum_name(GT_API_GLES, GT_API_GLES, (uint32_t)value);
    return name ? name : "an unknown enum";
}

static bool explain_limit(const gt_call *call, const struct limit *limit, gt_bytes *text)
{
    if (fnmatch(limit->functions, gt_functions[gt_canonical(call)].name, FNM_EXTMATCH) != 0 ||
        (limit->target && gt_call_arg(call, "target", 0) != limit->target))
        return false;
    int32_t most = 0;
    GT_GL(glGetIntegerv)(limit->name, &most);
    for (size_t i = 0; most > 0 && i < GT_COUNT(limit->params) && limit->params[i]; i++) {
        int64_t value = (int64_t)(gt_call_arg(call, limit->params[i], limit->base) - limit->base);
        if (limit->bound == MULTIPLE ? value % most == 0 : value <= most - (limit->bound == BELOW))
            continue;
        gt_bytes_print(text, ": its `%s` is %" PRId64 ", and this device's %s is %d",
                       limit->params[i], value, enum_name(limit->name), most);
        return true;
    }
    return false;
}

/* The index of an enum argument that this device does not offer, or -1. */
static int lacking_enum(gt_replayer *replayer, const gt_call *call)
{
    const gt_function *function = gt_function_of(call);
    for (unsigned i = 0; i < function->param_count; i++) {
        const gt_param *param = &function->params[i];
        bool is_enum = param->form == GT_FORM_VALUE && param->type == GT_TYPE_ENUM;
        const char *origins = is_enum ? gt_gles_enum_origins((uint32_t)call->args[i]) : NULL;
        if (origins && !gt_gles_has(replayer, origins))
            return (int)i;
    }
    return -1;
}

/* An app that has errors in every frame must not hide what this device lacks. */
static bool only_capture_offers(gt_replayer *replayer, const gt_call *call)
{
    const gt_context *context = replayer->context;
    int index = lacking_enum(replayer, call);
    return index >= 0 && context->extensions &&
           gt_gles_offers(context->version, context->extensions,
                          gt_gles_enum_origins((uint32_t)call->args[index]));
}

static void explain(gt_replayer *replayer, const gt_call *call, uint32_t error, gt_bytes *text)
{
    uint64_t format = gt_call_arg(call, "internalformat", gt_call_arg(call, "format", 0));
    if (error == GL_INVALID_FRAMEBUFFER_OPERATION) {
        bool reads = gt_role_of(call) == GT_ROLE_READBACK &&
                     replayer->context->read_framebuffer != replayer->context->draw_framebuffer;
        uint32_t status =
            GT_GL(glCheckFramebufferStatus)(reads ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER);
        if (status != GL_FRAMEBUFFER_COMPLETE)
            gt_bytes_print(text, ": this device finds %s", enum_name(status));
        return;
    }
    int index = lacking_enum(replayer, call);
    if (index >= 0) {
        gt_bytes_print(text, ": this device lacks %s, from %s", enum_name(call->args[index]),
                       gt_gles_enum_origins((uint32_t)call->args[index]));
        return;
    }
    for (size_t i = 0; i < GT_COUNT(limits); i++)
        if (explain_limit(call, &limits[i], text))
            return;
    if (format)
        gt_bytes_print(text, ", with the format %s", enum_name(format));
}

void gt_gles_drop_errors(gt_replayer *replayer)
{
    for (int i = 0; i < MAX_ERROR_FLAGS && GT_GL(glGetError)(); i++)
        continue;
    ((gt_replay_context *)replayer->context->user)->may_have_error = false;
}

void gt_gles_check_error(gt_replayer *replayer, const gt_call *call)
{
    gt_replay_context *ours = replayer->context ? replayer->context->user : NULL;
    if (!ours)
        return;
    ours->may_have_error = !replayer->checks.errors && replayer->vetting != GT_VETTED_DOUBTFUL;
    uint32_t error = ours->may_have_error ? GL_NO_ERROR : GT_GL(glGetError)();
    if (!error)
        return;
    replayer->call_failed |= replayer->vetting != GT_VETTED_SURE;
    bool is_surely_new = call->flags & GT_CALL_CHECKED || only_capture_offers(replayer, call);
    ours->later_errors += !is_surely_new && ours->first_error.text[0];
    if (is_surely_new || !ours->first_error.text[0]) {
        gt_finding finding = {.kind = GT_FINDING_NEW_ERROR,
                              .call = call->number,
                              .frame = call->frame,
                              .function = call->function};
        gt_bytes text = {0};
        gt_bytes_print(&text, "%s", enum_name(error));
        explain(replayer, call, error, &text);
        snprintf(finding.text, sizeof finding.text, "%s",
                 text.failed ? "a GL error" : (char *)text.bytes);
        gt_bytes_free(&text);
        if (is_surely_new)
            gt_replay_add_finding(replayer, &finding);
        else
            ours->first_error = finding;
    }
    gt_gles_drop_errors(replayer);
}

/* The capture knows only the first error since its last check, so that is what is compared. */
void gt_gles_settle_errors(gt_replayer *replayer, const gt_data *captured)
{
    gt_replay_context *ours = replayer->context->user;
    if (ours->first_error.text[0] && !captured->detail) {
        gt_replay_add_finding(replayer, &ours->first_error);
        replayer->summary.counts[GT_FINDING_NEW_ERROR] += ours->later_errors;
    } else {
        replayer->summary.unsure_errors += ours->later_errors;
    }
    ours->first_error.text[0] = '\0';
    ours->later_errors = 0;
}
