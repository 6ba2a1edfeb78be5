/* The questions that the bench is asked, and what becomes of the answers. */
#include "analyzer/opencl/study/study.h"

#include "analyzer/study/study.h"

#include <math.h>
#include <stdio.h>

/* A group's own cost is the kernel's, so only one is left. From here on no kernel reads anything,
 * so nothing that a later pass does to the data can change a kernel's time, or hang it. */
#define NO_WORK "empty-kernels,global-scale=0"
/* Transfers go before waits: on some drivers, one that does not block is the slower kind. */
#define NO_WORK_OR_DATA NO_WORK ",no-transfers"
#define ONLY_LAUNCHES NO_WORK_OR_DATA ",no-sync"

#define VERDICT_PRECISION 0.03
#define MOST_QUESTIONS 32

/* The most telling first, since the time may not last for all. */
static const struct {
    const char *name;
    gt_stage stage;
} singles[] = {
    {"no-transfers", GT_STAGE_TRANSFER},
    {"no-sync", GT_STAGE_SYNC},
    {"empty-kernels", GT_STAGE_KERNEL},
    {"no-redundant-transfers", GT_STAGE_TRANSFER},
    {"map-transfers", GT_STAGE_TRANSFER},
    {"fast-math", GT_STAGE_KERNEL},
    {"local-size=auto", GT_STAGE_KERNEL},
    {"global-scale=0.5", GT_STAGE_KERNEL},
    {"flush", GT_STAGE_SYNC},
};

static const struct {
    const char *name, *below;
    gt_stage stage;
} stacks[] = {
    {NO_WORK, "", GT_STAGE_KERNEL},
    {NO_WORK_OR_DATA, NO_WORK, GT_STAGE_TRANSFER},
    {ONLY_LAUNCHES, NO_WORK_OR_DATA, GT_STAGE_SYNC},
};

typedef struct agenda {
    gt_cl_study *study;
    gt_question questions[MOST_QUESTIONS];
    size_t count;
    bool is_for_verdict;
} agenda;

static gt_variant_id variant(gt_cl_study *study, const char *passes)
{
    return gt_bench_add(study->bench, passes, "");
}

static void ask(agenda *agenda, gt_variant_id from, gt_variant_id to, double precision)
{
    if (agenda->count < MOST_QUESTIONS)
        agenda->questions[agenda->count++] = (gt_question){from, to, precision};
}

static gt_estimate saving(gt_cl_study *study, const char *from, const char *to)
{
    gt_variant_id a = variant(study, from), b = variant(study, to);
    return gt_bench_are_same(study->bench, a, b) ? GT_CL_NO_SAVING
                                                 : gt_bench_saving(study->bench, a, b);
}

static bool has_faults(const gt_load_facts *load)
{
    return load->findings[GT_FINDING_NEW_ERROR] || load->findings[GT_FINDING_SKIPPED];
}

void gt_cl_gather_evidence(gt_cl_study *study, gt_cl_evidence *evidence)
{
    gt_bench *bench = study->bench;
    evidence->frame_ms = study->result->frame_ms = gt_bench_frame_ms(bench);
    evidence->kernel = saving(study, "", NO_WORK);
    evidence->transfer = saving(study, NO_WORK, NO_WORK_OR_DATA);
    evidence->sync = saving(study, NO_WORK_OR_DATA, ONLY_LAUNCHES);
    evidence->all = saving(study, "", ONLY_LAUNCHES);
    evidence->sync_alone = saving(study, "", "no-sync");
    evidence->transfer_alone = saving(study, "", "no-transfers");
    evidence->control = study->result->control = gt_bench_saving(bench, GT_BASELINE, GT_CONTROL);
    evidence->is_unfaithful = has_faults(&bench->variants[GT_BASELINE].load);
}

