/* Groups rounds into phases by the commands in them, and picks those to replay. */
#ifndef GT_ANALYZER_OPENCL_CAPTURE_PHASES_H
#define GT_ANALYZER_OPENCL_CAPTURE_PHASES_H

#include "analyzer/opencl/capture/log.h"

/* Equal for rounds with the same commands and waits. 0 for a round with none. */
uint64_t gt_cl_round_signature(const gt_cl_log *log, uint64_t frame);
/* The time that these rounds take: on the host, or on the device if the host ran ahead of it. */
double gt_cl_cost_ms(const gt_cl_round_facts *facts);
/* The rounds of the main phase to replay: typical ones, early, and worth about `wanted_ms`. */
gt_range gt_cl_choose_window(const gt_cl_log *log, double wanted_ms);

#endif
