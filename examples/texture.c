/* Bound by texture fetches: a large texture with no mipmaps, seen from so far that neighbouring
 * pixels share no cache line. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

static const char ground_shader[] =
    GLSL_START "uniform sampler2D ground;\n"
               "uniform int layer_count;\n"
               "uniform float scroll;\n"
               "in vec2 uv;\n"
               "out vec4 colour;\n"
               "void main() {\n"
               "    vec2 at = mat2(2.3, 7.1, -7.1, 2.3) * uv + scroll;\n"
               "    vec4 sum = vec4(0.0);\n"
               "    for (int i = 0; i < layer_count; i++)\n"
               "        sum += texture(ground, at + float(i) * vec2(0.377, 0.119));\n"
               "    colour = sum / float(layer_count);\n"
               "}\n";

static mesh square;
static GLint scroll;

static void prepare(const scene_options *options)
{
    square = shapes_grid(1);
    GLuint program = shapes_program(placing_shader, ground_shader);
    scroll = glGetUniformLocation(program, "scroll");
    glUniform1i(glGetUniformLocation(program, "layer_count"), options->load[0]);
    shapes_texture(4096);
    if (options->fix) {
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
}

static void draw_ground(const scene_options *options, int frame)
{
    (void)options;
    glUniform1f(scroll, 0.01F * (float)frame);
    glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
}

int main(int argc, char **argv)
{
    const scene ground = {.problem = "Minifies a large texture that has no mipmaps.",
                          .fix = "give it mipmaps",
                          .size = 256,
                          .loads = {{"fetches for each pixel", 12, 20}},
                          .prepare = prepare,
                          .draw = draw_ground};
    return scene_run(&ground, argc, argv);
}
