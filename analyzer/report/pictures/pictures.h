/* What the HTML report shows besides figures: frames, overdraw and shader sources. Whatever cannot
 * be had is left out, or holds an `error`, so that it never costs the report. */
#ifndef GT_ANALYZER_REPORT_PICTURES_PICTURES_H
#define GT_ANALYZER_REPORT_PICTURES_PICTURES_H

#include "analyzer/analyze.h"

#include <jansson.h>

/* The main phase's last replayed frame, as it is and under each experiment, and its overdraw. Each
 * is drawn by a worker process. Null if no phase was measured. */
json_t *gt_pictures_json(const gt_result *result, const gt_analysis *analysis);
/* The shaders of the main phase's culprits, by the number of the call in their place. */
json_t *gt_culprit_sources_json(const gt_result *result);

#endif
