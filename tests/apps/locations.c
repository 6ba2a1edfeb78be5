/* Sets uniforms, attributes and blocks by the numbers that the driver gives, in a program and in a
 * pipeline. The lines marked `//!` add inputs that change no pixel; see other_compiler.c. */
#include "tests/apps/support/show.h"

#include <stdio.h>

static const char vertex_source[] =
    "#version 310 es\n"
    "//! in vec4 extra_input; uniform vec4 a_extra[3]; uniform Extra { vec4 nothing; };\n"
    "in vec2 corner; in float scale; uniform vec2 shifts[3];"
    "layout(std140) uniform Place { vec2 place; };"
    "void main() { gl_Position = vec4(corner * scale + shifts[1] + shifts[2] + place, 0, 1);\n"
    "//! gl_Position.z = extra_input.x + a_extra[2].x + nothing.z;\n"
    "}";
static const char fragment_source[] =
    "#version 310 es\nprecision mediump float;\n"
    "//! uniform float a_spare;\n"
    "struct Light { float red, green; }; uniform Light lights[2]; out vec4 color;"
    "void main() { color = vec4(lights[0].red, lights[1].green, 0, 1);\n"
    "//! color.b = a_spare;\n"
    "}";

static void draw(GLuint vertex, GLuint fragment, GLuint pipeline)
{
    static const float corners[] = {-1, -1, 1, -1, 0, 1};
    GLint shifts = glGetUniformLocation(vertex, "shifts[1]");
    GLint corner = glGetAttribLocation(vertex, "corner");
    GLuint place = glGetUniformBlockIndex(vertex, "Place");
    GLuint extra = glGetUniformBlockIndex(vertex, "Extra");
    printf("numbers: %d %d %u\n", shifts, corner, place);
    glUniformBlockBinding(vertex, place, 2);
    if (extra != GL_INVALID_INDEX) {
        float value[4];
        glUniformBlockBinding(vertex, extra, 2);
        glGetUniformfv(vertex, glGetUniformLocation(vertex, "a_extra[2]"), value);
    }
    if (pipeline)
        glActiveShaderProgram(pipeline, vertex);
    glUniform2fv(shifts, 2, (const float[]){0.25F, 0, 0, pipeline ? 0.25F : -0.25F});
    glUniform4f(glGetUniformLocation(vertex, "a_extra[2]"), 0, 0, 0, 0);
    if (pipeline)
        glActiveShaderProgram(pipeline, fragment);
    glUniform1f(glGetUniformLocation(fragment, "lights[0].red"), 0.5F);
    glProgramUniform1f(fragment, glGetUniformLocation(fragment, "lights[1].green"), 1);
    glVertexAttrib1f(glGetAttribLocation(vertex, "scale"), 0.5F);
    glVertexAttribPointer(corner, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(corner);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableVertexAttribArray(corner);
    show_pixels("drawn", 16, 16);
    show_error("drawn");
}

int main(void)
{
    gles_app app = gles_start(3, 16, 16);
    GLuint block, pipeline;
    glGenBuffers(1, &block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, block);
    glBufferData(GL_UNIFORM_BUFFER, 16, (const float[]){-0.5F, 0.125F, 0, 0}, GL_STATIC_DRAW);

    GLuint program = gles_program(vertex_source, fragment_source);
    glUseProgram(program);
    glDeleteProgram(program); /* it lives on while it is in use */
    draw(program, program, 0);
    gles_swap(&app);

    GLuint vertex = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, (const char *[]){vertex_source});
    GLuint fragment =
        glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, (const char *[]){fragment_source});
    glUseProgram(0);
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    draw(vertex, fragment, pipeline);
    gles_swap(&app);
    gles_stop(&app);
    return 0;
}
