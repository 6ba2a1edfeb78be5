/* The decision table over the stages' shares. */
#include "analyzer/verdict/evidence.h"

#include "analyzer/measure/statistics.h"
#include "analyzer/phrase.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* In parts of the frame. */
#define LEAST_SHARE 0.10        /* for a stage to be named at all */
#define LEAST_SURE_SHARE 0.20   /* at the low end of its interval, for high confidence */
#define MOST_CONTROL_ERROR 0.10 /* between the baseline and its copy */
/* In parts of another estimate. */
#define HIDDEN_BELOW 0.25      /* of what the same change saves on the stack */
#define MIXED_FROM 0.70        /* of the leader's share */
#define PIXELS_MIXED_FROM 0.50 /* of the leader's share, for the three pixel stages together */
#define LEAST_SURE_PAIRS 7

typedef struct ranking {
    const gt_evidence *evidence;
    gt_stage leader, rival; /* by share, among those that are not hidden */
    const gt_stage_evidence *first, *second;
    gt_stage hidden;    /* the largest of those that are */
    double unexplained; /* the part of the frame in no share */
    bool has_unknown;
    bool is_by_shading; /* the leader's share is the largest only with the rest of the shader's */
} ranking;

static bool saves(const gt_estimate *estimate, double least)
{
    return estimate->pairs && estimate->gain >= least && estimate->low > 0;
}

static bool is_pixel_stage(gt_stage stage)
{
    return stage >= GT_STAGE_FRAGMENT_OPS && stage < GT_STAGE_RASTERIZER;
}

static bool is_before_pixels(gt_stage stage)
{
    return stage >= GT_STAGE_RASTERIZER && stage <= GT_STAGE_UPLOADS;
}

/* Where stages run side by side, halving the slowest gains all that there is to gain from it. Where
 * their times add up, the second half is worth as much as the first. */
static bool half_the_pixels_give_all(const gt_evidence *evidence)
{
    return saves(&evidence->pixels, LEAST_SHARE) && evidence->pixels.is_effect &&
           evidence->second_half_of_pixels.pairs &&
           evidence->second_half_of_pixels.high < HIDDEN_BELOW * evidence->pixels.gain;
}

/* The rasterizer itself gets a little faster with fewer pixels, so another stage must own the gain.
 */
static bool pixels_hide_the_rest(const gt_evidence *evidence)
{
    bool has_owner = false;
    for (gt_stage stage = GT_STAGE_FRAGMENT_OPS; stage < GT_STAGE_RASTERIZER; stage++)
        has_owner |= saves(&evidence->stages[stage].share, evidence->pixels.gain / 2);
    return has_owner && half_the_pixels_give_all(evidence);
}

static bool was_probed(const gt_stage_evidence *its)
{
    return saves(&its->on_stack, LEAST_SHARE) && its->alone.pairs;
}

static bool is_hidden(const gt_evidence *evidence, gt_stage stage)
{
    const gt_stage_evidence *its = &evidence->stages[stage];
    if (was_probed(its))
        return its->alone.high < HIDDEN_BELOW * its->on_stack.gain;
    return is_before_pixels(stage) && pixels_hide_the_rest(evidence);
}

static bool outweighs(const gt_evidence *evidence, gt_stage stage, gt_stage other)
{
    return other == GT_STAGE_INCONCLUSIVE ||
           evidence->stages[stage].share.gain > evidence->stages[other].share.gain;
}

/* Fetches are part of a shader, and one fix can remove both, so together they may lead. */
static void weigh_shading(ranking *ranks)
{
    const gt_evidence *evidence = ranks->evidence;
    const gt_estimate *fetches = &evidence->stages[GT_STAGE_TEXTURE].share;
    const gt_estimate *shader = &evidence->stages[GT_STAGE_FRAGMENT_SHADER].share;
    gt_stage larger = fetches->gain > shader->gain ? GT_STAGE_TEXTURE : GT_STAGE_FRAGMENT_SHADER;
    ranks->is_by_shading =
        ranks->leader != larger && fetches->pairs && shader->pairs &&
        saves(&evidence->stages[larger].share, 0) && !is_hidden(evidence, larger) &&
        fetches->gain + shader->gain > evidence->stages[ranks->leader].share.gain;
    if (ranks->is_by_shading) {
        ranks->rival = ranks->leader;
        ranks->leader = larger;
    }
}

