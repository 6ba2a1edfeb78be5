/* Bound by fragment operations: blends a stack of full-screen layers that are all but opaque, into
 * a half-float target, where blending is costly on any device. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

#define SIZE 384

static const char layer_shader[] = GLSL_START "uniform vec3 tint;\n"
                                              "in vec2 uv;\n"
                                              "out vec4 colour;\n"
                                              "void main() { colour = vec4(tint * uv.y, 0.99); }\n";

static mesh square;
static GLint tint;
static GLuint target;

static void make_target(void)
{
    GLuint image;
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA16F, SIZE, SIZE);
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
}

static void prepare(const scene_options *options)
{
    (void)options;
    square = shapes_grid(1);
    tint = glGetUniformLocation(shapes_program(placing_shader, layer_shader), "tint");
    make_target();
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_BLEND);
}

static void draw_layers(const scene_options *options, int frame)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform3f(tint, 0.3F, (float)(frame % 20) / 20, 0.8F);
    for (int i = options->fix ? options->load[0] - 1 : 0; i < options->load[0]; i++)
        glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

int main(int argc, char **argv)
{
    const scene layers = {.problem = "Blends layers that the top one all but hides.",
                          .fix = "draw only the top one",
                          .size = SIZE,
                          .loads = {{"layers", 16, 20}},
                          .prepare = prepare,
                          .draw = draw_layers};
    return scene_run(&layers, argc, argv);
}
