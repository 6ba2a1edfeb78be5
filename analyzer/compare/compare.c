/* Times each pair of matched phases on a bench, with the old trace as its baseline. */
#include "analyzer/compare/compare.h"

#include "analyzer/measure/crew.h"
#include "analyzer/phrase.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FINEST_PRECISION 0.01
#define COARSEST_PRECISION 0.04
/* The interval must be this much narrower than its distance from the limit. */
#define LIMIT_CLEARANCE 4
#define PAIRS_ONCE_DECIDED 10
/* Only two traces take turns here, so bursts can cover more of each than an analysis does. */
#define WANTED_BURSTS 600
#define WANTED_BURST_MS 8.0
#define CHEAP_START_PART 0.02 /* of the budget */

typedef struct trial {
    gt_comparison *comparison;
    gt_match *match;
    gt_clip clips[GT_SIDE_COUNT];
    gt_bench *bench;
    gt_question questions[2]; /* the new trace, and the control */
    double until;
} trial;

static void review(gt_inquiry *inquiry)
{
    trial *trial = inquiry->user;
    const gt_comparison *comparison = trial->comparison;
    gt_estimate saving = gt_bench_saving(trial->bench, GT_BASELINE, trial->questions[0].to);
    double distance = fabs(saving.gain + (comparison->has_limit ? comparison->limit : 0));
    double precision = fmin(distance / LIMIT_CLEARANCE, COARSEST_PRECISION * (1 - saving.gain));
    trial->questions[0].precision = fmax(precision, FINEST_PRECISION);
    bool is_decided = comparison->has_limit && saving.pairs &&
                      LIMIT_CLEARANCE * gt_margin(&saving) < distance &&
                      (saving.is_effect || -saving.gain < comparison->limit);
    trial->bench->most_pairs = is_decided ? PAIRS_ONCE_DECIDED : GT_MOST_USEFUL_PAIRS;
    /* The control runs for as long as the comparison does. */
    trial->questions[1].precision = gt_bench_is_open(trial->bench, &trial->questions[0]) ? 0 : 1;
    /* Fresh processes average out the luck of where each one's memory lies. */
    if (trial->bench->variants[GT_BASELINE].start_seconds <
        CHEAP_START_PART * comparison->budget.seconds)
        gt_crew_dismiss(trial->bench);
}

static bool open_bench(trial *trial, uint64_t frame_count, gt_error *error)
{
    gt_comparison *comparison = trial->comparison;
    gt_error cause = {0};
    gt_bench_close(trial->bench);
    for (size_t side = 0; side < GT_SIDE_COUNT; side++) {
        trial->clips[side].frames.last = trial->clips[side].frames.first + frame_count - 1;
        gt_clip_hold(&trial->clips[side]);
        trial->match->windows[side] = trial->clips[side].frames;
    }
    trial->bench = gt_bench_open(&trial->clips[GT_OLD], comparison->device_index,
                                 &comparison->budget, comparison->budget.end, &cause);
    return trial->bench ||
           gt_fail(error, "cannot replay %s: %s", comparison->traces[GT_OLD]->path, cause.message);
}

/* A replay that leaves work out would pass for a faster one. */
static bool check_replay(trial *trial, size_t side, gt_variant_id id, gt_error *error)
{
    const gt_variant *variant = &trial->bench->variants[id];
    const char *path = trial->comparison->traces[side]->path;
    if (variant->load.first_finding[0])
        gt_notes_add(&trial->comparison->notes, "The replay of %s is not the app: %s.", path,
                     variant->load.first_finding);
    return !variant->failure[0] || gt_fail(error, "cannot replay %s: %s", path, variant->failure);
}

static bool run_trial(trial *trial, gt_error *error)
{
    gt_match *match = trial->match;
    uint64_t most = gt_range_length(match->windows[GT_OLD]), period = match->period;
    double burst_ms = fmin(WANTED_BURST_MS, 1000 * (trial->until - gt_seconds()) / WANTED_BURSTS);
    if (!open_bench(trial, period, error))
        return false;
    double wanted = ceil(burst_ms / trial->bench->first_frame_ms);
    uint64_t count = (uint64_t)fmin(wanted, (double)most) / period * period;
    if (count > period && !open_bench(trial, count, error))
        return false;
    gt_bench *bench = trial->bench;
    gt_variant_id new_trace = gt_bench_add_clip(bench, &trial->clips[GT_NEW], "", "");
    gt_bench_check_linearity(bench, GT_BASELINE);
    gt_bench_check_linearity(bench, new_trace);
    trial->questions[0] = (gt_question){GT_BASELINE, new_trace, FINEST_PRECISION};
    trial->questions[1] = (gt_question){GT_BASELINE, GT_CONTROL, FINEST_PRECISION};
    gt_bench_settle(bench, &(gt_inquiry){trial->questions, 2, trial->until, review, trial});
    match->saving = gt_bench_saving(bench, GT_BASELINE, new_trace);
    match->frame_ms[GT_OLD] = gt_bench_frame_ms(bench);
    match->frame_ms[GT_NEW] = match->frame_ms[GT_OLD] * (1 - match->saving.gain);
    snprintf(trial->comparison->device, sizeof trial->comparison->device, "%s",
             bench->variants[GT_BASELINE].load.device);
    return check_replay(trial, GT_OLD, GT_BASELINE, error) &&
           check_replay(trial, GT_NEW, new_trace, error);
}

