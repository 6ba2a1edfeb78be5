/* Draws a moving triangle from a client array. Usage: triangle [FRAMES] */
#include "examples/support/gles.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static const float corners[] = {-0.5F, -0.5F, 0.5F, -0.5F, 0, 0.5F};
    long frame_count = argc > 1 ? strtol(argv[1], NULL, 10) : 5;
    gles_app app = gles_start(2, 64, 48);
    GLuint program =
        gles_program("attribute vec2 position; uniform float shift;"
                     "void main() { gl_Position = vec4(position + shift, 0, 1); }",
                     "precision mediump float; void main() { gl_FragColor = vec4(1, 0.5, 0, 1); }");
    glUseProgram(program);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glClearColor(0, 0, 1, 1);
    for (long frame = 0; frame < frame_count; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glUniform1f(glGetUniformLocation(program, "shift"), (float)(frame % 10) * 0.05F);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        gles_swap(&app);
    }
    printf("error %#x\n", glGetError());
    gles_stop(&app);
    return 0;
}
