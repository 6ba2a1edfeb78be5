/* Proves a free fix: every frame and readback of the phase must hash as it does unchanged. */
#include "analyzer/study/study.h"

#include "analyzer/phrase.h"

#include <math.h>

#define MAX_CLAIMS 7
#define QUICK_SECONDS 3
/* Hashing a frame waits for it, reads it back and checks every call. */
#define HASHING_FACTOR 2
#define HASHING_SECONDS 0.003

static size_t list_claims(const gt_study *study, bool needs_gain, gt_variant_id claims[MAX_CLAIMS])
{
    const gt_bench *bench = study->bench;
    const gt_load_facts *baseline = &bench->variants[GT_BASELINE].load;
    size_t count = 0;
    for (gt_variant_id id = 0; id < bench->variant_count && count < MAX_CLAIMS; id++) {
        const gt_variant *variant = &bench->variants[id];
        if (variant->same_as != id || *variant->scope || study->proofs[id] != GT_OUTPUT_UNCHECKED ||
            strchr(variant->rewrite.effective, ',') ||
            !gt_passes_keep_output(variant->rewrite.effective) || !baseline->is_repeatable ||
            variant->load.output_hash != baseline->output_hash)
            continue;
        gt_estimate saving = gt_bench_saving(bench, GT_BASELINE, id);
        if (saving.pairs && (!needs_gain || (saving.is_effect && saving.gain > 0)))
            claims[count++] = id;
    }
    return count;
}

/* All of the phase, or as much of its start as there is time for. */
static gt_range affordable_frames(const gt_study *study, size_t replays, double until)
{
    double start_seconds = study->bench->variants[GT_BASELINE].start_seconds;
    double seconds = (until - gt_seconds()) / (double)replays - start_seconds;
    double frame_seconds =
        HASHING_FACTOR * gt_bench_frame_ms(study->bench) / 1000 + HASHING_SECONDS;
    gt_range frames = study->phase->frames;
    uint64_t count = (uint64_t)fmax(seconds / frame_seconds, 1);
    frames.last = GT_MIN(frames.last, GT_MAX(frames.first + count - 1, study->phase->window.last));
    return frames;
}

static bool hash_replay(gt_study *study, gt_worker *worker, gt_answer *answer)
{
    gt_error error = {0};
    for (int order = 0; order < 2; order++)
        if (!worker->pid ||
            gt_worker_receive(worker, answer, sizeof *answer, study->until, study->bench->budget,
                              &error) != GT_REPLY_RECEIVED ||
            gt_failed(&answer->error))
            return false;
    return answer->load.output_count > 0;
}

static void compare_replays(gt_study *study, const gt_clip *clip, const gt_variant_id *ids,
                            size_t count)
{
    gt_worker workers[MAX_CLAIMS + 1] = {0};
    gt_answer baseline, answer;
    gt_error error = {0};
    for (size_t i = 0; i < count; i++) {
        const char *passes = study->bench->variants[ids[i]].rewrite.effective;
        gt_player_job job = {clip, passes, "", study->analysis->device_index};
        if (!gt_worker_start(&workers[i], gt_player_serve, &job, &error))
            continue;
        gt_worker_send(&workers[i], &(gt_order){.kind = GT_ORDER_REWRITE}, sizeof(gt_order));
        gt_worker_send(&workers[i], &(gt_order){.kind = GT_ORDER_HASH}, sizeof(gt_order));
    }
    bool has_baseline = hash_replay(study, &workers[0], &baseline);
    for (size_t i = 1; has_baseline && i < count; i++)
        if (hash_replay(study, &workers[i], &answer))
            study->proofs[ids[i]] = answer.load.output_hash == baseline.load.output_hash
                                        ? GT_OUTPUT_SAME
                                        : GT_OUTPUT_DIFFERS;
    for (size_t i = 0; i < count; i++)
        gt_worker_stop(&workers[i]);
}

void gt_prove_free_fixes(gt_study *study, double until)
{
    gt_variant_id ids[MAX_CLAIMS + 1] = {GT_BASELINE};
    size_t count = 1 + list_claims(study, false, ids + 1);
    /* A claim that gains nothing is worth checking only if that is quickly done. */
    double soon = fmin(until, gt_seconds() + QUICK_SECONDS);
    if (affordable_frames(study, count, soon).last < study->phase->frames.last)
        count = 1 + list_claims(study, true, ids + 1);
    if (count == 1 || gt_seconds() >= until || gt_is_interrupted(study->bench->budget))
        return;
    gt_range frames = affordable_frames(study, count, until);
    gt_study_announce(study, "comparing pixels");
    gt_error error = {0};
    gt_clip clip = {0};
    gt_trimmer *trimmer = gt_clip_trimmer(study->analysis->trace, &error);
    if (trimmer && gt_clip_open(&clip, trimmer, frames, &error))
        compare_replays(study, &clip, ids, count);
    gt_trimmer_close(trimmer);
    gt_clip_close(&clip);
    for (size_t i = 1; i < count && frames.last < study->phase->frames.last; i++)
        if (study->proofs[ids[i]] == GT_OUTPUT_SAME)
            gt_notes_add(&study->result->notes,
                         "There was time to compare the pixels of free fixes in %s only; `gputrace "
                         "replay --apply NAME --verify` checks a whole trace.",
                         gt_say_frames(frames).text);
}
