/* Frames are sorted into kinds by their shape. A phase ends where no kind reaches across. */
#include "analyzer/verdict/phases.h"

#include <stdlib.h>

#define KINDS_REMEMBERED 64
#define MOST_RATIO 1.8    /* between the amounts of like frames */
#define LEAST_OVERLAP 0.8 /* between their programs */
#define LONGEST_PERIOD 16 /* of a rhythm within one phase */
#define SHORTEST_PHASE 3  /* frames */
/* At the start of a phase. They are not replayed if there are others. */
#define SETTLING_FRAMES 2

/* A frame's kind is the index of the first frame like it. */
typedef struct sorting {
    const gt_frame_shape *shapes;
    size_t *kinds, count;
} sorting;

static bool are_alike(const gt_frame_shape *a, const gt_frame_shape *b)
{
    /* Amounts this small make no difference. */
    static const float slack[GT_AMOUNT_COUNT] = {50, 2, 1000, 65536, 0.5F, 1024};
    int both = 0, either = 0;
    for (size_t i = 0; i < GT_COUNT(a->programs); i++) {
        both += __builtin_popcountll(a->programs[i] & b->programs[i]);
        either += __builtin_popcountll(a->programs[i] | b->programs[i]);
    }
    for (size_t i = 0; i < GT_AMOUNT_COUNT; i++)
        if (GT_MAX(a->amounts[i], b->amounts[i]) + slack[i] >
            MOST_RATIO * (GT_MIN(a->amounts[i], b->amounts[i]) + slack[i]))
            return false;
    return both >= LEAST_OVERLAP * either;
}

static void sort_into_kinds(sorting *sorting)
{
    size_t recent[KINDS_REMEMBERED], known = 0;
    for (size_t frame = 0; frame < sorting->count; frame++) {
        size_t place = 0;
        while (place < known &&
               !are_alike(&sorting->shapes[frame], &sorting->shapes[recent[place]]))
            place++;
        sorting->kinds[frame] = place < known ? recent[place] : frame;
        /* A frame that sets things up is too odd to stand for others. */
        if (place == known && sorting->shapes[frame].sets_up)
            continue;
        known += place == known && known < KINDS_REMEMBERED;
        memmove(recent + 1, recent, GT_MIN(place, known - 1) * sizeof *recent);
        recent[0] = sorting->kinds[frame];
    }
}

/* The next frame of the same kind, unless a phase of its own lies between; else `frame`. */
static size_t recurrence(const sorting *sorting, size_t frame)
{
    size_t run = 0;
    for (size_t next = frame + 1; next < sorting->count && next <= frame + LONGEST_PERIOD; next++) {
        if (sorting->kinds[next] == sorting->kinds[frame])
            return next;
        run = sorting->kinds[next] == sorting->kinds[next - 1] ? run + 1 : 1;
        if (run > SHORTEST_PHASE)
            break;
    }
    return frame;
}

/* What is shorter than `shortest` joins the next phase, as a scene's loading does. Gives 0 if that
 * leaves too many. */
static size_t split(const sorting *sorting, size_t shortest, gt_phase_plan plans[GT_MAX_PHASES])
{
    size_t count = 0, first = 0, piece_first = 0, reach = 0;
    for (size_t frame = 0; frame < sorting->count; frame++) {
        reach = GT_MAX(reach, recurrence(sorting, frame));
        if (reach > frame)
            continue;
        bool is_long =
            frame + 1 - piece_first >= shortest || frame + 1 - first >= shortest + LONGEST_PERIOD;
        piece_first = frame + 1;
        if (!is_long)
            continue;
        if (count == GT_MAX_PHASES)
            return 0;
        plans[count++].frames = (gt_range){first, frame};
        first = frame + 1;
    }
    if (!count)
        plans[count++].frames.first = 0;
    plans[count - 1].frames.last = sorting->count - 1;
    return count;
}

static size_t find_period(const sorting *sorting, gt_range frames)
{
    size_t length = frames.last - frames.first + 1, best = 1, fewest = SIZE_MAX;
    for (size_t period = 1; period <= LONGEST_PERIOD && 3 * period <= length; period++) {
        size_t breaks = 0;
        for (size_t frame = frames.first; frame + period <= frames.last; frame++)
            breaks += sorting->kinds[frame] != sorting->kinds[frame + period];
        if (period == 1 || (4 * breaks < fewest && fewest > 4)) {
            best = period;
            fewest = breaks;
        }
    }
    return best;
}

/* Boyer and Moore's vote: the kind of most frames if there is one, and else some kind. */
static size_t common_kind(const sorting *sorting, gt_range frames)
{
    size_t kind = 0, lead = 0;
    for (size_t frame = frames.first; frame <= frames.last; frame++) {
        kind = lead ? kind : sorting->kinds[frame];
        lead += sorting->kinds[frame] == kind ? 1 : -1;
    }
    return kind;
}

/* The first of the longest runs of usual frames. An early one needs the least set-up. */
static void choose_window(const sorting *sorting, gt_phase_plan *plan)
{
    gt_range frames = plan->frames;
    size_t kind = common_kind(sorting, frames), usual = 0, setting_up = 0, longest = 0, run = 0;
    size_t length = frames.last - frames.first + 1;
    for (size_t frame = frames.first; frame <= frames.last; frame++) {
        usual += sorting->kinds[frame] == kind;
        setting_up += sorting->shapes[frame].sets_up;
    }
    plan->period = find_period(sorting, frames);
    plan->window = (gt_range){frames.last, frames.last};
    bool takes_any_kind = plan->period > 1 || 4 * usual < 3 * length;
    size_t first = frames.first + GT_MIN(length / 4, SETTLING_FRAMES);
    for (size_t frame = first; frame <= frames.last && longest < GT_MAX_WINDOW; frame++) {
        bool is_usual = (takes_any_kind || sorting->kinds[frame] == kind) &&
                        (!sorting->shapes[frame].sets_up || (frame && 2 * setting_up > length));
        run = is_usual ? run + 1 : 0;
        if (run > longest) {
            longest = run;
            plan->window = (gt_range){frame + 1 - run, frame};
        }
    }
    if (longest < plan->period)
        plan->period = 1;
}

size_t gt_plan_phases(const gt_frame_shape *shapes, size_t count, uint64_t first_frame,
                      gt_phase_plan plans[GT_MAX_PHASES])
{
    sorting sorting = {shapes, count ? calloc(count, sizeof *sorting.kinds) : NULL, count};
    if (!sorting.kinds)
        return 0;
    sort_into_kinds(&sorting);
    size_t phase_count = 0;
    for (size_t shortest = SHORTEST_PHASE; !phase_count; shortest *= 2)
        phase_count = split(&sorting, shortest, plans);
    for (gt_phase_plan *plan = plans; plan < plans + phase_count; plan++) {
        choose_window(&sorting, plan);
        plan->frames =
            (gt_range){first_frame + plan->frames.first, first_frame + plan->frames.last};
        plan->window =
            (gt_range){first_frame + plan->window.first, first_frame + plan->window.last};
    }
    free(sorting.kinds);
    return phase_count;
}
