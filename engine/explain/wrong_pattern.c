// Each sentence states what holds for the wrong elements. None guesses at the cause.
#include "base/i18n.h"
#include "base/text.h"
#include "explain/wrong_values.h"
#include "values/numbers.h"

#include <inttypes.h>
#include <math.h>

enum { LISTED_RANGES = 6, LEAST_REPEATS = 3, NEAR_TOLERANCES = 16 };

typedef struct {
    Arena *arena;
    const WrongValues *wrong;
    const Tensor *tensor;
    uint64_t count;
    Strings sentences;
} Pattern;

static void tell(Pattern *pattern, const char *sentence) {
    LIST_ADD(pattern->arena, pattern->sentences, sentence);
}

// "3, 8:12", as NumPy would slice them.
static const char *ranges_text(Arena *arena, const bool *is_marked, uint64_t size, uint64_t *marked,
                               uint32_t *ranges) {
    Text text = text_new(arena);
    *marked = *ranges = 0;
    for (uint64_t first = 0, end; first < size; first = end + 1) {
        for (end = first; end < size && is_marked[end];)
            end++;
        *marked += end - first;
        if (end == first || (*ranges)++ > LISTED_RANGES)
            continue;
        text_add(&text, text.count ? ", " : "");
        if (*ranges > LISTED_RANGES)
            text_add(&text, "...");
        else if (end == first + 1)
            text_printf(&text, "%" PRIu64, first);
        else
            text_printf(&text, "%" PRIu64 ":%" PRIu64, first, end);
    }
    return text_string(&text);
}

// --- Where

// True if the indexes along the axes say exactly which they are.
static bool tell_of_axes(Pattern *pattern, Strings *partial) {
    Arena *arena = pattern->arena, *scratch = arena_new(arena);
    const Shape *shape = &pattern->tensor->shape;
    uint64_t inner = shape_element_count(shape), product = 1;
    bool is_slice = true;
    Text slice = text_new(arena);
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        uint64_t size = (uint64_t)shape->sizes[axis], marked;
        bool *is_marked = NEW_ARRAY(scratch, bool, (size_t)size);
        uint32_t ranges;
        inner /= size;
        for (uint64_t i = pattern->wrong->first; i <= pattern->wrong->last; i++) {
            if (!element_is_wrong(pattern->wrong, i))
                continue;
            is_marked[i / inner % size] = true;
            i += inner - 1 - i % inner;
        }
        const char *listed = ranges_text(arena, is_marked, size, &marked, &ranges);
        product *= marked;
        is_slice &= ranges == 1;
        text_printf(&slice, "%s%s", axis ? ", " : "", marked == size ? ":" : listed);
        if (marked < size && ranges <= LISTED_RANGES && shape->rank > 1)
            LIST_ADD(
                arena, *partial,
                say(arena, "Along axis %u, they lie only at %s, of %s.", axis, listed, grouped(arena, size)));
    }
    arena_free(scratch);
    if (!is_slice || product != pattern->count)
        return false;
    tell(pattern, say(arena, "They are exactly %s[%s].", pattern->tensor->name, text_string(&slice)));
    return true;
}

static const char *place_of(const Pattern *pattern, uint64_t element) {
    return tensor_element_name(pattern->arena, pattern->tensor, element);
}

