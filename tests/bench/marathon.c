/* Makes a long and large trace: each frame uploads 110 KiB of noise, as a video would, and makes
 * 300 calls to draw it in tiles. Usage: marathon FRAMES */
#include "examples/support/gles.h"

#include <stdint.h>
#include <stdlib.h>

#define SIDE 168
#define TILES 10 /* across, and up */

static void upload_noise(void)
{
    static uint64_t texels[SIDE * SIDE / 2], random = 1;
    for (size_t i = 0; i < sizeof texels / sizeof *texels; i++) {
        random ^= random << 13;
        random ^= random >> 7;
        texels[i] = random ^= random << 17;
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

int main(int argc, char **argv)
{
    static const float corners[] = {0, 0, 0.2F, 0, 0, 0.2F, 0.2F, 0.2F};
    long frame_count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    gles_app app = gles_start(2, 64, 64);
    GLuint program = gles_program(
        "attribute vec2 position; uniform vec2 place; varying vec2 at;"
        "void main() { at = position + place; gl_Position = vec4(at, 0, 1); }",
        "precision mediump float; uniform sampler2D image; uniform float light; varying vec2 at;"
        "void main() { gl_FragColor = light * texture2D(image, at); }");
    GLint place = glGetUniformLocation(program, "place");
    GLint light = glGetUniformLocation(program, "light");
    glUseProgram(program);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    for (long frame = 0; frame < frame_count; frame++) {
        upload_noise();
        glClear(GL_COLOR_BUFFER_BIT);
        for (int row = 0; row < TILES; row++)
            for (int column = 0; column < TILES; column++) {
                glUniform2f(place, (float)column * 0.2F - 1, (float)row * 0.2F - 1);
                glUniform1f(light, (float)((frame + row + column) % 50) / 50);
                glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
            }
        gles_swap(&app);
    }
    gles_stop(&app);
    return 0;
}
