/* Which stacks of passes measure each stage, and when. */
#include "analyzer/study/rows.h"

#include <stdio.h>

#define CHEAP_TEXTURES "nearest,tiny-textures"
#define PLAIN_PIXELS CHEAP_TEXTURES ",plain-fs"
#define PLAIN_GEOMETRY PLAIN_PIXELS ",plain-vs,no-uploads"
#define BARE_DRAWS "no-uploads,no-pixels,no-redundant-state,plain-vs,primitives=0"
#define ONE_STATE "no-redundant-state,freeze-state"
#define NO_MESHES "primitives=12"
#define HALF_THE_PIXELS "resolution=0.7"

/* With fewer in a frame, what dropping draws saves is not the cost of the calls. */
#define MANY_DRAWS 32
#define MANY_RUNS 16              /* with fewer, little of it is the cost of what ends them */
#define MOST_PLACING_UNIFORMS 3   /* for each draw */
#define MOST_PLACING_STATE 0.25   /* other calls, likewise */
#define DENSE_PIXELS_A_VERTEX 10  /* at most */
#define MOST_FILL_OF_TINY_ONES 8  /* times the cost of triangles that cover nothing */
#define LEAST_FILL_TO_EXPLAIN 0.1 /* of the frame */

static gt_question step(gt_study *study, const char *first, const char *base, const char *passes)
{
    char stack[2 * GT_MAX_PASS_LIST];
    snprintf(stack, sizeof stack, "%s%s%s", first, *first ? "," : "", base);
    return (gt_question){gt_study_stack(study, stack, ""), gt_study_stack(study, stack, passes), 0};
}

bool gt_is_dense(const gt_study *study)
{
    return study->census.unsized_draws > 0 ||
           DENSE_PIXELS_A_VERTEX * study->census.vertices > study->census.pixels;
}

/* A lower resolution makes tiny triangles miss every pixel, so it saves the work on each triangle
 * that would have hit one. That passes for fill, but real fill dwarfs the cost of its triangles. */
static bool has_tiny_triangles(gt_study *study)
{
    if (!gt_is_dense(study))
        return false;
    gt_estimate fill =
        gt_answer_to(study, step(study, GT_NO_WAITS, PLAIN_PIXELS, GT_FEWEST_PIXELS));
    gt_estimate misses = gt_answer_to(
        study, step(study, GT_NO_WAITS, PLAIN_GEOMETRY "," GT_FEWEST_PIXELS, "primitives=0"));
    return fill.gain >= LEAST_FILL_TO_EXPLAIN && MOST_FILL_OF_TINY_ONES * misses.gain >= fill.gain;
}

static bool has_real_fill(gt_study *study)
{
    return !has_tiny_triangles(study);
}

static bool has_many_draws(gt_study *study)
{
    return study->census.draws >= MANY_DRAWS;
}

static bool has_long_runs(gt_study *study)
{
    return has_many_draws(study) && study->census.runs < MANY_RUNS;
}

static bool has_many_runs(gt_study *study)
{
    return has_many_draws(study) && study->census.runs >= MANY_RUNS;
}

static bool switches_targets(gt_study *study)
{
    return study->census.target_switches >= MANY_RUNS;
}

bool gt_places_each_draw(const gt_study *study)
{
    const gt_census *census = &study->census;
    return census->draws >= MANY_DRAWS && 2 * census->uniforms >= census->draws &&
           census->uniforms < (MOST_PLACING_UNIFORMS + 0.5) * census->draws &&
           census->other_state < MOST_PLACING_STATE * census->draws;
}

/* Such uniforms cannot go unless the draws do, by instancing or merging: they are part of a call.
 */
static bool uniforms_belong_to_draws(gt_study *study)
{
    return gt_places_each_draw(study) && has_long_runs(study);
}

static bool uniforms_belong_to_draws_in_runs(gt_study *study)
{
    return gt_places_each_draw(study) && has_many_runs(study);
}

static bool state_stands_apart(gt_study *study)
{
    return !gt_places_each_draw(study);
}

static bool has_costly_vertices(gt_study *study)
{
    gt_question plain = step(study, GT_NO_WAITS, "no-pixels," ONE_STATE, "plain-vs");
    const gt_variant *variants = study->bench->variants;
    return study->census.draws > 1 && variants[plain.from].is_rewritten &&
           variants[plain.to].is_rewritten &&
           !gt_bench_are_same(study->bench, plain.from, plain.to);
}

