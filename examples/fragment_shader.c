/* Bound by the fragment shader: sums smooth waves for every pixel of the water. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"
#include "examples/support/waves.h"

static const char per_pixel_shader[] = GLSL_START GLSL_WATER;

static const char per_vertex_shader[] =
    GLSL_START GLSL_WAVES "in vec2 position;\n"
                          "out vec2 uv;\n"
                          "void main() {\n"
                          "    uv = vec2(0.0, waves(position));\n"
                          "    gl_Position = vec4(2.0 * position - 1.0, 0.0, 1.0);\n"
                          "}\n";

static mesh water;
static GLint clock_time;

static void prepare(const scene_options *options)
{
    water = shapes_grid(16);
    GLuint program = options->fix ? shapes_program(per_vertex_shader, tinting_shader)
                                  : shapes_program(placing_shader, per_pixel_shader);
    clock_time = glGetUniformLocation(program, "time");
    glUniform1i(glGetUniformLocation(program, "wave_count"), options->load[0]);
}

static void draw_water(const scene_options *options, int frame)
{
    (void)options;
    glUniform1f(clock_time, 0.1F * (float)frame);
    glDrawElements(GL_TRIANGLES, water.count, GL_UNSIGNED_SHORT, NULL);
}

int main(int argc, char **argv)
{
    const scene lake = {.problem = "Sums smooth waves for every pixel.",
                        .fix = "sum them for each vertex, and interpolate",
                        .size = 512,
                        .loads = {{"waves", 16, 20}},
                        .prepare = prepare,
                        .draw = draw_water};
    return scene_run(&lake, argc, argv);
}