static ranking rank(const gt_evidence *evidence)
{
    ranking ranks = {.evidence = evidence, .unexplained = 1};
    ranks.leader = ranks.rival = ranks.hidden = GT_STAGE_INCONCLUSIVE;
    for (gt_stage stage = 0; stage < GT_STAGE_CPU; stage++) {
        const gt_stage_evidence *its = &evidence->stages[stage];
        ranks.has_unknown |= its->is_unknown;
        if (!its->share.pairs)
            continue;
        ranks.unexplained -= fmax(its->share.gain, 0);
        if (is_hidden(evidence, stage)) {
            ranks.hidden = outweighs(evidence, stage, ranks.hidden) ? stage : ranks.hidden;
        } else if (outweighs(evidence, stage, ranks.leader)) {
            ranks.rival = ranks.leader;
            ranks.leader = stage;
        } else if (outweighs(evidence, stage, ranks.rival)) {
            ranks.rival = stage;
        }
    }
    weigh_shading(&ranks);
    ranks.first = &evidence->stages[ranks.leader];
    ranks.second = &evidence->stages[ranks.rival];
    return ranks;
}

/* A stage that hides another can save only the difference between the two, however small. */
static bool has_no_leader(const ranking *ranks)
{
    bool hides = ranks->hidden != GT_STAGE_INCONCLUSIVE && ranks->first->share.is_effect;
    return !saves(&ranks->first->share, hides ? LEAST_SHARE / 2 : LEAST_SHARE);
}

static bool is_mostly_unexplained(const ranking *ranks)
{
    return ranks->unexplained > (ranks->has_unknown ? 1 : 2) * ranks->first->share.gain;
}

static bool is_within_noise(const ranking *ranks)
{
    return !ranks->first->share.is_effect && ranks->first->share.low < LEAST_SURE_SHARE;
}

static bool is_lost_in_noise(const ranking *ranks)
{
    return is_within_noise(ranks) && ranks->first->share.low < LEAST_SHARE;
}

static bool has_bad_control(const ranking *ranks)
{
    const gt_estimate *control = &ranks->evidence->control;
    return control->is_effect &&
           fabs(control->gain) > fmax(MOST_CONTROL_ERROR, ranks->first->share.gain / 4);
}

static bool is_unfaithful(const ranking *ranks)
{
    return ranks->evidence->is_unfaithful;
}

/* A lower resolution shrinks all three pixel stages, so against geometry they count as one. */
static bool is_mixed_with_pixels(const ranking *ranks)
{
    const gt_evidence *evidence = ranks->evidence;
    if (ranks->leader != GT_STAGE_RASTERIZER && ranks->leader != GT_STAGE_VERTEX_SHADER)
        return false;
    double pixels = 0;
    for (gt_stage stage = GT_STAGE_FRAGMENT_OPS; stage < GT_STAGE_RASTERIZER; stage++)
        if (evidence->stages[stage].share.pairs && !is_hidden(evidence, stage))
            pixels += evidence->stages[stage].share.gain;
    return is_pixel_stage(ranks->rival) && saves(&ranks->second->share, LEAST_SHARE) &&
           pixels >= PIXELS_MIXED_FROM * ranks->first->share.gain;
}

static bool is_mixed(const ranking *ranks)
{
    return ranks->is_by_shading || is_mixed_with_pixels(ranks) ||
           saves(&ranks->second->share, MIXED_FROM * ranks->first->share.gain);
}

static bool may_be_overtaken(const ranking *ranks)
{
    for (gt_stage stage = 0; stage < GT_STAGE_CPU; stage++) {
        const gt_estimate *share = &ranks->evidence->stages[stage].share;
        if (stage != ranks->leader && share->pairs && share->high >= ranks->first->share.low &&
            !is_hidden(ranks->evidence, stage))
            return true;
    }
    return false;
}

