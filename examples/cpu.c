/* Bound by the app itself: finds the centre of a flock anew for each of its birds. */
#include "examples/support/scene.h"
#include "examples/support/shapes.h"

#include <stdlib.h>

static mesh square;
static GLint place;
static float *birds;

static void prepare(const scene_options *options)
{
    square = shapes_grid(1);
    place = glGetUniformLocation(shapes_program(placing_shader, tinting_shader), "place");
    free(birds);
    birds = shapes_allocate(2 * (size_t)options->load[0], sizeof *birds);
    for (int i = 0; i < options->load[0]; i++)
        birds[i] = (float)(i % 100) / 100;
}

static float sum_of(const float *values, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* Each bird moves toward the centre of the others. */
static void move_flock(int count, bool sums_once)
{
    float *moved = birds + count, total = sum_of(birds, count);
    for (int i = 0; i < count; i++) {
        float others =
            sums_once ? total - birds[i] : sum_of(birds, i) + sum_of(birds + i + 1, count - i - 1);
        moved[i] = 0.99F * birds[i] + 0.01F * others / (float)count;
    }
    for (int i = 0; i < count; i++)
        birds[i] = moved[i];
}

static void draw_flock(const scene_options *options, int frame)
{
    (void)frame;
    move_flock(options->load[0], options->fix);
    glUniform4f(place, birds[0] - 0.5F, -0.5F, 1, 1);
    glDrawElements(GL_TRIANGLES, square.count, GL_UNSIGNED_SHORT, NULL);
}

int main(int argc, char **argv)
{
    const scene flock = {.problem = "Sums over all birds for each bird.",
                         .fix = "sum once a frame",
                         .size = 512,
                         .loads = {{"birds", 3000, 15}},
                         .prepare = prepare,
                         .draw = draw_flock};
    return scene_run(&flock, argc, argv);
}
