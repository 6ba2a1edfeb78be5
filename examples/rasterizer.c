/* Bound by the rasterizer: distant rocks, each with dozens of triangles for every pixel. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

static mesh rock;
static GLint place;

static void prepare(const scene_options *options)
{
    rock = shapes_grid(options->fix ? 4 : 128);
    place = glGetUniformLocation(shapes_program(placing_shader, tinting_shader), "place");
}

static void draw_rocks(const scene_options *options, int frame)
{
    for (int i = 0; i < options->load[0]; i++) {
        shapes_scatter(place, i + frame, 0.2F);
        glDrawElements(GL_TRIANGLES, rock.count, GL_UNSIGNED_SHORT, NULL);
    }
}

int main(int argc, char **argv)
{
    const scene rocks = {.problem = "Draws 32,768 triangles for a rock that is 26 pixels wide.",
                         .fix = "use a coarse level of detail",
                         .size = 256,
                         .loads = {{"rocks", 3, 20}},
                         .prepare = prepare,
                         .draw = draw_rocks};
    return scene_run(&rocks, argc, argv);
}
