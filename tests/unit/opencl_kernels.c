/* What is read from a kernel's source, which sizes it may have, and the search among them. */
#include "analyzer/opencl/advice/advice.h"
#include "analyzer/opencl/study/search.h"
#include "tests/unit/support/test.h"

#include <math.h>
#include <stdlib.h>

static gt_cl_habits habits_of(const char *body)
{
    gt_phrase source = gt_say(
        "// kernel void k() {}\nkernel void k(global float *a, global const float *b, int w) {\n"
        "int x = get_global_id(0), y = get_global_id(1), l = get_local_id(0);\n%s }",
        body);
    return gt_cl_habits_of(source.text, "k", 3);
}

static void an_argument_is_read_only_unless_a_store_may_reach_it(void **state)
{
    static const char *const stores[] = {
        "a[x] = 1;",         "a[x] += 1;",  "a[x].s0++;",
        "--a[x];",           "(a[x]) = 1;", "atomic_inc(&a[x]);",
        "vstore4(v, x, a);", "*a = 1;",     "\n#define SET(v) v = 1\nSET(a[x]);"};
    (void)state;
    assert_int_equal(habits_of("float v = a[x] == b[x] ? 2 * a[y] : a[0];").read_only & 3, 3);
    for (size_t i = 0; i < GT_COUNT(stores); i++)
        assert_int_equal(habits_of(stores[i]).read_only & 3, 2);
}

static void source_that_cannot_be_read_claims_nothing(void **state)
{
    static const char *const sources[] = {NULL,
                                          "",
                                          "k(",
                                          "kernel void k(const int *a /*",
                                          "k(const int *a, ARGS) {}",
                                          "k(const int *a) {} k(int *a) {}",
                                          "\"k(const int *a) {} \\",
                                          "#\\"};
    (void)state;
    for (size_t i = 0; i < GT_COUNT(sources); i++)
        assert_int_equal(gt_cl_habits_of(sources[i], "k", 1).read_only, 0);
}

static void only_branches_that_part_neighbours_are_found(void **state)
{
    (void)state;
    assert_int_equal(habits_of("if (x % 2) a[x] = 1;").id_branch_line, 4);
    assert_int_equal(habits_of("int odd = l & 1;\nif (odd) a[x] = 1;").id_branch_line, 5);
    assert_int_equal(habits_of("if (l < 16) { a[x] = 1; } else a[x] = 2;").id_branch_line, 4);
    assert_int_equal(habits_of("if (x >= w) return; if (l == 0) a[x] = 1;").id_branch_line, 0);
    assert_int_equal(
        habits_of("int c = x % w; if (c > 0 && (int)b[x] % 2) a[x] = 1;").id_branch_line, 0);
}

static void only_reads_of_nearby_rows_suggest_an_image(void **state)
{
    (void)state;
    assert_string_equal(habits_of("a[0] = b[(y - 1) * w + x];").stencil_buffer, "b");
    assert_true(
        habits_of(
            "for (int d = -1; d < 2; d++) { int r = clamp(y + d, 0, w); a[0] = b[r * w + x]; }")
            .stencil_line);
    assert_true(habits_of("int i = y * w + x; a[i] = b[i - w] + b[i] + b[i + w];").stencil_line);
    assert_false(
        habits_of("for (int k = 0; k < w; k++) a[0] += b[y * w + k] * b[k * w + x];").stencil_line);
    assert_false(
        habits_of("int i = 3 * (y * w + x); a[i] = b[i] + b[i + 1] + b[i + 2];").stencil_line);
    assert_false(habits_of("a[y * w + x] = a[(y - 1) * w + x];").stencil_line);
}

static gt_cl_limits square_launch(uint64_t side)
{
    return (gt_cl_limits){.launch = {2, {0}, {side, side, 1}, {4, 4, 1}},
                          .max_work_group = 1024,
                          .max_work_items = {1024, 64, 64},
                          .preferred_multiple = 32,
                          .device_local = 4096};
}

