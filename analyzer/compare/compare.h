/* How the frame time of one trace differs from another's, and what differs in their calls. */
#ifndef GT_ANALYZER_COMPARE_COMPARE_H
#define GT_ANALYZER_COMPARE_COMPARE_H

#include "analyzer/compare/tally.h"
#include "analyzer/measure/budget.h"
#include "analyzer/result.h"
#include "analyzer/verdict/phases.h"

enum {
    GT_OLD,
    GT_NEW,
    GT_SIDE_COUNT
};

/* Frames of the two traces that stand for the same part of the app's run. */
typedef struct gt_match {
    gt_range frames[GT_SIDE_COUNT];
    gt_range windows[GT_SIDE_COUNT]; /* of one length: those that are replayed */
    size_t period;
    double frame_ms[GT_SIDE_COUNT];
    gt_estimate saving;
} gt_match;

typedef enum gt_gate {
    GT_GATE_NONE,
    GT_GATE_PASSED,
    GT_GATE_UNDECIDED, /* the limit lies within the interval */
    GT_GATE_FAILED,
} gt_gate;

typedef struct gt_comparison {
    const gt_trace *traces[GT_SIDE_COUNT];
    gt_range frames[GT_SIDE_COUNT];
    int device_index;
    gt_budget budget;
    bool has_limit;
    double limit; /* the slowdown that is allowed: 0.05 for 5% */
    /* The rest starts zeroed, and is the result. */
    char device[128];
    gt_match matches[GT_MAX_PHASES];
    size_t match_count;
    gt_tally tallies[GT_SIDE_COUNT];
    double frame_ms[GT_SIDE_COUNT]; /* the mean of all matches, by the old trace's frames */
    gt_estimate saving;             /* likewise; it has no pairs if one of them has none */
    gt_gate gate;
    gt_notes notes;
} gt_comparison;

/* Free the comparison even after a failure. An interruption is none. */
bool gt_compare(gt_comparison *comparison, gt_error *error);
void gt_comparison_free(gt_comparison *comparison);

/* Pairs the phases of two traces, and gives the count of matches; 0 if there is no sensible way. */
size_t gt_match_phases(const gt_phase_plan *old_plans, size_t old_count,
                       const gt_phase_plan *new_plans, size_t new_count,
                       gt_match matches[GT_MAX_PHASES]);
/* Fills in the comparison's `frame_ms`, `saving` and `gate` from its matches. */
void gt_conclude_comparison(gt_comparison *comparison);

#endif
