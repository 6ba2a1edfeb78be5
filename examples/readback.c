/* Bound by readback: finds the object under the cursor by reading the screen after each draw. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

#define SIZE 512

static mesh square;
static GLint place;
static uint32_t screen[SIZE * SIZE];

static void prepare(const scene_options *options)
{
    square = shapes_grid(1);
    place = glGetUniformLocation(shapes_program(placing_shader, tinting_shader), "place");
    if (options->fix) {
        GLuint answer;
        glGenBuffers(1, &answer);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, answer);
        glBufferData(GL_PIXEL_PACK_BUFFER, sizeof screen[0], NULL, GL_STREAM_READ);
    }
}

static void draw_objects(const scene_options *options, int frame)
{
    for (int i = 0; i < options->load[0]; i++) {
        shapes_scatter(place, i + frame, 0.1F);
        glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
        if (!options->fix)
            glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, screen);
    }
    if (options->fix)
        glReadPixels(SIZE / 2, SIZE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

int main(int argc, char **argv)
{
    const scene picking = {.problem = "Reads the whole screen back after each object.",
                           .fix = "read one pixel a frame, into a buffer",
                           .size = SIZE,
                           .loads = {{"objects", 16, 12}},
                           .prepare = prepare,
                           .draw = draw_objects};
    return scene_run(&picking, argc, argv);
}