/* Once the verdict is sure, the time is better spent elsewhere. */
static void review(gt_inquiry *inquiry)
{
    agenda *agenda = inquiry->user;
    const gt_opencl_result *result = agenda->study->result;
    gt_cl_evidence evidence = {.capture = result->phases.items[result->main_phase].capture,
                               .is_other_device = result->is_other_device};
    gt_cl_gather_evidence(agenda->study, &evidence);
    bool is_sure = gt_cl_decide(&evidence).confidence == GT_CONFIDENCE_HIGH;
    for (size_t i = 0; agenda->is_for_verdict && i < inquiry->count; i++)
        inquiry->questions[i].precision = is_sure ? GT_PRECISION_ANY : VERDICT_PRECISION;
}

gt_variant_id gt_cl_tuned_variant(gt_cl_study *study, const gt_cl_sweep *sweep)
{
    gt_phrase size = gt_cl_say_size(sweep->best.local, sweep->launch.dimensions);
    return gt_bench_add(study->bench, gt_say("local-size=%s", size.text).text,
                        gt_say("kernel=%s", study->result->groups.items[sweep->group].name).text);
}

void gt_cl_settle(gt_cl_study *study, bool all, double until)
{
    agenda agenda = {.study = study, .is_for_verdict = !all};
    const gt_opencl_result *result = study->result;
    for (size_t i = 0; i < GT_COUNT(stacks); i++)
        ask(&agenda, variant(study, stacks[i].below), variant(study, stacks[i].name),
            VERDICT_PRECISION);
    ask(&agenda, GT_BASELINE, variant(study, ONLY_LAUNCHES), VERDICT_PRECISION);
    for (size_t i = 0; all && i < result->sweeps.count; i++)
        if (result->sweeps.items[i].best.outcome == GT_CL_SAME)
            ask(&agenda, GT_BASELINE, gt_cl_tuned_variant(study, &result->sweeps.items[i]),
                VERDICT_PRECISION);
    /* The first round of all is for the stacks alone, which nothing can hang. */
    gt_inquiry inquiry = {agenda.questions, agenda.count, gt_seconds(), review, &agenda};
    if (!all)
        gt_bench_settle(study->bench, &inquiry);
    for (size_t i = 0; i < GT_COUNT(singles); i++) {
        if (all || i < 2)
            ask(&agenda, GT_BASELINE, variant(study, singles[i].name), VERDICT_PRECISION);
        if (i == 1)
            ask(&agenda, GT_BASELINE, GT_CONTROL, GT_PRECISION_ROUGH);
    }
    inquiry.count = agenda.count;
    inquiry.until = until;
    /* Questions with no answer yet go on to the deadline, which later steps must not lose. */
    double deadline = study->bench->deadline;
    study->bench->deadline = all ? gt_part_way(deadline, 0.9) : fmax(until, gt_seconds());
    gt_bench_settle(study->bench, &inquiry);
    study->bench->deadline = deadline;
}

gt_sameness gt_cl_sameness(const gt_cl_study *study, gt_variant_id id)
{
    const gt_variant *baseline = &study->bench->variants[GT_BASELINE];
    const gt_variant *control = &study->bench->variants[GT_CONTROL];
    const gt_variant *runner = gt_bench_runner(study->bench, id);
    if (!runner->is_loaded || !baseline->load.is_repeatable ||
        (control->is_loaded && control->load.output_hash != baseline->load.output_hash))
        return GT_OUTPUT_UNCHECKED;
    return runner->load.output_hash == baseline->load.output_hash ? GT_OUTPUT_SAME
                                                                  : GT_OUTPUT_DIFFERS;
}

