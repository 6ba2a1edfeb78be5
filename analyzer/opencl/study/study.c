/* The order in which the time is spent: the verdict, the sweeps, then the other experiments. */
#include "analyzer/opencl/study/study.h"

#include "analyzer/measure/archive.h"
#include "analyzer/opencl/capture/phases.h"

#include <math.h>
#include <stdio.h>

/* The wait at a clip's end, which the app may not have, must not count. */
#define WANTED_CLIP_MS 30.0
#define SHORTEST_CLIP_MS 8.0
/* A verdict runs the clip about this often. */
#define LEAST_RUNS 12
/* In parts of the budget. */
#define SETUP_PART 0.025
#define LEAST_SETUP_SECONDS 0.5
/* Each step's part of the time that is left when it starts. */
#define VERDICT_PART 0.3
#define KERNEL_SWEEP_PART 0.7
#define OTHER_SWEEP_PART 0.4
#define EXPERIMENT_PART 0.6
#define CHECK_PART 0.7
#define LEAST_SWEPT_SHARE 0.15 /* of the commands' time, in kernels */

static void announce(gt_cl_study *study, const char *activity)
{
    gt_budget *budget = &study->analysis->budget;
    snprintf(budget->activity, sizeof budget->activity, "OpenCL: %s", activity);
}

double gt_cl_setup_seconds(const gt_cl_study *study)
{
    return fmax(SETUP_PART * study->analysis->budget.seconds, LEAST_SETUP_SECONDS);
}

/* From the first data that goes to the device until the last wait. */
static gt_range working_calls(const gt_cl_log *log)
{
    gt_range calls = {UINT64_MAX, 0};
    GT_CL_FOR_EACH_STEP (step, log, log->chosen) {
        if (step->group || step->bytes)
            calls.first = GT_MIN(calls.first, step->call);
        if (step->queue || step->waits)
            calls.last = step->call;
    }
    return calls;
}

static bool cut_clip(gt_cl_study *study, double wanted_ms, gt_error *error)
{
    gt_opencl_result *result = study->result;
    double setup_seconds = gt_cl_setup_seconds(study);
    gt_cl_clip_close(&study->clip);
    if (!result->is_steady) {
        result->window = result->phases.items[0].frames;
        return gt_cl_clip_of_calls(&study->clip, study->log, working_calls(study->log),
                                   setup_seconds, error);
    }
    result->window = gt_cl_choose_window(study->log, wanted_ms);
    return gt_cl_clip_of_rounds(&study->clip, study->log, result->window, setup_seconds, error);
}

/* What the app's commands needed for the clip, or will need on another device. */
static double clip_seconds(const gt_cl_study *study)
{
    const gt_cl_log *log = study->log;
    gt_cl_steps steps =
        study->result->is_steady ? gt_cl_steps_in(log, study->result->window) : log->chosen;
    uint64_t time = 0;
    GT_CL_FOR_EACH_STEP (step, log, steps)
        time += step->group ? gt_cl_expected_run_time(log, step) : 0;
    return (double)time / GT_NS_PER_SECOND;
}

static bool start_bench(gt_cl_study *study, gt_error *error)
{
    gt_analysis *analysis = study->analysis;
    study->bench = gt_bench_open(&study->clip.clip, analysis->device_index, &analysis->budget,
                                 analysis->budget.end, error);
    return study->bench != NULL;
}

/* The replay may be far faster than the capture, and then needs more rounds. */
static bool open_bench(gt_cl_study *study, gt_error *error)
{
    gt_opencl_result *result = study->result;
    if (!start_bench(study, error))
        return false;
    uint64_t rounds = gt_range_length(result->window);
    double clip_ms = study->bench->first_frame_ms * (double)rounds;
    if (!result->is_steady || clip_ms >= SHORTEST_CLIP_MS)
        return true;
    gt_cl_round_facts captured =
        gt_cl_add_up(study->log, gt_cl_steps_in(study->log, result->window));
    double wanted_ms = (gt_cl_cost_ms(&captured) - captured.app_idle_ms) * WANTED_CLIP_MS / clip_ms;
    if (captured.builds > 0 ||
        gt_range_length(gt_cl_choose_window(study->log, wanted_ms)) < 2 * rounds)
        return true;
    gt_bench_close(study->bench);
    study->bench = NULL;
    return cut_clip(study, wanted_ms, error) && start_bench(study, error);
}

