/* The views of a result. They compute no figure of their own, so they cannot disagree. */
#ifndef GT_ANALYZER_REPORT_REPORT_H
#define GT_ANALYZER_REPORT_REPORT_H

#include <jansson.h>
#include <stdio.h>

struct gt_result;

/* For a terminal of 80 columns. Uses colour only if `out` is a terminal and NO_COLOR is unset. */
void gt_report_print(FILE *out, const struct gt_result *result);
/* What docs/json.md describes; the caller releases it. NULL without memory. */
json_t *gt_report_json(const struct gt_result *result);

#endif
