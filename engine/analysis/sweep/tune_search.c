// Which points to try. Given values make a grid. Otherwise the search steps from the best point so far.
// Fields depend on each other, as a tile's length does on the number of tiles, so it also moves them
// together.
#include "analysis/sweep/tune.h"

#include "arguments/sweep_values.h"

typedef struct {
    Arena *arena;
    const Tuning *tuning;
    Map known;
    TunePoints next;
    size_t room;
} Search;

static bool allows(const TuneAxis *axis, uint64_t value) {
    LIST_EACH (allowed, axis->allowed)
        if (*allowed == value)
            return true;
    return value == axis->present || (axis->allowed.count == 0 && value > 0 && value <= axis->most);
}

static bool is_new(Search *search, const TunePoint *point) {
    return map_add_key(search->arena, &search->known, hash_bytes(point->values, sizeof point->values));
}

static void offer(Search *search, TunePoint point) {
    for (size_t i = 0; i < search->tuning->axes.count; i++)
        if (!allows(&search->tuning->axes.items[i], point.values[i]))
            return;
    if (search->next.count < search->room && is_new(search, &point))
        LIST_ADD(search->arena, search->next, point);
}

static TunePoint with_value(TunePoint point, size_t axis, uint64_t value) {
    point.values[axis] = value;
    return point;
}

static TunePoint scaled(TunePoint point, size_t axis, uint64_t times, uint64_t over) {
    return with_value(point, axis, divide_up(point.values[axis] * times, MAX(over, (uint64_t)1)));
}

// False unless every axis has given values, and they make few enough points.
static bool offer_grid(Search *search) {
    const Tuning *tuning = search->tuning;
    size_t points = 1;
    LIST_EACH (axis, tuning->axes) {
        points *= axis->allowed.count;
        if (points == 0 || points > LIMIT_SWEEP_POINTS)
            return false;
    }
    for (size_t index = 0; index < points; index++) {
        TunePoint point = {0};
        for (size_t i = tuning->axes.count, rest = index; i-- > 0;
             rest /= tuning->axes.items[i].allowed.count)
            point.values[i] = tuning->axes.items[i].allowed.items[rest % tuning->axes.items[i].allowed.count];
        offer(search, point);
    }
    return true;
}

// Each block's share shrinks as the blocks grow. `partners` is how many fields follow: 0, 1 or 2.
static void offer_blocks(Search *search, TunePoint from, size_t axis, uint64_t blocks, unsigned partners) {
    TunePoint point = with_value(from, axis, blocks);
    size_t count = blocks == from.values[axis] ? 0 : search->tuning->axes.count;
    if (partners == 0)
        offer(search, point);
    for (size_t i = 0; partners > 0 && i < count; i++) {
        if (i == axis)
            continue;
        TunePoint one = scaled(point, i, from.values[axis], blocks);
        if (partners == 1) {
            offer(search, one);
            if (from.values[i] == from.values[axis]) // the tiling repeats the count
                offer(search, with_value(point, i, blocks));
        }
        for (size_t j = 0; partners == 2 && j < count; j++)
            if (j != axis && j != i)
                offer(search, from.values[j] == from.values[axis]
                                  ? with_value(one, j, blocks)
                                  : scaled(one, j, from.values[axis], blocks));
    }
}

static void offer_block_counts(Search *search, TunePoint from, size_t axis, unsigned partners) {
    const Run *run = search->tuning->analysis->kernel->run;
    CoreKind kind = run->cores_per_block[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR;
    uint64_t wave = run->chip->cores[kind] / MAX(run->cores_per_block[kind], 1U), now = from.values[axis];
    uint64_t power = (uint64_t)1 << (63 - __builtin_clzll(wave | 1));
    const uint64_t counts[] = {wave, power, 2 * now, now / 2, now / MAX(wave, (uint64_t)1) * wave};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        offer_blocks(search, from, axis, counts[i], partners);
    LIST_EACH (allowed, search->tuning->axes.items[axis].allowed)
        offer_blocks(search, from, axis, *allowed, partners);
}

static void offer_alone(Search *search, TunePoint from, size_t axis) {
    static const uint64_t RATIOS[][2] = {{2, 1}, {1, 2}, {4, 1}, {1, 4}, {8, 1}, {1, 8}, {3, 2}};
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++)
        offer(search, scaled(from, axis, RATIOS[i][0], RATIOS[i][1]));
    LIST_EACH (allowed, search->tuning->axes.items[axis].allowed)
        offer(search, with_value(from, axis, *allowed));
}

static void offer_with_partner(Search *search, TunePoint from, size_t axis) {
    for (size_t other = 0; other < search->tuning->axes.count; other++) {
        if (other == axis || search->tuning->axes.items[other].is_blocks)
            continue;
        for (uint64_t factor = 2; factor <= 4; factor *= 2)
            offer(search, scaled(scaled(from, axis, factor, 1), other, 1, factor));
        LIST_EACH (allowed, search->tuning->axes.items[axis].allowed)
            offer(search, scaled(with_value(from, axis, *allowed), other, from.values[axis], *allowed));
    }
}

// A tile's length, with its copies such as the last tile's, against a count.
static void offer_with_equals(Search *search, TunePoint from, size_t axis) {
    const Tuning *tuning = search->tuning;
    for (unsigned grows = 0; grows < 2; grows++) {
        TunePoint point = from;
        for (size_t i = 0; i < tuning->axes.count; i++)
            if (from.values[i] == from.values[axis] && !tuning->axes.items[i].is_blocks)
                point = scaled(point, i, 1 + grows, 2 - grows);
        offer(search, point);
        for (size_t i = 0; i < tuning->axes.count; i++)
            if (from.values[i] != from.values[axis] && !tuning->axes.items[i].is_blocks)
                offer(search, scaled(point, i, 2 - grows, 1 + grows));
    }
}

const TunePoint *tuning_best(const Tuning *tuning, TunePoints tried) {
    const TunePoint *best = &tuning->baseline;
    LIST_EACH (point, tried)
        best = point->cycles > 0 && point->cycles < best->cycles ? point : best;
    return best;
}

TunePoints tuning_next(Arena *arena, const Tuning *tuning, TunePoints tried) {
    Search search = {arena, tuning,
                     .room = LIMIT_SWEEP_POINTS - MIN(tried.count, (size_t)LIMIT_SWEEP_POINTS)};
    is_new(&search, &tuning->baseline);
    LIST_EACH (point, tried)
        is_new(&search, point);
    if (offer_grid(&search))
        return search.next;
    TunePoint from = *tuning_best(tuning, tried);
    for (unsigned partners = 0; partners <= 2 && search.next.count == 0; partners++) {
        for (size_t axis = 0; axis < tuning->axes.count; axis++) {
            if (tuning->axes.items[axis].is_blocks)
                offer_block_counts(&search, from, axis, partners);
            else if (partners == 0)
                offer_alone(&search, from, axis);
            else if (partners == 1)
                offer_with_partner(&search, from, axis);
            else
                offer_with_equals(&search, from, axis);
        }
    }
    return search.next;
}