static bool may_be_hidden(const ranking *ranks)
{
    const gt_stage_evidence *first = ranks->first;
    if (first->share.gain >= 1 - LEAST_SHARE)
        return false;
    if (saves(&first->on_stack, LEAST_SHARE))
        return !saves(&first->alone, 0);
    bool has_unknown_pixels = false;
    for (gt_stage stage = GT_STAGE_FRAGMENT_OPS; stage < GT_STAGE_RASTERIZER; stage++)
        has_unknown_pixels |= ranks->evidence->stages[stage].is_unknown;
    return is_before_pixels(ranks->leader) && has_unknown_pixels &&
           half_the_pixels_give_all(ranks->evidence);
}

/* A far larger share is set aside on indirect evidence alone. */
static bool hides_by_inference(const ranking *ranks)
{
    const gt_stage_evidence *hidden = &ranks->evidence->stages[ranks->hidden];
    return !was_probed(hidden) && saves(&hidden->share, 2 * ranks->first->share.gain);
}

static bool may_be_another(const ranking *ranks)
{
    return ranks->first->is_impure ||
           ranks->unexplained > (ranks->has_unknown ? MIXED_FROM : 1) * ranks->first->share.gain;
}

static bool is_slight(const ranking *ranks)
{
    const gt_estimate *share = &ranks->first->share;
    return share->low < (ranks->hidden == GT_STAGE_INCONCLUSIVE ? LEAST_SURE_SHARE : LEAST_SHARE);
}

static bool is_brief(const ranking *ranks)
{
    return ranks->first->share.pairs < LEAST_SURE_PAIRS;
}

static bool always(const ranking *ranks)
{
    (void)ranks;
    return true;
}

/* The first row that applies decides. */
static const struct rule {
    bool (*applies)(const ranking *ranks);
    bool names_stage;
    gt_confidence confidence;
    const char *caveat;
} rules[] = {
    {has_no_leader, false, GT_CONFIDENCE_LOW, "No stage was shown to take a tenth of the frame."},
    {is_mostly_unexplained, false, GT_CONFIDENCE_LOW,
     "More of the frame is in work that no experiment removed."},
    {is_lost_in_noise, false, GT_CONFIDENCE_LOW, "With this much noise, that shows nothing."},
    {is_within_noise, true, GT_CONFIDENCE_LOW, "With this much noise, that could be chance."},
    {has_bad_control, true, GT_CONFIDENCE_LOW, "Two copies of the trace differed in speed."},
    {is_unfaithful, true, GT_CONFIDENCE_LOW, "The replay did not do all that the app did."},
    {is_mixed, true, GT_CONFIDENCE_MEDIUM, ""},
    {may_be_overtaken, true, GT_CONFIDENCE_LOW, "Noise leaves room for another stage to lead."},
    {may_be_hidden, true, GT_CONFIDENCE_MEDIUM, "It was not shown to gain when changed alone."},
    {hides_by_inference, true, GT_CONFIDENCE_MEDIUM, "A small gain would make that one the limit."},
    {may_be_another, true, GT_CONFIDENCE_MEDIUM,
     "Part of the frame's time could not be told apart by stage."},
    {is_slight, true, GT_CONFIDENCE_MEDIUM, "That may be only a small part."},
    {is_brief, true, GT_CONFIDENCE_MEDIUM, "There was time for only a few samples."},
    {always, true, GT_CONFIDENCE_HIGH, ""},
};

/* What an impure share can hold. */
static const char *const lookalikes[GT_STAGE_COUNT] = {
    [GT_STAGE_FRAGMENT_OPS] = "the fragment shader or to tiny triangles",
    [GT_STAGE_FRAGMENT_SHADER] = "textures, or to geometry that is read from one",
    [GT_STAGE_RASTERIZER] = "the shaders before it",
    [GT_STAGE_STATE_CHANGES] = "the vertex shader",
    [GT_STAGE_DRAW_CALLS] = "the draws' state or geometry",
    [GT_STAGE_UPLOADS] = "the vertex shader",
};