static bool add_experiment(gt_cl_study *study, gt_variant_id id, gt_stage stage)
{
    const gt_variant *variant = &study->bench->variants[id];
    bool is_stacked = strchr(variant->passes, ',') != NULL;
    gt_estimate estimate = gt_bench_saving(study->bench, GT_BASELINE, id);
    if (is_stacked && (!estimate.pairs || !variant->rewrite.changed))
        return true;
    gt_experiment *experiment = GT_ARRAY_ADD(&study->result->experiments);
    if (!experiment)
        return false;
    *experiment = (gt_experiment){.stage = stage,
                                  .is_stacked = is_stacked,
                                  .keeps_output = gt_passes_keep_output(variant->passes),
                                  .estimate = estimate,
                                  .frame_ms = study->result->frame_ms * (1 - estimate.gain),
                                  .changed = variant->rewrite.changed,
                                  .left_alone = variant->rewrite.left_alone};
    snprintf(experiment->name, sizeof experiment->name, "%s", variant->passes);
    memcpy(experiment->left_alone_reason, variant->rewrite.left_alone_reason,
           sizeof experiment->left_alone_reason);
    if (!estimate.pairs || !experiment->changed) {
        gt_experiment_excuse(experiment, variant->is_rewritten && !experiment->changed,
                             gt_bench_runner(study->bench, id)->failure,
                             gt_is_interrupted(&study->analysis->budget));
        return true;
    }
    /* A few rounds can show that the results differ. That they are the same takes a proof. */
    bool differs = gt_cl_sameness(study, id) == GT_OUTPUT_DIFFERS;
    experiment->same_output = differs ? GT_OUTPUT_DIFFERS : study->proofs[id];
    experiment->is_free_fix = experiment->keeps_output &&
                              experiment->same_output == GT_OUTPUT_SAME && estimate.is_effect &&
                              estimate.gain > 0;
    return true;
}

static bool add_shares(gt_cl_study *study, const gt_cl_evidence *evidence)
{

    const gt_share shares[] = {
        {GT_STAGE_KERNEL, NO_WORK, "", evidence->kernel, evidence->kernel},
        {GT_STAGE_TRANSFER, "no-transfers", NO_WORK, evidence->transfer, evidence->transfer_alone},
        {GT_STAGE_SYNC, "no-sync", NO_WORK_OR_DATA, evidence->sync, evidence->sync_alone},
        {GT_STAGE_LAUNCH, "", ONLY_LAUNCHES, gt_cl_remainder(&evidence->all), {0}},
    };
    for (size_t i = 0; i < GT_COUNT(shares); i++) {
        if (shares[i].stacked.pairs < GT_MIN_PAIRS)
            continue;
        gt_share *share = GT_ARRAY_ADD(&study->result->shares);
        if (!share)
            return false;
        *share = shares[i];
    }
    return true;
}

/* Other launches of the kernel may need the size that they have. */
static bool confirm_sweep(gt_cl_study *study, gt_cl_sweep *sweep)
{
    gt_variant_id id = gt_cl_tuned_variant(study, sweep);
    size_t kernel_count = 0;
    for (size_t i = 0; i < study->result->groups.count; i++)
        kernel_count += study->result->groups.items[i].is_kernel;
    if (gt_cl_sameness(study, id) == GT_OUTPUT_DIFFERS) {
        sweep->best.outcome = GT_CL_DIFFERS;
        snprintf(sweep->reason, sizeof sweep->reason,
                 "the fastest size changes the results of other launches");
        return true;
    }
    sweep->in_round = gt_bench_saving(study->bench, GT_BASELINE, id);
    /* With one kernel, the experiment needs no --only. */
    return kernel_count > 1 || !sweep->in_round.pairs || !sweep->best.local[0] ||
           add_experiment(study, id, GT_STAGE_KERNEL);
}

bool gt_cl_collect_experiments(gt_cl_study *study, const gt_cl_evidence *evidence)
{
    gt_opencl_result *result = study->result;
    bool has_memory = true;
    if (!study->bench)
        return true;
    for (size_t i = 0; i < GT_COUNT(singles); i++)
        has_memory &= add_experiment(study, variant(study, singles[i].name), singles[i].stage);
    for (size_t i = 0; i < result->sweeps.count; i++)
        if (result->sweeps.items[i].best.outcome == GT_CL_SAME)
            has_memory &= confirm_sweep(study, &result->sweeps.items[i]);
    for (size_t i = 0; i < GT_COUNT(stacks); i++)
        has_memory &= add_experiment(study, variant(study, stacks[i].name), stacks[i].stage);
    return has_memory && add_shares(study, evidence);
}
