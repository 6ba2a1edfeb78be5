/* What the GLES examples share: their command line, their frame loop and their clock. */
#ifndef EXAMPLES_SUPPORT_SCENE_H
#define EXAMPLES_SUPPORT_SCENE_H

#include "examples/support/gles.h"

#include <stdbool.h>

#define SCENE_MAX_LOADS 2

typedef struct scene_options {
    bool fix;
    int load[SCENE_MAX_LOADS]; /* may be 0 while another load is being calibrated */
} scene_options;

typedef struct scene_load {
    const char *meaning;
    int usual;        /* the least that outweighs the rest of the scene */
    double target_ms; /* --calibrate raises the load until a frame takes this long */
} scene_load;

typedef struct scene {
    const char *problem, *fix;
    int size; /* of the square surface */
    scene_load loads[SCENE_MAX_LOADS];
    bool calibrates_fixed; /* the frame time follows the load only with the fix */
    /* Runs once, or once for each step of a calibration. */
    void (*prepare)(const scene_options *options);
    void (*draw)(const scene_options *options, int frame);
} scene;

/* The whole of an example's main(). Prints the mean time of the steady frames. */
int scene_run(const scene *scene, int argc, char **argv);

#endif
