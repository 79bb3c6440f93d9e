#include "arguments/signature.h"

#include "arguments/hints.h"
#include "arguments/observer.h"
#include "base/i18n.h"

#include <inttypes.h>

enum { WIDTH_BITS = 0x0f };

static uint32_t target_of(const LaunchArea *area, uint32_t offset) {
    LIST_EACH (pointer, area->pointers)
        if (pointer->offset == offset)
            return pointer->area;
    return NONE;
}

// Two words are often loaded together and used apart, so eight bytes are one field only if nothing starts
// in their middle. Below that, a part of a field is often cut out of it, so the widest use wins.
static uint32_t width_at(const uint8_t *widths, uint32_t offset) {
    uint32_t seen = widths[offset] & WIDTH_BITS;
    if (seen & 8)
        return widths[offset + 4] ? 4 : 8;
    return seen & 4 ? 4 : seen & 2 ? 2 : seen;
}

static void list_fields(Arena *arena, const Observer *observer, Signature *signature) {
    for (uint32_t index = 0; index < observer->launch->areas.count; index++) {
        const LaunchArea *area = &observer->launch->areas.items[index];
        const uint8_t *widths = observer->widths[index];
        for (uint32_t offset = 0, width; offset < area->bytes.count; offset += MAX(width, 1U)) {
            width = MIN(width_at(widths, offset), (uint32_t)area->bytes.count - offset);
            if (!width)
                continue;
            LaunchField field = {index, offset, width, width == 4 && widths[offset] & USED_AS_FLOAT, NONE};
            uint32_t target = target_of(area, offset);
            if (target != NONE && (width == POINTER_BYTES || observer->areas[target].is_read ||
                                   observer->areas[target].is_written))
                field = (LaunchField){index, offset, width = POINTER_BYTES, false, target};
            field.is_factor = widths[offset] & USED_AS_FACTOR;
            for (DecisionKind kind = 0; kind < DECISION_KINDS; kind++)
                field.decides[kind] = NONE;
            LIST_ADD(arena, signature->fields, field);
        }
    }
}

static void add_step(LaunchField *field, int64_t step) {
    for (uint32_t i = 0; i < field->step_count; i++)
        if (field->steps[i] == step)
            return;
    if (field->step_count < MAX_HINTS && step)
        field->steps[field->step_count++] = step;
}

// The steps assume that the side grows one for one with the field, which is so at least for the field itself.
static void note_way_round(LaunchField *field, const DecisionSite *site, bool is_left) {
    const int64_t farthest = 1 << 24;
    if (site->outcomes == 3 || site->difference > farthest || site->difference < -farthest)
        return;
    int64_t to_equal = is_left ? site->difference : -site->difference;
    add_step(field, to_equal);
    add_step(field, to_equal + (to_equal >= 0 ? 1 : -1));
}

// An address is a pointer plus offsets. The pointer comes first in the launch, and decides nothing else.
static bool is_likelier_pointer(const LaunchField *field, const LaunchField *other) {
    if (field->width != POINTER_BYTES || field->points_to != NONE || field->is_factor)
        return false;
    for (DecisionKind kind = 0; other && kind < DECIDES_BRANCH; kind++)
        if (field_decides(other, kind) && !field_decides(field, kind))
            return true;
    return !other;
}

static void apply_site(Observer *observer, const DecisionSite *site, Signature *signature,
                       bool finds_pointers) {
    WordSet words = origins_words(&observer->origins, site->taint);
    WordSet left = origins_words(&observer->origins, site->sides[0]),
            right = origins_words(&observer->origins, site->sides[1]);
    LaunchField *base = NULL;
    bool has_pointer = false;
    LIST_EACH (field, signature->fields) {
        uint32_t word = origins_word_number(&observer->origins, field->area, field->offset);
        if (!word_set_has(&words, word))
            continue;
        if (field->decides[site->kind] == NONE)
            field->decides[site->kind] = site->code_index;
        if (word_set_has(&left, word) != word_set_has(&right, word))
            note_way_round(field, site, word_set_has(&left, word));
        has_pointer |= field->points_to != NONE;
        base = is_likelier_pointer(field, base) ? field : base;
    }
    if (finds_pointers && base && !has_pointer)
        base->lacks_pointer = true;
}

Signature signature_observe(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                            const Launch *launch, uint32_t blocks, uint64_t instruction_limit) {
    Arena *scratch = arena_new(arena);
    Observer observer = observer_new(scratch, launch);
    RunHooks hooks = observer_hooks(&observer);
    const Run *run =
        run_launch(scratch, program, kernel, chip, launch, &(RunOptions){instruction_limit, blocks, &hooks});
    Signature signature = {.uses_block_number = observer.uses_block_number,
                           .instructions = run->instructions};
    signature.areas = arena_copy(arena, observer.areas, launch->areas.count * sizeof(AreaUse));
    list_fields(arena, &observer, &signature);
    LIST_EACH (site, observer.sites)
        apply_site(&observer, site, &signature, false);
    LIST_EACH (site, observer.sites)
        if (site->is_stray)
            apply_site(&observer, site, &signature, true);
    arena_free(scratch);
    return signature;
}

bool field_decides(const LaunchField *field, DecisionKind kind) {
    return field->decides[kind] != NONE;
}

bool field_matters(const LaunchField *field) {
    for (DecisionKind kind = 0; kind < DECIDES_OPERAND; kind++)
        if (field_decides(field, kind))
            return true;
    return false;
}

static const char *decision_text(Arena *arena, DecisionKind kind, const char *place) {
    switch (kind) {
    case DECIDES_TRIP_COUNT: return say(arena, "trip count of the loop at %s", place);
    case DECIDES_COPY_LENGTH: return say(arena, "length of the copy at %s", place);
    case DECIDES_MATRIX_SIZE: return say(arena, "size of the product at %s", place);
    case DECIDES_VECTOR_LENGTH: return say(arena, "length of the vector work at %s", place);
    case DECIDES_DIVISOR: return say(arena, "divisor at %s", place);
    case DECIDES_GLOBAL_ADDRESS: return say(arena, "global address at %s", place);
    case DECIDES_LOCAL_ADDRESS: return say(arena, "on-chip address at %s", place);
    case DECIDES_OPERAND: return say(arena, "operand of the vector work at %s", place);
    default: return say(arena, "outcome of the comparison at %s", place);
    }
}

const char *field_decisions(Arena *arena, const Program *program, const LaunchField *field, unsigned most) {
    Text text = text_new(arena);
    for (DecisionKind kind = 0; kind < DECISION_KINDS && most; kind++) {
        if (!field_decides(field, kind))
            continue;
        const char *place =
            format_string(arena, "0x%" PRIx64, program_address(program, field->decides[kind]));
        text_printf(&text, "%s%s", text.count ? ", " : "", decision_text(arena, kind, place));
        most--;
    }
    return text.count ? text_string(&text) : say(arena, "changes no time");
}

uint64_t field_value(const Launch *launch, const LaunchField *field) {
    return load_little_endian(launch->areas.items[field->area].bytes.items + field->offset, field->width);
}
