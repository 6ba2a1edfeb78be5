/* The worker that runs one launch in many work-group sizes, each time on its recorded inputs. */
#ifndef GT_ANALYZER_OPENCL_STUDY_TUNER_H
#define GT_ANALYZER_OPENCL_STUDY_TUNER_H

#include "analyzer/opencl/study/clip.h"

typedef struct gt_cl_tuner_job {
    const gt_clip *clip; /* of the launch alone */
    int device_index;
} gt_cl_tuner_job;

typedef struct gt_cl_tuner_order {
    uint64_t local[3];
    bool checks_results; /* which it must, the first time that it gives a size */
    double slow_ms;      /* a size that takes longer than this is run only once */
} gt_cl_tuner_order;

/* The first comes unasked, after the set-up, and has the limits. After an error, the worker ends.
 */
typedef struct gt_cl_tuner_answer {
    gt_error error;
    gt_cl_limits limits;
    bool is_refused;
    uint64_t hash; /* of what the launch changed */
    double ms;     /* the least of a few runs */
} gt_cl_tuner_answer;

/* For gt_worker_start. */
void gt_cl_tuner_serve(int socket, const void *job);

#endif
