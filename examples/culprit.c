/* Bound by one fragment shader among twenty: that of the fountain. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"
#include "examples/support/waves.h"

#include <stdio.h>

#define PROGRAM_COUNT 20
#define COLUMNS 5
#define ROWS 4
#define FOUNTAIN 12
#define FOUNTAIN_COST 100 /* times that of a wall */

static mesh square;
static GLuint programs[PROGRAM_COUNT];

static GLuint make_program(int index, int wave_count)
{
    char source[1024];
    snprintf(source, sizeof source,
             GLSL_START GLSL_WAVES
             "in vec2 uv;\n"
             "out vec4 colour;\n"
             "void main() { colour = vec4(waves(uv) * vec3(%.2f, 0.6, %.2f), 1.0); }\n",
             (double)index / PROGRAM_COUNT, 1 - (double)index / PROGRAM_COUNT);
    GLuint program = shapes_program(placing_shader, source);
    int column = index % COLUMNS, row = index / COLUMNS;
    glUniform4f(glGetUniformLocation(program, "place"), 2.0F * (float)column / COLUMNS - 1,
                2.0F * (float)row / ROWS - 1, 2.0F / COLUMNS, 2.0F / ROWS);
    glUniform1i(glGetUniformLocation(program, "wave_count"), wave_count);
    return program;
}

static void prepare(const scene_options *options)
{
    square = shapes_grid(1);
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        bool is_costly = i == FOUNTAIN && !options->fix;
        programs[i] = make_program(i, options->load[0] / (is_costly ? 1 : FOUNTAIN_COST) + 1);
    }
    PFNGLOBJECTLABELKHRPROC label = (PFNGLOBJECTLABELKHRPROC)eglGetProcAddress("glObjectLabelKHR");
    if (label)
        label(GL_PROGRAM, programs[FOUNTAIN], -1, "fountain");
}

static void draw_walls(void)
{
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        if (i == FOUNTAIN)
            continue;
        glUseProgram(programs[i]);
        glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
    }
}

static void draw_fountain(void)
{
    glUseProgram(programs[FOUNTAIN]);
    glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
}

static void draw_courtyard(const scene_options *options, int frame)
{
    (void)options, (void)frame;
    draw_walls();
    draw_fountain();
}

int main(int argc, char **argv)
{
    const scene courtyard = {.problem = "One of twenty programs costs 100 times the others.",
                             .fix = "make it as cheap as they are",
                             .size = 320,
                             .loads = {{"waves of the fountain", 400, 20}},
                             .prepare = prepare,
                             .draw = draw_courtyard};
    return scene_run(&courtyard, argc, argv);
}
