/* Phases of made-up runs, written with a letter for each frame, and how two runs are matched. */
#include "tests/unit/support/test.h"

#include "analyzer/compare/compare.h"

#include <ctype.h>

typedef struct run {
    gt_phase_plan plans[GT_MAX_PHASES];
    size_t count;
} run;

/* A letter is a program; a capital is a frame that compiles it. 'r' is 'a' with a readback. */
static run plan(const char *letters)
{
    static gt_frame_shape shapes[512];
    size_t count = strlen(letters);
    for (size_t i = 0; i < count; i++) {
        int letter = tolower(letters[i]);
        bool sets_up = isupper(letters[i]);
        shapes[i] = (gt_frame_shape){.programs = {1U << (letter == 'r' ? 0 : letter - 'a')},
                                     .amounts = {[GT_AMOUNT_CALLS] = sets_up ? 900 : 100 + i % 7,
                                                 [GT_AMOUNT_WAITS] = letter == 'r'},
                                     .sets_up = sets_up};
    }
    run run;
    run.count = gt_plan_phases(shapes, count, 0, run.plans);
    return run;
}

static void assert_range(gt_range range, uint64_t first, uint64_t last)
{
    assert_int_equal(range.first, first);
    assert_int_equal(range.last, last);
}

static void a_scene_begins_with_its_loading_which_is_not_replayed(void **state)
{
    (void)state;
    run run = plan("AaaaaBbbbbCccccccc");
    assert_int_equal(run.count, 3);
    assert_range(run.plans[1].frames, 5, 9);
    assert_range(run.plans[1].window, 6, 9);
    assert_range(run.plans[2].frames, 10, 17);
}

static void a_scene_that_returns_is_a_new_phase(void **state)
{
    (void)state;
    assert_int_equal(plan("aaaaaabbbbbbaaaaaa").count, 3);
}

static void a_hitch_neither_splits_a_phase_nor_stands_for_it(void **state)
{
    (void)state;
    run run = plan("AaaaaAaaaaaaaaaaab");
    assert_int_equal(run.count, 1);
    assert_range(run.plans[0].frames, 0, 17);
    assert_range(run.plans[0].window, 6, 16);
    assert_int_equal(run.plans[0].period, 1);
}

static void a_rhythm_is_one_phase_and_is_replayed_whole(void **state)
{
    (void)state;
    run run = plan("Aaaraaaraaaraaaraaar");
    assert_int_equal(run.count, 1);
    assert_int_equal(run.plans[0].period, 4);
    run = plan("Aaaaaaaaaraaaaaaaaaraaaaaaaaaraaaaaaaaar");
    assert_int_equal(run.count, 1);
    assert_int_equal(run.plans[0].period, 10);
}

static void a_single_frame_is_a_phase(void **state)
{
    (void)state;
    run run = plan("A");
    assert_int_equal(run.count, 1);
    assert_range(run.plans[0].window, 0, 0);
}

static void too_many_phases_are_merged_and_still_cover_the_run(void **state)
{
    (void)state;
    char letters[501] = "";
    for (size_t i = 0; i < 500; i++)
        letters[i] = (char)('a' + i / 5 % 16);
    run run = plan(letters);
    assert_in_range(run.count, 2, GT_MAX_PHASES);
    for (size_t i = 1; i < run.count; i++)
        assert_int_equal(run.plans[i].frames.first, run.plans[i - 1].frames.last + 1);
    assert_int_equal(run.plans[run.count - 1].frames.last, 499);
}

static size_t match(const char *before, const char *after, gt_match matches[GT_MAX_PHASES])
{
    run old_run = plan(before), new_run = plan(after);
    return gt_match_phases(old_run.plans, old_run.count, new_run.plans, new_run.count, matches);
}

static void runs_are_matched_phase_by_phase_or_refused(void **state)
{
    (void)state;
    gt_match matches[GT_MAX_PHASES];
    assert_int_equal(match("AaaaaBbbbbbbb", "AaaaaaaaaaBbbbbbbbbbb", matches), 2);
    assert_range(matches[1].windows[GT_OLD], 7, 12);
    assert_range(matches[1].windows[GT_NEW], 12, 17);
    assert_int_equal(match("Aaaaaaaaaaaa", "AaaaaaBbbbbb", matches), 2);
    assert_int_equal(match("CcccAaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "Aaaaaa", matches),
                     1);
    assert_range(matches[0].frames[GT_OLD], 4, 49);
    assert_int_equal(match("Aaaaaaaa", "AaaaaaBbbbbb", matches), 0);
}

static gt_gate gate_of(gt_estimate first_saving, gt_estimate second_saving)
{
    static gt_comparison comparison;
    comparison = (gt_comparison){
        .has_limit = true,
        .limit = 0.05,
        .matches = {{.frames = {{0, 89}}, .frame_ms = {10}, .saving = first_saving},
                    {.frames = {{90, 99}}, .frame_ms = {10}, .saving = second_saving}},
        .match_count = 2};
    gt_conclude_comparison(&comparison);
    return comparison.gate;
}

static void the_gate_fails_only_on_a_sure_slowdown_of_the_whole(void **state)
{
    (void)state;
    const gt_estimate same = {20, 0, -0.01, 0.01, false}, slower = {20, -0.2, -0.23, -0.17, true};
    assert_int_equal(gate_of(slower, same), GT_GATE_FAILED);
    assert_int_equal(gate_of(same, slower), GT_GATE_PASSED);
    assert_int_equal(gate_of((gt_estimate){5, -0.1, -0.3, 0.1, false}, same), GT_GATE_UNDECIDED);
    assert_int_equal(gate_of(slower, (gt_estimate){0}), GT_GATE_UNDECIDED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_begins_with_its_loading_which_is_not_replayed),
        cmocka_unit_test(a_scene_that_returns_is_a_new_phase),
        cmocka_unit_test(a_hitch_neither_splits_a_phase_nor_stands_for_it),
        cmocka_unit_test(a_rhythm_is_one_phase_and_is_replayed_whole),
        cmocka_unit_test(a_single_frame_is_a_phase),
        cmocka_unit_test(too_many_phases_are_merged_and_still_cover_the_run),
        cmocka_unit_test(runs_are_matched_phase_by_phase_or_refused),
        cmocka_unit_test(the_gate_fails_only_on_a_sure_slowdown_of_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
