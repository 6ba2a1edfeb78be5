/* What an OpenCL trace shows to be wasteful on the device that recorded it. */
#ifndef GT_ANALYZER_OPENCL_ADVICE_ADVICE_H
#define GT_ANALYZER_OPENCL_ADVICE_ADVICE_H

#include "analyzer/opencl/capture/log.h"

/* Each appends to the result's advice, once its phases and groups are known. False without memory.
 */
bool gt_cl_advise_on_calls(gt_cl_log *log);
bool gt_cl_advise_on_kernels(gt_opencl_result *result);

static inline bool gt_cl_advise(gt_cl_log *log)
{
    return gt_cl_advise_on_calls(log) && gt_cl_advise_on_kernels(log->result);
}

#endif
