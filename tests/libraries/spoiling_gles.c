/* A libGLESv2 whose invalidation really destroys the contents, as a tiler's does; llvmpipe's keeps
 * them, and would hide a wrong one. The replayer gets all other functions from EGL. */
#include "examples/support/gles.h"

#define GL(type, name) ((PFNGL##type##PROC)eglGetProcAddress("gl" #name))

static GLint query(GLenum name)
{
    GLint value = 0;
    GL(GETINTEGERV, GetIntegerv)(name, &value);
    return value;
}

static void spoil(GLenum attachment)
{
    static const GLfloat junk[] = {0.125F, 1, 0.875F, 0.5F};
    static const GLint stencil = 0x5a;
    if (attachment == GL_DEPTH || attachment == GL_DEPTH_ATTACHMENT)
        GL(CLEARBUFFERFV, ClearBufferfv)(GL_DEPTH, 0, junk);
    else if (attachment == GL_STENCIL || attachment == GL_STENCIL_ATTACHMENT)
        GL(CLEARBUFFERIV, ClearBufferiv)(GL_STENCIL, 0, &stencil);
    else
        GL(CLEARBUFFERFV, ClearBufferfv)
    (GL_COLOR, attachment == GL_COLOR ? 0 : (GLint)(attachment - GL_COLOR_ATTACHMENT0), junk);
}

__attribute__((visibility("default"))) void
glInvalidateFramebuffer(GLenum target, GLsizei numAttachments, const GLenum *attachments)
{
    GLint bound = query(GL_DRAW_FRAMEBUFFER_BINDING), scissors = query(GL_SCISSOR_TEST);
    GLint depth_mask = query(GL_DEPTH_WRITEMASK), stencil_mask = query(GL_STENCIL_WRITEMASK);
    GLboolean colors[4];
    GL(GETBOOLEANV, GetBooleanv)(GL_COLOR_WRITEMASK, colors);
    GLint spoiled = target == GL_READ_FRAMEBUFFER ? query(GL_READ_FRAMEBUFFER_BINDING) : bound;
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_DRAW_FRAMEBUFFER, (GLuint)spoiled);
    /* All but one column: a whole clear of stencil alone also changes depth on softpipe. */
    GLint box[4];
    GL(GETINTEGERV, GetIntegerv)(GL_SCISSOR_BOX, box);
    GL(ENABLE, Enable)(GL_SCISSOR_TEST);
    GL(SCISSOR, Scissor)(1, 0, INT16_MAX, INT16_MAX);
    GL(COLORMASK, ColorMask)(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    GL(DEPTHMASK, DepthMask)(GL_TRUE);
    GL(STENCILMASKSEPARATE, StencilMaskSeparate)(GL_FRONT, ~0U);
    for (GLsizei i = 0; i < numAttachments; i++)
        spoil(attachments[i]);
    GL(STENCILMASKSEPARATE, StencilMaskSeparate)(GL_FRONT, (GLuint)stencil_mask);
    GL(DEPTHMASK, DepthMask)((GLboolean)depth_mask);
    GL(COLORMASK, ColorMask)(colors[0], colors[1], colors[2], colors[3]);
    GL(SCISSOR, Scissor)(box[0], box[1], box[2], box[3]);
    if (!scissors)
        GL(DISABLE, Disable)(GL_SCISSOR_TEST);
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_DRAW_FRAMEBUFFER, (GLuint)bound);
}
