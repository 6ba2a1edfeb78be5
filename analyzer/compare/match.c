/* Which frames to compare, and what their results add up to. Nothing here touches a device. */
#include "analyzer/compare/compare.h"

#include "analyzer/measure/clip.h"

#include <math.h>

/* A phase with less of a trace's frames, such as a splash screen, need not have a partner. */
#define MINOR_PART 0.1

static bool holds(gt_range outer, gt_range inner)
{
    return inner.first >= outer.first && inner.last <= outer.last;
}

/* Animation makes frames differ, so both sides replay the same frames of the phase if they can. */
static gt_match pair(const gt_phase_plan *old_plan, const gt_phase_plan *new_plan)
{
    gt_match match = {.frames = {old_plan->frames, new_plan->frames},
                      .windows = {old_plan->window, new_plan->window},
                      .period = GT_MAX(old_plan->period, new_plan->period)};
    uint64_t offset = GT_MAX(old_plan->window.first - old_plan->frames.first,
                             new_plan->window.first - new_plan->frames.first);
    gt_range starts[GT_SIDE_COUNT];
    for (size_t side = 0; side < GT_SIDE_COUNT; side++)
        starts[side].first = starts[side].last = match.frames[side].first + offset;
    if (holds(old_plan->window, starts[GT_OLD]) && holds(new_plan->window, starts[GT_NEW]))
        for (size_t side = 0; side < GT_SIDE_COUNT; side++)
            match.windows[side].first = starts[side].first;
    uint64_t length =
        GT_MIN(gt_range_length(match.windows[GT_OLD]), gt_range_length(match.windows[GT_NEW]));
    for (size_t side = 0; side < GT_SIDE_COUNT; side++)
        match.windows[side].last = match.windows[side].first + length - 1;
    match.period = GT_MIN(match.period, length);
    return match;
}

static gt_range span_of(const gt_phase_plan *plans, size_t count)
{
    return (gt_range){plans[0].frames.first, plans[count - 1].frames.last};
}

static size_t keep_major(const gt_phase_plan *plans, size_t count, gt_phase_plan *major)
{
    double least = MINOR_PART * (double)gt_range_length(span_of(plans, count));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if ((double)gt_range_length(plans[i].frames) >= least)
            major[kept++] = plans[i];
    return kept;
}

size_t gt_match_phases(const gt_phase_plan *old_plans, size_t old_count,
                       const gt_phase_plan *new_plans, size_t new_count,
                       gt_match matches[GT_MAX_PHASES])
{
    gt_range old_span = span_of(old_plans, old_count), new_span = span_of(new_plans, new_count);
    gt_phase_plan old_major[GT_MAX_PHASES], new_major[GT_MAX_PHASES];
    /* Runs of one length follow one script, in which a change has split or joined phases. */
    if (old_count != new_count && old_span.first == new_span.first &&
        old_span.last == new_span.last) {
        old_plans = new_plans = old_count > new_count ? old_plans : new_plans;
        old_count = new_count = GT_MAX(old_count, new_count);
    } else if (old_count != new_count) {
        old_count = keep_major(old_plans, old_count, old_major);
        new_count = keep_major(new_plans, new_count, new_major);
        old_plans = old_major;
        new_plans = new_major;
    }
    if (old_count != new_count)
        return 0;
    for (size_t i = 0; i < old_count; i++)
        matches[i] = pair(&old_plans[i], &new_plans[i]);
    return old_count;
}

static gt_gate judge(const gt_comparison *comparison)
{
    const gt_estimate *saving = &comparison->saving;
    if (!comparison->has_limit)
        return GT_GATE_NONE;
    if (saving->pairs && saving->is_effect && -saving->high > comparison->limit)
        return GT_GATE_FAILED;
    return saving->pairs && -saving->low <= comparison->limit ? GT_GATE_PASSED : GT_GATE_UNDECIDED;
}

/* Each match counts by the time that the old trace spends in it. Their errors are independent. */
void gt_conclude_comparison(gt_comparison *comparison)
{
    double frames = 0, time = 0, saved = 0, below = 0, above = 0;
    gt_estimate saving = {.pairs = SIZE_MAX};
    for (size_t i = 0; i < comparison->match_count; i++) {
        const gt_match *match = &comparison->matches[i];
        double length = (double)gt_range_length(match->frames[GT_OLD]);
        double weight = length * match->frame_ms[GT_OLD];
        frames += length;
        time += weight;
        saved += weight * match->saving.gain;
        below = hypot(below, weight * (match->saving.gain - match->saving.low));
        above = hypot(above, weight * (match->saving.high - match->saving.gain));
        saving.pairs = GT_MIN(saving.pairs, match->saving.pairs);
        saving.is_effect |= match->saving.is_effect;
    }
    if (saving.pairs && time > 0) {
        saving.gain = saved / time;
        saving.low = (saved - below) / time;
        saving.high = (saved + above) / time;
        saving.is_effect &= saving.low > 0 || saving.high < 0;
        comparison->saving = saving;
        comparison->frame_ms[GT_OLD] = time / frames;
        comparison->frame_ms[GT_NEW] = (time - saved) / frames;
    }
    comparison->gate = judge(comparison);
}
