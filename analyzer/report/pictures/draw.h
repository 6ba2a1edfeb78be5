/* The replays behind the pictures. They run in a worker, which ends afterwards, so they free
 * little. Each shows frame `frame` of `source`, and gives NULL with `error` set on failure. */
#ifndef GT_ANALYZER_REPORT_PICTURES_DRAW_H
#define GT_ANALYZER_REPORT_PICTURES_DRAW_H

#include "replay/replayer.h"

#include <jansson.h>

typedef json_t *gt_drawer(gt_replayer *replayer, gt_source *source, uint64_t frame,
                          gt_error *error);

/* A thumbnail, with the `hash` of the whole frame. */
gt_drawer gt_draw_frame;
/* The `levels` of a legend, and a heat map for each of the `targets` with the most fragments. */
gt_drawer gt_draw_overdraw;

#endif
