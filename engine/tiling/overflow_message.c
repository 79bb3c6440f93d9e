#include "tiling/overflow_message.h"

#include "base/failure.h"
#include "base/text.h"
#include "base/words.h"
#include "tiling/memory.h"

#include <ctype.h>
#include <string.h>

#define MOST_AMOUNT ((int64_t)1 << 50)

// The bytes of "1,572,864 bits" or "512 bytes" at `at`; else 0. Moves past the digits.
static int64_t read_amount(const char **at) {
    int64_t amount = 0;
    for (; isdigit((unsigned char)**at) || (**at == ',' && isdigit((unsigned char)(*at)[1])); (*at)++)
        if (**at != ',')
            amount = MIN(amount * 10 + (**at - '0'), MOST_AMOUNT);
    const char *unit = *at + strspn(*at, " \t\r\n\xc2\xa0"); // web pages add no-break spaces
    if (starts_with_word(unit, "bit"))
        return (int64_t)divide_up((uint64_t)amount, 8);
    return starts_with_word(unit, "byte") ? amount : 0;
}

// The last memory that is named on the line before `end`.
static Space memory_before(Arena *arena, const char *text, const char *end) {
    const char *at = end;
    while (at > text && at[-1] != '\n')
        at--;
    Space space = SPACE_UB;
    for (size_t length; at < end; at += MAX(length, 1)) {
        length = word_length(at);
        bool is_file_ending = at > text && at[-1] == '.';
        Space named = length > 1 && length < 8 && !is_file_ending
                          ? memory_find(arena_substring(arena, at, length))
                          : SPACE_NONE;
        space = named == SPACE_NONE ? space : named;
    }
    return space;
}

// The first two amounts from `at` on. `available` is 0 if there are not two.
static OverflowMessage read_amounts(Arena *arena, const char *text, const char *at) {
    OverflowMessage message = {0};
    while (*at && !message.available) {
        if (!isdigit((unsigned char)*at)) {
            at++;
        } else if (message.required) {
            message.available = read_amount(&at);
        } else if ((message.required = read_amount(&at))) {
            message.space = memory_before(arena, text, at);
        }
    }
    return message;
}

OverflowMessage overflow_message_read(Arena *arena, const char *text) {
    const char *start = word_in(text, "overflow");
    start = start ? start : word_in(text, "requires");
    OverflowMessage message = read_amounts(arena, text, start ? start : text);
    if (!message.available)
        message = read_amounts(arena, text, text);
    if (!message.available)
        fail(arena,
             "the message must hold two sizes in bits or bytes, as in \"ub overflow, requires 3072000 bits "
             "while 1572864 bits available\"");
    return message;
}

static const char *count(Arena *arena, int64_t number) {
    return grouped(arena, (uint64_t)number);
}

static const char *compare_with_plan(Arena *arena, OverflowMessage message, const MemoryBudget *memory) {
    int64_t planned = memory->used;
    LIST_EACH (part, memory->parts)
        planned -= part->kind == PART_RESERVED ? part->bytes : 0;
    if (planned == 0)
        return NULL;
    if (planned == message.required)
        return say(arena, "The plan's buffers and scratch come to exactly this.");
    if (2 * planned == message.required)
        return say(arena,
                   "This is exactly twice the plan's buffers and scratch: the compiler doubles them all.");
    if (planned < message.required)
        return say(
            arena,
            "The plan accounts for %s of these bytes. The other %s are copies or scratch that it lacks.",
            count(arena, planned), count(arena, message.required - planned));
    return say(arena, "The plan has %s bytes more than the compiler asked for.",
               count(arena, planned - message.required));
}

Strings overflow_message_explain(Arena *arena, OverflowMessage message, const Plan *plan,
                                 const Budget *budget) {
    const char *name = space_name(message.space);
    int64_t required = message.required, available = message.available;
    const char *sentences[6] = {
        required > available
            ? say(arena, "The compiler wants %s bytes of %s and has %s: over by %s bytes.",
                  count(arena, required), name, count(arena, available), count(arena, required - available))
            : say(arena, "The compiler wants %s bytes of %s and has %s, which is enough.",
                  count(arena, required), name, count(arena, available)),
        say(arena,
            "That is %s values of 32 bits, or 2 × %s if they are double-buffered; twice as many of 16 bits.",
            count(arena, required / 4), count(arena, required / 8)),
    };
    if (required > available)
        sentences[2] = say(arena, "It fits if all buffers shrink to %d%% of their size.",
                           (int)(100 * available / required));
    if (required > available && required <= 2 * available)
        sentences[3] =
            say(arena, "If the compiler doubles every buffer, turning multi-buffering off is enough.");
    const MemoryBudget *memory = &budget->memories.items[message.space - SPACE_UB];
    sentences[4] = compare_with_plan(arena, message, memory);
    if (available > memory->capacity || available < memory->capacity - API_RESERVE_BYTES)
        sentences[5] = say(arena, "The %s has %s bytes of %s, so the message may be about another chip.",
                           plan->chip->name, count(arena, memory->capacity), name);
    Strings said = {0};
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        if (sentences[i])
            LIST_ADD(arena, said, sentences[i]);
    return said;
}
