/* The sweep of one launch: a search through its sizes, then a run-off among the fastest. */
#ifndef GT_ANALYZER_OPENCL_STUDY_SWEEP_H
#define GT_ANALYZER_OPENCL_STUDY_SWEEP_H

#include "analyzer/measure/budget.h"
#include "analyzer/opencl/study/tuner.h"

/* Fills in all but the sweep's group and call. False only without memory. */
bool gt_cl_sweep_launch(gt_cl_sweep *sweep, const gt_cl_tuner_job *job, const gt_budget *budget,
                        double until);

#endif
