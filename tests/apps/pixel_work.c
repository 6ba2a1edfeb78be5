/* Draws a texture of four flat quarters into a target, then that target into the window, for three
 * frames. Usage: pixel_work [WORD...], where each word below in has() changes one thing.
 * Texture 1 is the quarters and 2 the target; framebuffer 1 is drawn to. */
#include "examples/support/gles.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 32
#define FRAME_COUNT 3

static char **words;

static bool has(const char *word)
{
    for (char **each = words; *each; each++)
        if (strcmp(*each, word) == 0)
            return true;
    return false;
}

/* Like an engine's, the vertex shader holds code of the other stage that it never runs. */
static GLuint make_program(const char *position_factor, const char *color)
{
    char vertex[512], fragment[512];
    snprintf(vertex, sizeof vertex,
             "#version 300 es\nin vec2 position; out vec2 place; uniform sampler2D image;"
             "vec4 unused() { return texelFetch(image, ivec2(0), 0); }"
             "void main() { place = position * 0.5 + 0.5; gl_PointSize = 16.0;"
             "gl_Position = vec4(position, 0.5, 1) * %s; }",
             position_factor);
    snprintf(fragment, sizeof fragment,
             "#version 300 es\nprecision highp float; in vec2 place; out vec4 color;"
             "uniform sampler2D image; void main() { color = %s; }",
             color);
    return gles_program(vertex, fragment);
}

static void upload_quarters(void)
{
    static GLuint texels[SIDE][SIDE];
    static const GLuint colors[2][2] = {{0x800000ff, 0x8000ff00}, {0x80ff0000, 0x8000ffff}};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            texels[y][x] = colors[y * 2 / SIDE][x * 2 / SIDE];
    /* In two halves, as into an atlas. */
    for (int y = 0; y < SIDE; y += SIDE / 2)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, SIDE, SIDE / 2, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels[y]);
}

static void make_objects(void)
{
    GLuint names[2];
    GLsizei samples = has("msaa") || has("msaa-texture") ? 4 : 0;
    glGenTextures(2, names);
    for (GLuint name = 1; name <= 2; name++) {
        glBindTexture(GL_TEXTURE_2D, name);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        if (name == 1 || has("filled"))
            upload_quarters();
    }
    glGenFramebuffers(2, names);
    glGenRenderbuffers(2, names);
    for (GLuint name = 2; name >= 1; name--) {
        glBindFramebuffer(GL_FRAMEBUFFER, name);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 2, 0);
    }
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, 1);
    if (has("msaa")) {
        glBindRenderbuffer(GL_RENDERBUFFER, 2);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, SIDE, SIDE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 2);
    } else if (samples) {
        glGenTextures(1, names);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, names[0]);
        glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, SIDE, SIDE,
                                  GL_TRUE);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, names[0], 0);
    }
}

static void draw_target(GLuint program, bool is_first)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glClear(GL_COLOR_BUFFER_BIT | (is_first || !has("kept") ? GL_DEPTH_BUFFER_BIT : 0));
    glUseProgram(program);
    glBindTexture(GL_TEXTURE_2D, has("unnamed") ? 0 : 1);
    if (has("unnamed") && is_first) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    upload_quarters();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (!has("msaa") && !has("msaa-texture"))
        return;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 2);
    glBlitFramebuffer(0, 0, SIDE, SIDE, 0, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void read_back(void)
{
    GLuint pixel;
    if (has("read"))
        glReadPixels(SIDE - 1, SIDE - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    if (has("read") || has("feed")) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 1);
        glBufferData(GL_PIXEL_PACK_BUFFER, sizeof pixel, NULL, GL_STREAM_READ);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, sizeof pixel, GL_MAP_READ_BIT);
        glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (has("feed"))
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, 1);
    if (has("read"))
        glFinish();
}

int main(int argc, char **argv)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3, 0, 0};
    words = argv + (argc > 0);
    gles_app app = gles_start(3, SIDE, SIDE);
    const char *sample = "texture(image, place)";
    GLuint first = make_program(has("heights") ? "texture(image, place).a" : "1.0", sample);
    GLuint second =
        make_program("1.0", has("fetch") ? "texelFetch(image, ivec2(gl_FragCoord.xy), 0)" : sample);
    make_objects();
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (has("indexed"))
            glEnablei(GL_BLEND, 0);
        else
            glEnable(GL_BLEND);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        draw_target(first, frame == 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glUseProgram(second);
        glBindTexture(GL_TEXTURE_2D, 2);
        if (has("point"))
            glDrawArrays(GL_POINTS, 3, 1);
        else
            glDrawArrays(GL_TRIANGLES, 0, 3);
        read_back();
        eglSwapBuffers(app.display, app.surface);
    }
    GLenum error = glGetError();
    gles_stop(&app);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
