/* Bound by uploads: sends the whole atlas again before each icon, though it never changes. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

#include <stdlib.h>

#define ATLAS_SIZE 512

static mesh square;
static GLint place;
static uint32_t *atlas;

static void prepare(const scene_options *options)
{
    (void)options;
    square = shapes_grid(1);
    place = glGetUniformLocation(shapes_program(placing_shader, texturing_shader), "place");
    shapes_texture(ATLAS_SIZE);
    free(atlas);
    atlas = shapes_pattern(ATLAS_SIZE);
}

static void draw_icons(const scene_options *options, int frame)
{
    for (int i = 0; i < options->load[0]; i++) {
        if (!options->fix)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ATLAS_SIZE, ATLAS_SIZE, GL_RGBA,
                            GL_UNSIGNED_BYTE, atlas);
        shapes_scatter(place, i + frame, 0.15F);
        glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
    }
}

int main(int argc, char **argv)
{
    const scene icons = {.problem = "Uploads an unchanged atlas before each icon.",
                         .fix = "upload it once",
                         .size = 256,
                         .loads = {{"icons", 40, 10}},
                         .prepare = prepare,
                         .draw = draw_icons};
    return scene_run(&icons, argc, argv);
}
