/* Bound by a divergent fragment shader: neighbouring pixels pick different materials, so every
 * group of pixels that runs in lock-step pays for both. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"
#include "examples/support/waves.h"

static const char dithered_shader[] =
    GLSL_START GLSL_WAVES "uniform int patch_bits;\n"
                          "in vec2 uv;\n"
                          "out vec4 colour;\n"
                          "float grass(vec2 at) {\n"
                          "    float blades = 0.0;\n"
                          "    for (int i = 0; i < wave_count; i++) {\n"
                          "        float lean = float(i) / float(wave_count);\n"
                          "        blades += cos(at.x * (40.0 - lean)) *\n"
                          "                  sin(at.y * (3.0 + lean) + time);\n"
                          "    }\n"
                          "    return 0.5 + 0.5 * blades / float(wave_count + 1);\n"
                          "}\n"
                          "void main() {\n"
                          "    ivec2 cell = ivec2(gl_FragCoord.xy) >> patch_bits;\n"
                          "    if (((cell.x + cell.y) & 1) == 0)\n"
                          "        colour = vec4(0.0, 0.3, waves(uv), 1.0);\n"
                          "    else\n"
                          "        colour = vec4(0.1, grass(uv), 0.0, 1.0);\n"
                          "}\n";

static mesh square;
static GLint clock_time;

static void prepare(const scene_options *options)
{
    square = shapes_grid(1);
    GLuint program = shapes_program(placing_shader, dithered_shader);
    clock_time = glGetUniformLocation(program, "time");
    glUniform1i(glGetUniformLocation(program, "wave_count"), options->load[0]);
    glUniform1i(glGetUniformLocation(program, "patch_bits"), options->fix ? 7 : 0);
}

static void draw_marsh(const scene_options *options, int frame)
{
    (void)options;
    glUniform1f(clock_time, 0.1F * (float)frame);
    glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
}

int main(int argc, char **argv)
{
    const scene marsh = {.problem = "Picks water or grass pixel by pixel.",
                         .fix = "pick them in patches of 128 pixels",
                         .size = 256,
                         .loads = {{"steps of each material", 32, 20}},
                         .prepare = prepare,
                         .draw = draw_marsh};
    return scene_run(&marsh, argc, argv);
}
