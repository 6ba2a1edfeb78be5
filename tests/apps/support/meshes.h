/* A square and a mesh, and the steps of the planted scenes that only draw those. */
#ifndef TESTS_APPS_SUPPORT_MESHES_H
#define TESTS_APPS_SUPPORT_MESHES_H

#include "tests/apps/support/planting.h"

#include "examples/support/shapes.h"

extern mesh square, shape;
extern GLuint program;

/* Makes `square` and the scene's `program`, and sets its uniform `load`. */
void prepare_scene(const planted_scene *scene, int load);
void draw_mesh(mesh drawn, int instances);
/* Makes `shape` a dense grid. */
void make_mesh(int load);
void one_square(int load);
void one_mesh(int load);
/* These draw `load` instances. */
void many_squares(int load);
void many_meshes(int load);

#endif