static bool time_matches(gt_comparison *comparison, gt_trimmer *trimmers[GT_SIDE_COUNT],
                         gt_error *error)
{
    gt_budget *budget = &comparison->budget;
    bool is_well = true;
    budget->end = gt_seconds() + budget->seconds;
    for (size_t i = 0; i < comparison->match_count && is_well && gt_seconds() < budget->end; i++) {
        trial trial = {.comparison = comparison, .match = &comparison->matches[i]};
        double start = gt_seconds();
        snprintf(budget->activity, sizeof budget->activity, "comparing %.40s",
                 gt_say_frames(trial.match->frames[GT_OLD]).text);
        for (size_t side = 0; side < GT_SIDE_COUNT && is_well; side++)
            is_well =
                gt_clip_open(&trial.clips[side], trimmers[side], trial.match->windows[side], error);
        budget->end += gt_seconds() - start;
        trial.until = gt_part_way(budget->end, 1 / (double)(comparison->match_count - i));
        is_well = is_well && !gt_is_interrupted(budget) && run_trial(&trial, error);
        gt_bench_close(trial.bench);
        for (size_t side = 0; side < GT_SIDE_COUNT; side++)
            gt_clip_close(&trial.clips[side]);
    }
    return is_well || gt_is_interrupted(budget);
}

static bool match_traces(gt_comparison *comparison, gt_error *error)
{
    const gt_trace *const *traces = comparison->traces;
    const unsigned working_apis = 1U << GT_API_GLES | 1U << GT_API_OPENCL;
    gt_phase_plan plans[GT_SIDE_COUNT][GT_MAX_PHASES];
    size_t counts[GT_SIDE_COUNT];
    if (!(traces[GT_OLD]->apis & traces[GT_NEW]->apis & working_apis))
        return gt_fail(error, "%s and %s use no API in common; compare recordings of one app",
                       traces[GT_OLD]->path, traces[GT_NEW]->path);
    for (size_t side = 0; side < GT_SIDE_COUNT; side++) {
        counts[side] = gt_read_phases(traces[side], comparison->frames[side], plans[side], error);
        if (!counts[side])
            return false;
    }
    comparison->match_count = gt_match_phases(plans[GT_OLD], counts[GT_OLD], plans[GT_NEW],
                                              counts[GT_NEW], comparison->matches);
    return comparison->match_count ||
           gt_fail(error,
                   "%s has %s and %s has %zu, in runs of different length; choose frames that "
                   "correspond with --frames, or with `gputrace trim`",
                   traces[GT_OLD]->path, gt_say_count(counts[GT_OLD], "phase").text,
                   traces[GT_NEW]->path, counts[GT_NEW]);
}

static bool tally_side(gt_comparison *comparison, size_t side, gt_error *error)
{
    gt_tally_span spans[GT_MAX_PHASES];
    uint64_t matched = 0;
    for (size_t i = 0; i < comparison->match_count; i++) {
        const gt_match *match = &comparison->matches[i];
        spans[i] = (gt_tally_span){{match->windows[side].first, match->frames[side].last},
                                   (double)gt_range_length(match->frames[GT_OLD])};
        matched += gt_range_length(match->frames[side]);
    }
    const gt_trace *trace = comparison->traces[side];
    gt_range frames = comparison->frames[side];
    uint64_t all = GT_MIN(frames.last, trace->frames - 1) - frames.first + 1;
    if (matched < all)
        gt_notes_add(&comparison->notes, "%s of %s are in short phases that were left out.",
                     gt_say_count(all - matched, "frame").text, trace->path);
    return gt_tally_read(&comparison->tallies[side], trace, spans, comparison->match_count, error);
}

bool gt_compare(gt_comparison *comparison, gt_error *error)
{
    gt_trimmer *trimmers[GT_SIDE_COUNT] = {0};
    bool is_well = match_traces(comparison, error);
    for (size_t side = 0; side < GT_SIDE_COUNT && is_well; side++) {
        trimmers[side] = gt_clip_trimmer(comparison->traces[side], error);
        is_well = trimmers[side] && tally_side(comparison, side, error);
    }
    is_well = is_well && time_matches(comparison, trimmers, error);
    for (size_t side = 0; side < GT_SIDE_COUNT; side++)
        gt_trimmer_close(trimmers[side]);
    gt_conclude_comparison(comparison);
    return is_well;
}

void gt_comparison_free(gt_comparison *comparison)
{
    for (size_t side = 0; side < GT_SIDE_COUNT; side++)
        gt_tally_free(&comparison->tallies[side]);
    free(comparison->notes.items);
}
