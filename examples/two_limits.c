/* Bound by the fragment shader, with uploads hidden behind it: the CPU sends a model again and
 * again while the device is still shading the water. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"
#include "examples/support/waves.h"

#define MODEL_BYTES (1 << 20)

static mesh square;
static GLint clock_time;
static unsigned char model[MODEL_BYTES];

static void prepare(const scene_options *options)
{
    square = shapes_grid(1);
    bool is_cheap = options->fix || !options->load[0];
    GLuint program =
        shapes_program(placing_shader, is_cheap ? tinting_shader : GLSL_START GLSL_WATER);
    clock_time = glGetUniformLocation(program, "time");
    glUniform1i(glGetUniformLocation(program, "wave_count"), options->load[0]);
    GLuint buffer;
    for (size_t i = 0; i < sizeof model; i++)
        model[i] = (unsigned char)(i / 251);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof model, model, GL_DYNAMIC_DRAW);
}

static void draw_harbour(const scene_options *options, int frame)
{
    for (int i = 0; i < options->load[1]; i++)
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof model, model);
    glUniform1f(clock_time, 0.1F * (float)frame);
    glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
}

int main(int argc, char **argv)
{
    const scene harbour = {.problem = "Shades costly water, and meanwhile repeats an upload.",
                           .fix = "use a gradient for the water, which leaves the uploads",
                           .size = 512,
                           .loads = {{"waves", 16, 20}, {"uploads", 40, 10}},
                           .prepare = prepare,
                           .draw = draw_harbour};
    return scene_run(&harbour, argc, argv);
}
