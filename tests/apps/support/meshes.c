/* Draws the square or the mesh, once or many times. */
#include "tests/apps/support/meshes.h"

mesh square, shape;
GLuint program;

void prepare_scene(const planted_scene *scene, int load)
{
    square = shapes_grid(1);
    program = shapes_program(scene->vertex, scene->fragment);
    glUniform1i(glGetUniformLocation(program, "load"), load);
}

void draw_mesh(mesh drawn, int instances)
{
    glBindVertexArray(drawn.vertex_array);
    glDrawElementsInstanced(GL_TRIANGLES, drawn.count, GL_UNSIGNED_SHORT, NULL, instances);
}

void make_mesh(int load)
{
    (void)load;
    shape = shapes_grid(160);
}

void one_square(int load)
{
    (void)load;
    draw_mesh(square, 1);
}

void one_mesh(int load)
{
    (void)load;
    draw_mesh(shape, 1);
}

void many_squares(int load)
{
    draw_mesh(square, load);
}

void many_meshes(int load)
{
    draw_mesh(shape, load);
}
