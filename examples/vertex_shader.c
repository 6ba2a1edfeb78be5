/* Bound by the vertex shader: gathers each vertex's light anew in every frame, though neither the
 * hills nor the sky ever move. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

#include <math.h>

#define CELLS 32
#define RAYS 1024
#define TEXT(number) #number
#define GLSL_RAYS(number) "const int rays = " TEXT(number) ";\n"

static const char gathering_shader[] = GLSL_START GLSL_RAYS(
    RAYS) "in vec2 position;\n"
          "uniform vec4 place;\n"
          "out vec2 uv;\n"
          "void main() {\n"
          "    float light = 0.0;\n"
          "    for (int i = 0; i < rays; i++)\n"
          "        light += abs(sin(position.x * float(i)) * cos(position.y + float(i)));\n"
          "    uv = vec2(0.0, 2.0 * light / float(rays));\n"
          "    gl_Position = vec4(place.xy + position * place.zw, 0.0, 1.0);\n"
          "}\n";

static const char baked_shader[] =
    GLSL_START "in vec2 position;\n"
               "layout(location = 1) in float light;\n"
               "uniform vec4 place;\n"
               "out vec2 uv;\n"
               "void main() {\n"
               "    uv = vec2(0.0, light);\n"
               "    gl_Position = vec4(place.xy + position * place.zw, 0.0, 1.0);\n"
               "}\n";

static mesh hill;
static GLint place;

static void bake_light(void)
{
    static float light[CELLS + 1][CELLS + 1];
    for (int y = 0; y <= CELLS; y++)
        for (int x = 0; x <= CELLS; x++) {
            double sum = 0;
            for (int i = 0; i < RAYS; i++)
                sum += fabs(sin((double)x / CELLS * i) * cos((double)y / CELLS + i));
            light[y][x] = (float)(2 * sum / RAYS);
        }
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof light, light, GL_STATIC_DRAW);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(1);
}

static void prepare(const scene_options *options)
{
    hill = shapes_grid(CELLS);
    if (options->fix)
        bake_light();
    GLuint program = shapes_program(options->fix ? baked_shader : gathering_shader, tinting_shader);
    place = glGetUniformLocation(program, "place");
}

static void draw_hills(const scene_options *options, int frame)
{
    for (int i = 0; i < options->load[0]; i++) {
        shapes_scatter(place, i + frame, 0.4F);
        glDrawElements(GL_TRIANGLES, hill.count, GL_UNSIGNED_SHORT, NULL);
    }
}

int main(int argc, char **argv)
{
    const scene hills = {.problem = "Gathers unchanging light for each vertex in every frame.",
                         .fix = "bake the light into an attribute",
                         .size = 256,
                         .loads = {{"hills", 4, 20}},
                         .prepare = prepare,
                         .draw = draw_hills};
    return scene_run(&hills, argc, argv);
}
