/* Uses what ES 3.0 to 3.2 and the extensions add: each kind of object and each shader stage. */
#include "tests/apps/support/guard.h"
#include "tests/apps/support/show.h"

#include <stdio.h>

#define SIDE 8
#define GLSL "#version 320 es\nprecision highp float;\n"
#define PLACING GLSL "in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }"
#define SHADING(declarations, value)                                                               \
    GLSL declarations "out vec4 color; void main() { color = " value "; }"
/* The two agree only on a driver with that extension. */
#define TWICE_DEFINED                                                                              \
    "#ifdef GL_EXT_shader_framebuffer_fetch\n#define ONE 1.0\n#else\n"                             \
    "#define ONE 1\n#endif\n#define ONE 1.0\n"

static const float corners[] = {-1, -1, 1, -0.5F, 0, 1};
static gles_app app;
static GLuint white;

static GLuint bind_buffer(GLenum target, const void *bytes, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static GLuint bind_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void draw_frame(const char *label)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
    show_frame(&app, label);
}

static void use_all_stages(void)
{
    static const struct {
        GLenum type;
        GLbitfield bit;
        const char *source;
    } stages[] = {
        {GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT, PLACING},
        {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT,
         GLSL
         "layout(vertices = 3) out; void main() {"
         "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"
         "gl_TessLevelInner[0] = 2.0; for (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = 2.0; }"},
        {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT,
         GLSL "layout(triangles) in; void main() { gl_Position = mat3x4(gl_in[0].gl_Position,"
              "gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }"},
        {GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT,
         GLSL "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {"
              "for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position.yxzw; "
              "EmitVertex(); } }"},
        {GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT, SHADING("uniform vec4 tint;", "tint")}};
    GLuint pipeline, program = 0;
    glGenProgramPipelines(1, &pipeline);
    glUseProgram(0);
    glBindProgramPipeline(pipeline);
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        program = glCreateShaderProgramv(stages[i].type, 1, &stages[i].source);
        glUseProgramStages(pipeline, stages[i].bit, program);
    }
    glProgramUniform4fv(program, glGetUniformLocation(program, "tint"), 1,
                        GUARDED(float, 0, 1, 0, 1));
    glPatchParameteri(GL_PATCH_VERTICES, 3);
    glDrawArrays(GL_PATCHES, 0, 3);
    glDeleteProgramPipelines(1, &pipeline);
    show_frame(&app, "five stages");
}

static void feed_back(void)
{
    const char *names[] = {guarded_copy("moved", sizeof "moved")};
    GLuint program = gles_program(GLSL "in vec2 position; out vec2 moved;"
                                       "void main() { moved = position.yx * 0.8; }",
                                  SHADING("", "vec4(1)"));
    GLuint feedback, query, written = 0;
    glTransformFeedbackVaryings(program, 1, guarded_copy(names, sizeof names), GL_SEPARATE_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);
    glGenTransformFeedbacks(1, &feedback);
    glGenQueries(1, &query);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    GLuint buffer = bind_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, NULL, sizeof corners);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glDisable(GL_RASTERIZER_DISCARD);
    glDeleteTransformFeedbacks(1, &feedback);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    printf("primitives: %u\n", written);

    glUseProgram(white);
    glBindVertexBuffer(0, buffer, 0, 2 * sizeof(float));
    bind_buffer(GL_DRAW_INDIRECT_BUFFER, (const GLuint[]){0, 3, 1, 0, 0}, 5 * sizeof(GLuint));
    glDrawArraysIndirect(GL_TRIANGLES, (const void *)sizeof(GLuint));
    show_frame(&app, "fed back, and drawn indirectly");
}

