/* Bound by draw calls: a call for each particle, though all of them lie in one buffer. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

static mesh particles;

static void prepare(const scene_options *options)
{
    particles = shapes_specks(options->load[0]);
    /* The cloud is far larger than the view, so few particles cost any pixels. */
    GLuint program = shapes_program(placing_shader, tinting_shader);
    glUniform4f(glGetUniformLocation(program, "place"), -8, -8, 16, 16);
}

static void draw_particles(const scene_options *options, int frame)
{
    (void)frame;
    int step = options->fix ? particles.count : 3;
    for (int first = 0; first < particles.count; first += step)
        glDrawArrays(GL_TRIANGLES, first, step);
}

int main(int argc, char **argv)
{
    const scene dust = {.problem = "Draws each particle with a call of its own.",
                        .fix = "draw them all with one call",
                        .size = 128,
                        .loads = {{"particles", 4000, 2}},
                        .prepare = prepare,
                        .draw = draw_particles};
    return scene_run(&dust, argc, argv);
}