// True if they are one stretch, or equal ones at equal distances.
static bool tell_of_stretches(Pattern *pattern) {
    Arena *arena = pattern->arena;
    const WrongValues *wrong = pattern->wrong;
    uint64_t stretches = 0, length = 0, period = 0, last_start = 0;
    bool is_regular = true;
    for (uint64_t start = wrong->first, end; start <= wrong->last; start = end + 1) {
        for (end = start; element_is_wrong(wrong, end);)
            end++;
        if (end == start)
            continue;
        length = stretches == 0 ? end - start : length;
        period = stretches == 1 ? start - last_start : period;
        is_regular &= end - start == length && (stretches == 0 || start - last_start == period);
        stretches++;
        last_start = start;
    }
    const char *first = place_of(pattern, wrong->first);
    is_regular &= stretches >= LEAST_REPEATS;
    if (stretches == 1 && wrong->last + 1 == wrong->check->mismatch.elements)
        tell(pattern, say(arena, "The first %s are right, and every element from %s on is wrong.",
                          grouped(arena, wrong->first), first));
    else if (stretches == 1)
        tell(pattern,
             say(arena, "They are one stretch, from %s to %s.", first, place_of(pattern, wrong->last)));
    else if (is_regular)
        tell(pattern, say(arena, "They are %s stretches of %s, one every %s elements from %s on.",
                          grouped(arena, stretches), grouped(arena, length), grouped(arena, period), first));
    else
        tell(pattern, say(arena, "They are %s stretches, between %s and %s.", grouped(arena, stretches),
                          first, place_of(pattern, wrong->last)));
    return stretches == 1;
}

static void tell_where(Pattern *pattern) {
    Strings axes = {0};
    if (pattern->count == pattern->wrong->check->mismatch.elements || pattern->count == 1 ||
        tell_of_axes(pattern, &axes) || tell_of_stretches(pattern))
        return;
    LIST_EACH (sentence, axes)
        tell(pattern, *sentence);
}

// --- What wrote them

typedef struct {
    uint8_t *is_written; // a bit for each wrong element
    uint64_t written, writes, wrong_writes, wrong_firsts, wrong_lasts;
    bool *block_is_wrong;
    uint32_t writing_blocks;
} Writers;

static bool writes_wrong_one(const Pattern *pattern, Writers *writers, const Region *region, uint64_t base) {
    const uint64_t width = type_bits(pattern->tensor->type);
    bool is_wrong = false;
    for (uint64_t piece = 0; piece < region_pieces(region); piece++) {
        uint64_t offset = region_piece(region, piece) - base;
        uint64_t end = MIN(divide_up(8 * (offset + region->length), width), pattern->wrong->last + 1);
        for (uint64_t i = MAX(8 * offset / width, pattern->wrong->first); offset < BUFFER_SPACING && i < end;
             i++) {
            if (!element_is_wrong(pattern->wrong, i))
                continue;
            is_wrong = true;
            writers->written += !(writers->is_written[i / 8] >> i % 8 & 1);
            writers->is_written[i / 8] |= (uint8_t)(1U << i % 8);
        }
    }
    return is_wrong;
}

static Writers find_writers(Arena *arena, const Pattern *pattern, const Run *run) {
    const Tensor *buffer = &run->buffers.items[pattern->wrong->check->area - 1];
    Writers writers = {NEW_ARRAY(arena, uint8_t, (size_t)(pattern->wrong->last / 8 + 1)),
                       .block_is_wrong = NEW_ARRAY(arena, bool, run->blocks)};
    uint32_t last_block = NONE;
    LIST_EACH (trace, run->traces) {
        uint64_t before = writers.writes;
        bool is_wrong = false;
        LIST_EACH (op, trace->ops) {
            Region region;
            if (!op_global_region(run, &run->ops.items[*op], &region) || !region.writes ||
                run_buffer_at(run, region.base) != buffer)
                continue;
            is_wrong = writes_wrong_one(pattern, &writers, &region, buffer->address);
            writers.wrong_firsts += writers.writes++ == before && is_wrong;
            writers.wrong_writes += is_wrong;
            writers.block_is_wrong[trace->block] |= is_wrong;
            writers.writing_blocks += last_block != trace->block;
            last_block = trace->block;
        }
        writers.wrong_lasts += is_wrong;
    }
    return writers;
}