static void sizes_respect_division_limits_and_local_memory(void **state)
{
    gt_cl_limits limits = square_launch(1024);
    (void)state;
    assert_null(gt_cl_size_fault(&limits, (uint64_t[]){32, 32, 1}));
    assert_null(gt_cl_size_fault(&limits, (uint64_t[]){0, 0, 0}));
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){3, 1, 1}));
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){64, 32, 1}));
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){1, 128, 1}));
    limits.local_for_each = 16;
    assert_null(gt_cl_size_fault(&limits, (uint64_t[]){16, 16, 1}));
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){32, 16, 1}));
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){0, 0, 0}));
    limits.own_local = 64;
    assert_null(gt_cl_size_fault(&limits, (uint64_t[]){2, 4, 1}));
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){8, 1, 1}));
    limits.has_required_size = true;
    assert_non_null(gt_cl_size_fault(&limits, (uint64_t[]){2, 4, 1}));
}

static void the_search_comes_close_to_any_best_size_in_a_few_dozen_tries(void **state)
{
    static const double bests[][2] = {{960, 1}, {2, 60}, {30, 30}, {6, 3}, {120, 2}};
    gt_cl_limits limits = square_launch(1920);
    (void)state;
    for (size_t i = 0; i < GT_COUNT(bests); i++) {
        gt_cl_sweep sweep = {.launch = limits.launch};
        double least = INFINITY, expected_ms;
        assert_true(gt_cl_list_sizes(&sweep, &limits) && sweep.legal_count > 250);
        for (size_t tries = 0; tries < 30; tries++) {
            gt_cl_trial *trial = gt_cl_next_size(&sweep, limits.preferred_multiple, &expected_ms);
            double away = trial->local[0] ? hypot(log2((double)trial->local[0] / bests[i][0]),
                                                  log2((double)trial->local[1] / bests[i][1]))
                                          : 3;
            trial->outcome = GT_CL_SAME;
            trial->ms = 1 + 0.1 * away * away;
            least = fmin(least, trial->ms);
        }
        assert_true(least <= 1.1);
        free(sweep.trials.items);
    }
}

static gt_phrase kinds_for(gt_cl_device_facts device, gt_cl_group kernel)
{
    gt_opencl_result result = {.capture_device = device, .groups = {&kernel, 1, 1}};
    gt_phrase kinds = {0};
    assert_true(gt_cl_advise_on_kernels(&result));
    for (size_t i = 0; i < result.advice.count; i++)
        gt_say_more(&kinds, "%s ", result.advice.items[i].kind);
    free(result.advice.items);
    return kinds;
}

static void advice_on_a_kernel_depends_on_the_device(void **state)
{
    gt_cl_device_facts desktop = {
        .compute_units = 100, .max_work_group = 1024, .has_own_local_memory = 1};
    gt_cl_device_facts phone = {.compute_units = 4, .max_work_group = 1024, .has_images = 1};
    gt_cl_group kernel = {
        .is_kernel = true, .count = 1, .limits = square_launch(32), .habits.stencil_line = 1};
    (void)state;
    kernel.limits.own_local = 256;
    assert_string_equal(kinds_for(desktop, kernel).text, "odd-work-group small-launch ");
    kernel.limits.preferred_multiple = 16;
    kernel.limits.max_work_group = 128;
    assert_string_equal(kinds_for(phone, kernel).text,
                        "capped-work-group emulated-local-memory image-candidate ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_argument_is_read_only_unless_a_store_may_reach_it),
        cmocka_unit_test(source_that_cannot_be_read_claims_nothing),
        cmocka_unit_test(only_branches_that_part_neighbours_are_found),
        cmocka_unit_test(only_reads_of_nearby_rows_suggest_an_image),
        cmocka_unit_test(sizes_respect_division_limits_and_local_memory),
        cmocka_unit_test(the_search_comes_close_to_any_best_size_in_a_few_dozen_tries),
        cmocka_unit_test(advice_on_a_kernel_depends_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
