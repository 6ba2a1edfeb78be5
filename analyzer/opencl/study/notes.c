/* What a reader must know to trust the numbers. */
#include "analyzer/opencl/study/study.h"

#include "analyzer/measure/machine.h"
#include "api/opencl.h"

#include <math.h>

#define NOTABLE_DRIFT 0.2
#define NOTABLE_NOISE 0.1

static void note_device(gt_opencl_result *result)
{
    char governor[160];
    if (result->device.type & CL_DEVICE_TYPE_CPU)
        gt_notes_add(&result->notes, "This device is a CPU. A GPU may have another limit.");
    if (result->is_other_device)
        gt_notes_add(&result->notes,
                     "The trace was recorded on %s, as were the times of its kernels, transfers "
                     "and queues. Every gain is for the device that replayed it.",
                     result->capture_device.name);
    if (gt_describe_governor("/sys", governor, sizeof governor))
        gt_notes_add(&result->notes,
                     "A lighter load may lower the clock, and so hide part of a gain: %s.",
                     governor);
}

static void note_replay(gt_cl_study *study)
{
    gt_notes *notes = &study->result->notes;
    const gt_variant *baseline = &study->bench->variants[GT_BASELINE];
    const uint64_t *findings = baseline->load.findings;
    double drift = gt_bench_drift(study->bench);
    if (findings[GT_FINDING_NEW_ERROR] || findings[GT_FINDING_SKIPPED])
        gt_notes_add(notes, "The replay is not the app: it had %s and skipped %s, first %s.",
                     gt_say_count(findings[GT_FINDING_NEW_ERROR], "new error").text,
                     gt_say_count(findings[GT_FINDING_SKIPPED], "call").text,
                     baseline->load.first_finding);
    if (baseline->failure[0])
        gt_notes_add(notes, "Measuring ended early: %s.", baseline->failure);
    if (!study->clip.clip.is_exact)
        gt_notes_add(notes,
                     "There was no time to run all earlier kernels, so the replayed ones may "
                     "have had other inputs than the app's.");
    if (gt_cl_sameness(study, GT_BASELINE) == GT_OUTPUT_UNCHECKED)
        gt_notes_add(notes, "The same calls gave different results each time, so no fix can be "
                            "shown to keep them.");
    if (baseline->load.rewind == GT_REWIND_RESTART)
        gt_notes_add(notes, "The calls could only be repeated from a fresh start, so their times "
                            "include the driver's work on first use.");
    if (fabs(drift) > NOTABLE_DRIFT)
        gt_notes_add(notes,
                     "The machine's speed drifted: the unchanged round ended up %.0f%% %s. Gains "
                     "come from neighbouring samples and hold; times in ms are rougher.",
                     100 * fabs(drift), drift > 0 ? "slower" : "faster");
    if (gt_margin(&study->result->control) > NOTABLE_NOISE)
        gt_notes_add(notes, "Timing is noisy here; a quieter machine gives narrower intervals.");
}

void gt_cl_note_conditions(gt_cl_study *study)
{
    note_device(study->result);
    if (study->bench)
        note_replay(study);
}