static gt_stage next_limit(const ranking *ranks)
{
    gt_stage next = GT_STAGE_INCONCLUSIVE;
    /* A stage that was not measured may own all that is in no share. */
    double most = fmax(LEAST_SHARE / 2, ranks->has_unknown ? ranks->unexplained : 0);
    for (gt_stage stage = 0; stage < GT_STAGE_CPU; stage++) {
        const gt_stage_evidence *its = &ranks->evidence->stages[stage];
        const gt_estimate *share = its->behind.pairs ? &its->behind : &its->share;
        if (stage != ranks->leader && saves(share, most)) {
            next = stage;
            most = share->gain;
        }
    }
    return next;
}

static gt_phrase say_share(const gt_estimate *share)
{
    return gt_say("%.0f%% +-%.0f", 100 * share->gain, ceil(100 * gt_margin(share)));
}

static gt_phrase explain(const ranking *ranks, const struct rule *rule)
{
    gt_phrase reason = gt_say("%s", "");
    const gt_stage_evidence *stages = ranks->evidence->stages;
    if (ranks->is_by_shading) {
        gt_say_more(&reason, " Shading is the largest part of the frame: %s in texture fetches and",
                    say_share(&stages[GT_STAGE_TEXTURE].share).text);
        gt_say_more(&reason, " %s in the rest of the fragment shader, against %s for %s.",
                    say_share(&stages[GT_STAGE_FRAGMENT_SHADER].share).text,
                    say_share(&ranks->second->share).text, gt_stage_title(ranks->rival));
    } else if (saves(&ranks->first->share, 0)) {
        gt_say_more(&reason, " The largest share of the frame is the %s stage's, %s",
                    gt_stage_title(ranks->leader), say_share(&ranks->first->share).text);
        if (saves(&ranks->second->share, LEAST_SHARE / 2))
            gt_say_more(&reason, ", against %s for %s", say_share(&ranks->second->share).text,
                        gt_stage_title(ranks->rival));
        gt_say_more(&reason, ".");
    }
    if (is_mixed_with_pixels(ranks))
        gt_say_more(&reason, " Geometry and pixels both matter: fewer of either would help.");
    if (ranks->hidden != GT_STAGE_INCONCLUSIVE &&
        saves(&ranks->evidence->stages[ranks->hidden].share, LEAST_SHARE))
        gt_say_more(&reason, " The %s stage takes %s, but hidden behind other work.",
                    gt_stage_title(ranks->hidden),
                    say_share(&ranks->evidence->stages[ranks->hidden].share).text);
    gt_say_more(&reason, "%s%s", *rule->caveat ? " " : "", rule->caveat);
    if (rule->applies == may_be_another && ranks->first->is_impure && lookalikes[ranks->leader])
        gt_say_more(&reason, " Some of that share may belong to %s.", lookalikes[ranks->leader]);
    return reason;
}

gt_verdict gt_no_verdict(const char *format, ...)
{
    gt_verdict verdict = {0};
    verdict.stage = verdict.mixed_with = verdict.next = GT_STAGE_INCONCLUSIVE;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict.reason, sizeof verdict.reason, format, arguments);
    va_end(arguments);
    return verdict;
}

gt_verdict gt_decide_replay(const gt_evidence *evidence)
{
    ranking ranks = rank(evidence);
    const struct rule *rule = rules;
    while (!rule->applies(&ranks))
        rule++;
    gt_verdict verdict = gt_no_verdict("%s", explain(&ranks, rule).text + 1);
    if (!rule->names_stage)
        return verdict;
    verdict.stage = ranks.leader;
    verdict.confidence = rule->confidence;
    verdict.mixed_with = is_mixed(&ranks) ? ranks.rival : GT_STAGE_INCONCLUSIVE;
    verdict.next = next_limit(&ranks);
    verdict.gain = ranks.first->gain.is_effect ? ranks.first->gain : ranks.first->share;
    if (verdict.gain.gain < 1)
        verdict.next_frame_ms = evidence->frame_ms * (1 - verdict.gain.gain);
    return verdict;
}
