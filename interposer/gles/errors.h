/* The app's pending GL error, which the shim takes from the driver and keeps for it. */
#ifndef GT_INTERPOSER_GLES_ERRORS_H
#define GT_INTERPOSER_GLES_ERRORS_H

#include "interposer/capture.h"

/* A driver may hold one flag for each kind of error. */
#define GT_MAX_ERROR_FLAGS 8

/* What the shim keeps in gt_context.user. */
typedef struct gt_shim_context {
    uint32_t kept_errors[GT_MAX_ERROR_FLAGS]; /* for the app's next calls of glGetError */
    uint32_t unlogged_error;                  /* for the trace's next GT_TAG_GL_ERROR */
} gt_shim_context;

/* Clears the driver's error, so that the shim may make GL calls of its own, and gives it. In an
 * `after` hook, that includes the call's own error. */
uint32_t gt_keep_gl_error(gt_capture *capture);
/* Drops the errors of those calls. */
void gt_drop_gl_errors(gt_capture *capture);

/* Just before and just after a GLES call. The first decides whether the trace must know if this
 * very call fails, and sets GT_CALL_CHECKED; only then is the second needed. */
void gt_capture_doubt(gt_capture *capture);
void gt_capture_outcome(gt_capture *capture);

#endif