static void compute_and_copy(void)
{
    const char *source =
        GLSL "layout(local_size_x = 4) in; layout(rgba8) writeonly uniform highp image2D image;"
             "void main() { imageStore(image, ivec2(gl_GlobalInvocationID),"
             "vec4(gl_GlobalInvocationID, 4) / 4.0); }";
    GLuint made = bind_texture(GL_TEXTURE_2D), sampler;
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glBindImageTexture(0, made, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, (const GLuint[]){1, 4, 1}, 3 * sizeof(GLuint));
    glDispatchComputeIndirect(0);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    GLuint copy = bind_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    glCopyImageSubData(made, GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0, 4, 4, 1);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, GUARDED(float, 0, 0, 1, 1));
    glBindSampler(0, sampler);
    glUseProgram(gles_program(
        PLACING, SHADING("uniform sampler2D image;", "texture(image, gl_FragCoord.xy / 5.0)")));
    draw_frame("computed, copied and sampled");

    if (has_extension("GL_EXT_clear_texture")) {
        EXTENSION(PFNGLCLEARTEXSUBIMAGEEXTPROC, glClearTexSubImageEXT);
        glClearTexSubImageEXT(copy, 0, 0, 0, 0, 3, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                              GUARDED(GLubyte, 9, 200, 90, 255));
        draw_frame("a cleared texture");
    }
    if (has_extension("GL_OES_texture_view")) {
        EXTENSION(PFNGLTEXTUREVIEWOESPROC, glTextureViewOES);
        GLuint view;
        glGenTextures(1, &view);
        glTextureViewOES(view, GL_TEXTURE_2D, made, GL_SRGB8_ALPHA8, 0, 1, 0, 1);
        glBindTexture(GL_TEXTURE_2D, view);
        draw_frame("a view");
    }
    /* A block of one colour, after an error of the app's own. */
    glEnable(GL_NONE);
    bind_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_ASTC_4x4, 4, 4, 0, 16,
                           GUARDED(GLushort, 0xfdfc, 0xffff, 0xffff, 0xffff, 0x8000, 0, 0, 0xffff));
    draw_frame("ASTC");
}

static void resolve_samples(void)
{
    GLuint framebuffer, texture = bind_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, SIDE, SIDE, GL_TRUE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(white);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, GUARDED(GLenum, GL_COLOR_ATTACHMENT0));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (has_extension("GL_EXT_discard_framebuffer")) {
        EXTENSION(PFNGLDISCARDFRAMEBUFFEREXTPROC, glDiscardFramebufferEXT);
        glDiscardFramebufferEXT(GL_FRAMEBUFFER, 2, GUARDED(GLenum, GL_DEPTH_EXT, GL_STENCIL_EXT));
    }
    show_frame(&app, "resolved");
}

static void wait_for_fences(void)
{
    GLint status = GL_UNSIGNALED;
    glDrawArrays(GL_TRIANGLES, 0, 3);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    for (glFlush(); status != GL_SIGNALED;)
        glGetSynciv(fence, GL_SYNC_STATUS, 1, NULL, &status);
    printf("GL fence: %#x\n", glClientWaitSync(fence, 0, 0));
    glDeleteSync(fence);
    EGLSync sync = eglCreateSync(app.display, EGL_SYNC_FENCE, NULL);
    eglWaitSync(app.display, sync, 0);
    printf("EGL fence: %#x\n",
           eglClientWaitSync(app.display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT, EGL_FOREVER));
    eglDestroySync(app.display, sync);
    show_frame(&app, "fenced");
}

int main(void)
{
    GLuint array;
    app = gles_start(3, SIDE, SIDE);
    white = gles_program(PLACING, has_extension("GL_EXT_shader_framebuffer_fetch")
                                      ? SHADING(TWICE_DEFINED, "vec4(ONE)")
                                      : SHADING("", "vec4(1)"));
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindVertexBuffer(0, bind_buffer(GL_ARRAY_BUFFER, corners, sizeof corners), 0,
                       2 * sizeof(float));
    glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexAttribArray(0);
    glClear(GL_COLOR_BUFFER_BIT);
    use_all_stages();
    feed_back();
    compute_and_copy();
    resolve_samples();
    wait_for_fences();
    gles_stop(&app);
    return 0;
}
