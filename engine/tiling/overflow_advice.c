// What a compiler's complaint means, and how it compares with a plan.
#include "base/i18n.h"
#include "base/text.h"
#include "tiling/memory.h"
#include "tiling/overflow_message.h"

static const char *count(Arena *arena, int64_t number) {
    return grouped(arena, (uint64_t)number);
}

static const char *compare_with_plan(Arena *arena, int64_t required, const MemoryBudget *memory) {
    int64_t planned = memory_planned_bytes(memory);
    if (planned == 0)
        return NULL;
    if (planned == required)
        return say(arena, "The plan's buffers and scratch come to exactly this.");
    if (2 * planned == required)
        return say(arena,
                   "This is exactly twice the plan's buffers and scratch: the compiler doubles them all.");
    if (planned < required)
        return say(
            arena,
            "The plan accounts for %s of these bytes. The other %s are copies or scratch that it lacks.",
            count(arena, planned), count(arena, required - planned));
    return say(arena, "The plan has %s bytes more than the compiler asked for.",
               count(arena, planned - required));
}

static void add(Arena *arena, Strings *said, const char *sentence) {
    if (sentence)
        LIST_ADD(arena, *said, sentence);
}

static Strings explain_total(Arena *arena, const Complaint *complaint) {
    const char *name = complaint->memory ? complaint->memory : say(arena, "a memory that it does not name");
    int64_t required = complaint->required, available = complaint->available;
    Strings said = {0};
    add(arena, &said,
        required > available
            ? say(arena, "The compiler wants %s bytes of %s and has %s: over by %s bytes.",
                  count(arena, required), name, count(arena, available), count(arena, required - available))
            : say(arena, "The compiler wants %s bytes of %s and has %s, which is enough.",
                  count(arena, required), name, count(arena, available)));
    add(arena, &said,
        say(arena,
            "That is %s values of 32 bits, or 2 × %s if they are double-buffered; twice as many of 16 bits.",
            count(arena, required / 4), count(arena, required / 8)));
    if (required > available)
        add(arena, &said,
            say(arena, "It fits if all buffers shrink to %d%% of their size.",
                (int)(100 * available / required)));
    if (required > available && required <= 2 * available)
        add(arena, &said,
            say(arena, "If the compiler doubles every buffer, turning multi-buffering off is enough."));
    return said;
}

// The 950's compiler may set aside 32 KiB more, as the data cache of SIMT code.
static const char *compare_with_chip(Arena *arena, int64_t available, const Chip *chip,
                                     const MemoryBudget *memory) {
    const int64_t simt_cache_bytes = chip->family == FAMILY_A5 && memory->space == SPACE_UB ? 32 << 10 : 0;
    if (available <= memory->capacity &&
        available >= memory->capacity - MAX(simt_cache_bytes, API_RESERVE_BYTES))
        return NULL;
    return say(arena, "The %s has %s bytes of %s, so the message may be about another chip.", chip->name,
               count(arena, memory->capacity), space_name(memory->space));
}

static Strings explain_one_buffer(Arena *arena, const Complaint *complaint, const Budget *budget) {
    int64_t required = complaint->required, available = complaint->available;
    Strings said = {0};
    add(arena, &said,
        required > available
            ? say(arena,
                  "TileLang cannot place %s: it takes %s bytes and %s are left, so it is over by %s bytes.",
                  complaint->buffer, count(arena, required), count(arena, available),
                  count(arena, required - available))
            : say(arena, "%s takes %s bytes and %s are left, which is enough.", complaint->buffer,
                  count(arena, required), count(arena, available)));
    add(arena, &said, say(arena, "Buffers that come after it are not counted yet, so more may be needed."));
    if (starts_with_word(complaint->buffer, "tmp_ub"))
        add(arena, &said,
            say(arena,
                "%s is the scratch that TileLang adds in UB for calls such as pow, sort and the reductions. "
                "A plan "
                "counts it if those calls get TileLang's scratch (--scratch tilelang).",
                complaint->buffer));
    LIST_EACH (memory, budget->memories)
        if (required > available && memory_tilelang_excess(budget, memory) == required - available)
            add(arena, &said,
                say(arena, "The plan's buffers and scratch in %s are over by exactly this.",
                    space_name(memory->space)));
    return said;
}

Strings complaint_explain(Arena *arena, const Complaint *complaint, const Budget *budget) {
    Strings said = {0};
    switch (complaint->kind) {
    case COMPLAINT_ONE_BUFFER: return explain_one_buffer(arena, complaint, budget);
    case COMPLAINT_OVERLAP:
        add(arena, &said,
            say(arena,
                "This is no overflow: the address given to %s, %s, overlaps another buffer that is in use. "
                "Move one "
                "of them in T.annotate_address.",
                complaint->buffer, count(arena, complaint->required)));
        return said;
    case COMPLAINT_REUSE:
        add(arena, &said,
            say(arena,
                "This is a warning: %s fits only because the compiler reuses buffers of transfers, which can "
                "stall "
                "a pipe. Without that it wants %s bytes and has %s.",
                complaint->memory, count(arena, complaint->required), count(arena, complaint->available)));
        return said;
    case COMPLAINT_TOTAL: said = explain_total(arena, complaint); break;
    }
    if (complaint->space != SPACE_NONE) {
        const MemoryBudget *memory = &LIST_AT(budget->memories, (size_t)(complaint->space - SPACE_UB));
        add(arena, &said, compare_with_plan(arena, complaint->required, memory));
        add(arena, &said, compare_with_chip(arena, complaint->available, budget->chip, memory));
    }
    return said;
}