static void tell_of_writers(Pattern *pattern, const Run *run) {
    Arena *arena = pattern->arena, *scratch = arena_new(arena);
    Writers writers = find_writers(scratch, pattern, run);
    uint64_t blocks;
    const char *listed = ranges_text(arena, writers.block_is_wrong, run->blocks, &blocks, &(uint32_t){0});
    arena_free(scratch);
    if (writers.written < pattern->count)
        tell(pattern, writers.written ? say(arena, "Never written: %s of them.",
                                            grouped(arena, pattern->count - writers.written))
                                      : say(arena, "None of them was ever written."));
    if (!writers.written)
        return;
    if (blocks < writers.writing_blocks)
        tell(pattern, say(arena, "Of the %u blocks that write it, only these write wrong ones: %s.",
                          writers.writing_blocks, listed));
    if (writers.wrong_writes == writers.writes || writers.wrong_writes == writers.written)
        return;
    const char *wrong_writes = grouped(arena, writers.wrong_writes), *writes = grouped(arena, writers.writes);
    bool has_several = writers.wrong_firsts != writers.wrong_lasts;
    tell(pattern, has_several && writers.wrong_lasts == writers.wrong_writes
                      ? say(arena, "They are in %s of the %s tiles that are written: only in a core's last.",
                            wrong_writes, writes)
                  : has_several && writers.wrong_firsts == writers.wrong_writes
                      ? say(arena, "They are in %s of the %s tiles that are written: only in a core's first.",
                            wrong_writes, writes)
                      : say(arena, "They are in %s of the %s tiles that are written.", wrong_writes, writes));
}

// --- What they hold

static void tell_of_numbers(Pattern *pattern) {
    Arena *arena = pattern->arena;
    const WrongValues *wrong = pattern->wrong;
    const Mismatch *worst = &wrong->check->mismatch;
    const Tolerance tolerance = wrong->check->tolerance;
    const double ratio = worst->got / worst->expected, shift = worst->got - worst->expected;
    uint64_t zeros = 0, non_finite = 0, near = 0, scaled = 0, shifted = 0;
    for (uint64_t i = wrong->first; i <= wrong->last; i++) {
        if (!element_is_wrong(wrong, i))
            continue;
        double got = number_value(array_element(wrong->got, pattern->tensor->type, i), pattern->tensor->type);
        double expected =
            number_value(array_element(wrong->expected, wrong->expected_type, i), wrong->expected_type);
        double slack = 4 * (tolerance.atol + tolerance.rtol * MAX(fabs(got), fabs(expected)));
        zeros += got == 0;
        non_finite += !isfinite(got);
        near += isfinite(expected) &&
                fabs(got - expected) <= NEAR_TOLERANCES * (tolerance.atol + tolerance.rtol * fabs(expected));
        scaled += isfinite(slack) && fabs(got - ratio * expected) <= slack;
        shifted += isfinite(slack) && fabs(got - shift - expected) <= slack;
    }
    if (non_finite)
        tell(pattern, say(arena, "Infinite or NaN: %s of them.", grouped(arena, non_finite)));
    else if (zeros == pattern->count)
        tell(pattern, say(arena, "All of them are 0."));
    else if (near == pattern->count)
        tell(pattern, say(arena, "None is off by more than %d times the tolerance.", NEAR_TOLERANCES));
    else if (pattern->count >= LEAST_REPEATS && scaled == pattern->count)
        tell(pattern, say(arena, "Each is %.4g times what is expected.", ratio));
    else if (pattern->count >= LEAST_REPEATS && shifted == pattern->count)
        tell(pattern, say(arena, "Each is off by %.4g.", shift));
}

Strings wrong_values_pattern(Arena *arena, const KernelModel *model, const WrongValues *wrong) {
    Pattern pattern = {arena, wrong, &wrong->check->tensor, wrong->check->mismatch.wrong};
    tell_where(&pattern);
    tell_of_writers(&pattern, model->run);
    if (number_type_is_known(pattern.tensor->type))
        tell_of_numbers(&pattern);
    return pattern.sentences;
}
