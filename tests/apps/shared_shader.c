/* Draws four columns a frame with two programs that share their shaders, and prints their names.
 *
 * Columns 0 and 1 are the first program's and 2 and 3 the second's. Column 1 has a texture bound,
 * and column 3 is drawn into a framebuffer and copied. Each column needs its own uniforms. */
#include "examples/support/gles.h"

#include <stdio.h>

#define SIZE 16

static GLuint compile(GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    return shader;
}

static void make_programs(GLuint programs[2])
{
    GLuint vertex = compile(GL_VERTEX_SHADER,
                            "attribute vec2 position; uniform float place[2]; varying float shade;"
                            "void main() { shade = 1.0; gl_Position = vec4("
                            "(position.x + place[0] + place[1]) * 0.5 - 1.0, position.y, 0, 1); }");
    GLuint fragment = compile(GL_FRAGMENT_SHADER,
                              "precision highp float; uniform vec4 color; varying float shade;"
                              "void main() { gl_FragColor = color * shade; }");
    /* A link uses what was compiled, whatever source the shader has by then. */
    glShaderSource(fragment, 1, (const char *[]){"never compiled"}, NULL);
    for (int i = 0; i < 2; i++) {
        programs[i] = glCreateProgram();
        glAttachShader(programs[i], vertex);
        glAttachShader(programs[i], fragment);
        glBindAttribLocation(programs[i], 0, "position");
    }
    glDeleteShader(vertex);
    glDeleteShader(fragment);
    for (int i = 0; i < 2; i++) {
        glLinkProgram(programs[i]);
        glDetachShader(programs[i], vertex);
        glDetachShader(programs[i], fragment);
        glUseProgram(programs[i]);
        glUniform4f(glGetUniformLocation(programs[i], "color"), (float)(1 - i), (float)i, 0, 1);
    }
}

static void draw_column(GLuint program, int column)
{
    GLint first = glGetUniformLocation(program, "place[0]");
    glUniform1fv(first, 2, (const float[]){9, (float)column});
    glUniform1f(first, 0);
    glUniform1i(first, 7); /* the wrong type, which the app finds out at once */
    glGetError();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(void)
{
    static const float corners[] = {0, -1, 1, -1, 0, 1, 1, 1};
    gles_app app = gles_start(3, SIZE, SIZE);
    GLuint programs[2], texture, framebuffer, target;
    make_programs(programs);
    glGenTextures(1, &texture);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glClearColor(0, 0, 1, 1);
    for (int frame = 0; frame < 3; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glUseProgram(programs[0]);
        draw_column(programs[0], 0);
        glBindTexture(GL_TEXTURE_2D, texture);
        draw_column(programs[0], 1);
        glBindTexture(GL_TEXTURE_2D, 0);
        glUseProgram(programs[1]);
        if (frame == 2)
            glDeleteProgram(programs[1]); /* it lives on while it is in use */
        draw_column(programs[1], 2);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_column(programs[1], 3);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(SIZE * 3 / 4, 0, SIZE, SIZE, SIZE * 3 / 4, 0, SIZE, SIZE,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        gles_swap(&app);
    }
    printf("%u %u %u %u\n", programs[0], programs[1], texture, framebuffer);
    gles_stop(&app);
    return 0;
}
