/* The cost of branches on which neighbouring pixels disagree: what a program takes beyond the
 * slower of its two forced sides. */
#include "analyzer/study/study.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LEAST_SHADER_SHARE 0.1

static void add_program(gt_study *study, uint64_t program, uint64_t call)
{
    char scope[32];
    if (study->divergent_count == GT_MAX_DIVERGENT)
        return;
    snprintf(scope, sizeof scope, "program=%" PRIu64, program);
    study->divergent[study->divergent_count++] =
        (gt_suspect){.culprit = {.id = program, .call = call},
                     .variants = {gt_bench_add(study->bench, "uniform-branches=0", scope),
                                  gt_bench_add(study->bench, "uniform-branches=1", scope)}};
}

/* Every program if there are few, and else those that were found to be costly. */
void gt_choose_divergent(gt_study *study)
{
    const gt_parts *programs = &study->census.parts[GT_PART_PROGRAM];
    gt_evidence evidence = gt_study_evidence(study);
    if (evidence.stages[GT_STAGE_FRAGMENT_SHADER].share.gain < LEAST_SHADER_SHARE)
        return;
    if (programs->count <= GT_MAX_DIVERGENT) {
        for (size_t i = 0; i < programs->count; i++)
            add_program(study, programs->items[i].id, programs->items[i].call);
        return;
    }
    for (size_t i = 0; i < study->suspect_count; i++)
        if (study->suspects[i].culprit.kind == GT_SCOPE_PROGRAM)
            add_program(study, study->suspects[i].culprit.id, study->suspects[i].culprit.call);
}

void gt_ask_divergence(gt_study *study, gt_questions *questions)
{
    for (size_t i = 0; i < 2 * study->divergent_count; i++)
        gt_ask(questions, GT_BASELINE, study->divergent[i / 2].variants[i % 2], GT_PRECISION_USUAL);
}

static int by_cost(const void *left, const void *right)
{
    double a = ((const gt_divergence *)left)->ms, b = ((const gt_divergence *)right)->ms;
    return (a < b) - (a > b);
}

bool gt_collect_divergence(gt_study *study)
{
    gt_phase *phase = study->phase;
    for (size_t i = 0; i < study->divergent_count; i++) {
        const gt_suspect *suspect = &study->divergent[i];
        gt_divergence item = {.program = suspect->culprit.id, .call = suspect->culprit.call};
        for (size_t side = 0; side < 2; side++)
            item.sides[side] = gt_bench_saving(study->bench, GT_BASELINE, suspect->variants[side]);
        if (!item.sides[0].pairs || !item.sides[1].pairs)
            continue;
        item.cost = item.sides[item.sides[1].gain < item.sides[0].gain];
        item.ms = item.cost.gain * phase->frame_ms;
        gt_divergence *added = GT_ARRAY_ADD(&phase->divergences);
        if (!added)
            return false;
        *added = item;
    }
    if (phase->divergences.count)
        qsort(phase->divergences.items, phase->divergences.count, sizeof(gt_divergence), by_cost);
    return true;
}
