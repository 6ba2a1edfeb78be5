/* What the capture's driver offers, and what reaches the app past all calls. */
#include "generated/after_hooks.h"

void gt_capture_extensions(gt_capture *capture)
{
    /* Only a context's first use carries its version. */
    if (!gt_call_data(&capture->draft.call, GT_TAG_VERSION))
        return;
    const char *extensions = GT_CALL(capture->driver, glGetString)(GL_EXTENSIONS);
    if (extensions)
        gt_capture_attach(capture, GT_TAG_EXTENSIONS, 0, extensions, strlen(extensions) + 1);
}

void gt_capture_outside_memory(gt_capture *capture)
{
    if (gt_has_result(capture->function) ? capture->result
                                         : !(capture->draft.call.flags & GT_CALL_FAILED))
        gt_capture_unfaithful(capture, "what another API writes to its memory is not recorded");
}
