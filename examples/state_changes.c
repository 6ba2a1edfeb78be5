/* Bound by state changes: each sprite sets up all its state, and puts the defaults back after. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

#define TEXTURE_COUNT 4

static const char sprite_shader[] =
    GLSL_START "uniform sampler2D layers[4];\n"
               "in vec2 uv;\n"
               "out vec4 colour;\n"
               "void main() {\n"
               "    colour = 0.25 * (texture(layers[0], uv) + texture(layers[1], uv) +\n"
               "                     texture(layers[2], uv) + texture(layers[3], uv));\n"
               "}\n";

static mesh sprites;
static GLuint program, textures[TEXTURE_COUNT];

static void prepare(const scene_options *options)
{
    static const GLint units[TEXTURE_COUNT] = {0, 1, 2, 3};
    sprites = shapes_specks(options->load[0]);
    program = shapes_program(placing_shader, sprite_shader);
    glUniform1iv(glGetUniformLocation(program, "layers"), TEXTURE_COUNT, units);
    for (int i = 0; i < TEXTURE_COUNT; i++)
        textures[i] = shapes_texture(8);
}

static void use_material(bool is_on)
{
    glUseProgram(is_on ? program : 0);
    glBindVertexArray(is_on ? sprites.vertex_array : 0);
    (is_on ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(is_on ? GL_SRC_ALPHA : GL_ONE, is_on ? GL_ONE_MINUS_SRC_ALPHA : GL_ZERO);
    for (int i = 0; i < TEXTURE_COUNT; i++) {
        glActiveTexture(GL_TEXTURE0 + i);
        glBindTexture(GL_TEXTURE_2D, is_on ? textures[i] : 0);
    }
}

static void draw_sprites(const scene_options *options, int frame)
{
    (void)frame;
    for (int first = 0; first < sprites.count; first += 3) {
        if (!options->fix || !first)
            use_material(true);
        glDrawArrays(GL_TRIANGLES, first, 3);
        if (!options->fix)
            use_material(false);
    }
}

int main(int argc, char **argv)
{
    const scene swarm = {.problem = "Sets and resets the same state around every sprite.",
                         .fix = "set it once a frame",
                         .size = 256,
                         .loads = {{"sprites", 600, 3}},
                         .prepare = prepare,
                         .draw = draw_sprites};
    return scene_run(&swarm, argc, argv);
}