static double sweep_part(const gt_cl_evidence *evidence)
{
    const gt_cl_round_facts *capture = &evidence->capture;
    double share = evidence->kernel.is_effect
                       ? evidence->kernel.gain
                       : capture->kernel_ms / fmax(gt_cl_cost_ms(capture) - capture->app_idle_ms -
                                                       capture->build_ms - capture->first_launch_ms,
                                                   1e-9);
    if (gt_cl_decide(evidence).stage == GT_STAGE_KERNEL)
        return KERNEL_SWEEP_PART;
    if (share < LEAST_SWEPT_SHARE ||
        capture->kernel_ms < GT_CL_SHORTEST_KERNEL_MS * capture->launches)
        return 0;
    return share > 0.5 ? KERNEL_SWEEP_PART : OTHER_SWEEP_PART;
}

static bool measure(gt_cl_study *study, gt_cl_evidence *evidence)
{
    const gt_budget *budget = &study->analysis->budget;
    if (study->bench) {
        announce(study, "timing the stages");
        gt_cl_settle(study, false, gt_part_way(budget->end, VERDICT_PART));
        gt_cl_gather_evidence(study, evidence);
    }
    announce(study, "trying work-group sizes");
    double part = study->bench ? sweep_part(evidence)
                               : study->analysis->tuned_kernel || sweep_part(evidence) > 0;
    if (part > 0 && !gt_cl_sweep_kernels(study, gt_part_way(budget->end, part)))
        return false;
    if (!study->bench)
        return true;
    announce(study, "trying each experiment");
    gt_cl_settle(study, true, gt_part_way(budget->end, EXPERIMENT_PART));
    announce(study, "comparing results");
    gt_cl_check_results(study, gt_part_way(budget->end, CHECK_PART));
    announce(study, "narrowing the intervals");
    gt_cl_gather_evidence(study, evidence);
    if (gt_cl_decide(evidence).confidence != GT_CONFIDENCE_HIGH)
        gt_cl_settle(study, false, budget->end);
    gt_cl_gather_evidence(study, evidence);
    if (study->analysis->samples)
        gt_bench_archive(study->bench, json_pack("{ss}", "api", "opencl"),
                         study->analysis->samples);
    return true;
}

bool gt_cl_study_run(gt_cl_study *study, gt_cl_evidence *evidence, gt_error *error)
{
    gt_opencl_result *result = study->result;
    const gt_budget *budget = &study->analysis->budget;
    announce(study, "warming up");
    bool is_done = cut_clip(study, WANTED_CLIP_MS, error) && gt_cl_probe(study, error);
    double needed = is_done ? LEAST_RUNS * clip_seconds(study) : 0;
    evidence->is_other_device |= result->is_other_device;
    bool tunes_only = study->analysis->tuned_kernel;
    if (needed > budget->seconds && !tunes_only)
        gt_notes_add(&result->notes,
                     "One %s is too long for experiments; --budget %.0f allows them.",
                     result->is_steady ? "round" : "run", ceil(2 * needed));
    else if (!tunes_only)
        is_done = is_done && open_bench(study, error);
    if (is_done) {
        is_done = (measure(study, evidence) && gt_cl_collect_experiments(study, evidence)) ||
                  gt_fail_memory(error);
        gt_cl_note_conditions(study);
    }
    gt_bench_close(study->bench);
    gt_cl_clip_close(&study->clip);
    return is_done;
}