const gt_row gt_rows[] = {
    {GT_STAGE_READBACK, "", GT_NO_WAITS, .probe = NULL},
    {GT_STAGE_TEXTURE, "", CHEAP_TEXTURES, .is_per_pixel = true},
    {GT_STAGE_FRAGMENT_SHADER, CHEAP_TEXTURES, "plain-fs", .purifier = "tiny-textures",
     .is_per_pixel = true},
    {GT_STAGE_FRAGMENT_OPS, PLAIN_PIXELS, GT_FEWEST_PIXELS, .probe = "no-fragment-ops",
     .purifier = "plain-fs", .applies = has_real_fill, .gains_all_pixels = true},
    {GT_STAGE_FRAGMENT_OPS, PLAIN_PIXELS "," NO_MESHES, GT_FEWEST_PIXELS, .probe = "",
     .purifier = "plain-fs", .applies = has_tiny_triangles},
    {GT_STAGE_FRAGMENT_OPS, PLAIN_PIXELS, "no-fragment-ops", .purifier = "plain-fs",
     .applies = has_tiny_triangles, .is_per_pixel = true},
    {GT_STAGE_STATE_CHANGES, "no-pixels", ONE_STATE, .applies = state_stands_apart,
     .needs_plain_vertices = true},
    {GT_STAGE_STATE_CHANGES, "no-pixels", "no-redundant-state,merge-passes,freeze-state",
     .applies = switches_targets, .needs_plain_vertices = true},
    {GT_STAGE_VERTEX_SHADER, "no-pixels," ONE_STATE, "plain-vs", .probe = NULL},
    {GT_STAGE_VERTEX_SHADER, "no-pixels,no-redundant-state", "plain-vs",
     .applies = has_costly_vertices},
    {GT_STAGE_UPLOADS, "no-pixels", "no-uploads", .needs_plain_vertices = true},
    {GT_STAGE_RASTERIZER, PLAIN_GEOMETRY "," GT_FEWEST_PIXELS, "primitives=0", .probe = "",
     .purifier = "plain-vs"},
    {GT_STAGE_RASTERIZER, PLAIN_GEOMETRY ",no-fragment-ops", NO_MESHES, .probe = "",
     .purifier = "plain-vs", .applies = has_tiny_triangles},
    {GT_STAGE_DRAW_CALLS, BARE_DRAWS ",freeze-state", "no-draws", .probe = "",
     .purifier = "freeze-state", .applies = has_long_runs},
    {GT_STAGE_DRAW_CALLS, BARE_DRAWS, "no-draws,freeze-state", .probe = "",
     .applies = uniforms_belong_to_draws},
    {GT_STAGE_DRAW_CALLS, BARE_DRAWS ",freeze-state", "first-draws", .probe = "",
     .purifier = "freeze-state", .applies = has_many_runs},
    {GT_STAGE_DRAW_CALLS, BARE_DRAWS, "first-draws,freeze-state", .probe = "",
     .applies = uniforms_belong_to_draws_in_runs},
    {GT_STAGE_DRAW_CALLS, "no-redundant-state", "batch", .applies = has_many_draws},
    {GT_STAGE_STATE_CHANGES, "", "no-redundant-state", .applies = has_many_draws},
};

const size_t gt_row_count = GT_COUNT(gt_rows);

gt_row_questions gt_questions_of(gt_study *study, const gt_row *row)
{
    const char *first = row->stage == GT_STAGE_READBACK ? "" : GT_NO_WAITS;
    const char *probe = row->probe ? row->probe : row->passes;
    if (row->applies && !row->applies(study))
        return (gt_row_questions){0};
    const char *under =
        row->needs_plain_vertices && has_costly_vertices(study) ? GT_NO_WAITS ",plain-vs" : first;
    return (gt_row_questions){step(study, under, row->base, row->passes),
                              step(study, under, row->base, probe), step(study, first, "", probe)};
}

gt_question gt_pixel_question(gt_study *study)
{
    return step(study, GT_NO_WAITS, "", "no-pixels");
}

gt_question gt_second_half_question(gt_study *study)
{
    return (gt_question){gt_study_stack(study, GT_NO_WAITS, HALF_THE_PIXELS),
                         gt_pixel_question(study).to, 0};
}

/* Work on pixels is the one kind that the rows do not measure with the others gone. */
gt_question gt_behind_question(gt_study *study, const gt_row *row)
{
    char first[GT_MAX_PASS_LIST] = "";
    GT_FOR_EACH_ROW (fix)
        if (fix->stage == study->leader && fix->stage > GT_STAGE_RASTERIZER && !fix->probe &&
            !first[0])
            snprintf(first, sizeof first, GT_NO_WAITS ",%s", fix->passes);
    bool applies = first[0] && row->stage > GT_STAGE_READBACK && row->stage < GT_STAGE_RASTERIZER &&
                   (!row->applies || row->applies(study));
    return applies ? step(study, first, row->base, row->passes) : (gt_question){0};
}
