/* The typical frame of a range: the median of each of its facts. */
#include "analyzer/capture/timeline.h"

#include "analyzer/measure/statistics.h"

/* Longer ranges are sampled evenly. Odd, so that no even rhythm in the frames is always missed. */
#define MAX_SAMPLES 1023

typedef struct sample {
    const gt_frame_facts *frames[MAX_SAMPLES];
    size_t count;
} sample;

static double median(const sample *sample, size_t offset, bool is_count)
{
    double values[MAX_SAMPLES];
    for (size_t i = 0; i < sample->count; i++) {
        const void *field = (const char *)sample->frames[i] + offset;
        values[i] = is_count ? (double)*(const uint64_t *)field : *(const double *)field;
    }
    /* The lower of two middle values, so that a count is one that some frame had. */
    gt_sort_values(values, sample->count);
    return values[(sample->count - 1) / 2];
}

static void take_sample(sample *sample, const gt_timeline *timeline, gt_range frames)
{
    sample->count = 0;
    uint64_t base = timeline->frames.count ? timeline->frames.items[0].frame : 0;
    uint64_t first = frames.first > base ? frames.first - base : 0;
    if (frames.last < base || frames.last < frames.first || first >= timeline->frames.count)
        return;
    uint64_t span = GT_MIN(frames.last - base, timeline->frames.count - 1) - first + 1;
    uint64_t wanted = GT_MIN(span, MAX_SAMPLES);
    for (uint64_t i = 0; i < wanted; i++) {
        const gt_frame_facts *facts = &timeline->frames.items[first + i * span / wanted];
        if (facts->is_timed)
            sample->frames[sample->count++] = facts;
    }
}

#define MEDIAN_MS(field) median(&sample, offsetof(gt_frame_facts, field), false)
#define MEDIAN_COUNT(field) ((uint64_t)median(&sample, offsetof(gt_frame_facts, field), true))

gt_frame_facts gt_timeline_typical(const gt_timeline *timeline, gt_range frames)
{
    sample sample;
    take_sample(&sample, timeline, frames);
    if (!sample.count)
        return (gt_frame_facts){0};
    gt_frame_facts typical = {.frame = sample.frames[0]->frame,
                              .is_timed = true,
                              .ms = MEDIAN_MS(ms),
                              .swap_idle_ms = MEDIAN_MS(swap_idle_ms),
                              .other_threads_ms = MEDIAN_MS(other_threads_ms),
                              .shim_ms = MEDIAN_MS(shim_ms),
                              .swap_interval = sample.frames[sample.count / 2]->swap_interval,
                              .calls = MEDIAN_COUNT(calls),
                              .untimed_calls = MEDIAN_COUNT(untimed_calls),
                              .draws = MEDIAN_COUNT(draws),
                              .compiles = MEDIAN_COUNT(compiles),
                              .readbacks = MEDIAN_COUNT(readbacks),
                              .syncs = MEDIAN_COUNT(syncs),
                              .upload_bytes = MEDIAN_COUNT(upload_bytes)};
    for (size_t part = 0; part < GT_SPENT_COUNT; part++)
        typical.spent_ms[part] =
            median(&sample, offsetof(gt_frame_facts, spent_ms) + part * sizeof(double), false);
    return typical;
}
