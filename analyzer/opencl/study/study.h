/* The measuring of the main OpenCL phase, and the steps that it takes. */
#ifndef GT_ANALYZER_OPENCL_STUDY_STUDY_H
#define GT_ANALYZER_OPENCL_STUDY_STUDY_H

#include "analyzer/analyze.h"
#include "analyzer/measure/bench.h"
#include "analyzer/opencl/decide.h"
#include "analyzer/opencl/study/clip.h"

typedef struct gt_cl_study {
    gt_analysis *analysis;
    gt_cl_log *log;
    gt_opencl_result *result;
    /* The rest starts zeroed. */
    gt_cl_clip clip;
    gt_bench *bench; /* NULL if there is no time to replay a round */
    gt_sameness proofs[GT_MAX_VARIANTS];
} gt_cl_study;

/* Adds what it measures to the result and to `evidence`. False if the trace cannot be replayed. */
bool gt_cl_study_run(gt_cl_study *study, gt_cl_evidence *evidence, gt_error *error);
/* The time that a worker's set-up may spend in commands. */
double gt_cl_setup_seconds(const gt_cl_study *study);

/* experiments.c */
/* Settles the questions of the verdict; with `all`, those of every experiment too. */
void gt_cl_settle(gt_cl_study *study, bool all, double until);
void gt_cl_gather_evidence(gt_cl_study *study, gt_cl_evidence *evidence);
/* Whether the variant's results in the clip are the baseline's. */
gt_sameness gt_cl_sameness(const gt_cl_study *study, gt_variant_id id);
/* The variant that gives all launches of the kernel the size on offer. */
gt_variant_id gt_cl_tuned_variant(gt_cl_study *study, const gt_cl_sweep *sweep);
bool gt_cl_collect_experiments(gt_cl_study *study, const gt_cl_evidence *evidence);

/* checks.c, each in workers of its own. */
/* Finds the device, and if it is not the capture's, how long each kernel takes there. */
bool gt_cl_probe(gt_cl_study *study, gt_error *error);
/* Compares the reads of the whole trace under each free fix, and measures fast-math's error. */
void gt_cl_check_results(gt_cl_study *study, double until);

/* heaviest.c */
bool gt_cl_sweep_kernels(gt_cl_study *study, double until);

/* notes.c */
void gt_cl_note_conditions(gt_cl_study *study);

#endif
