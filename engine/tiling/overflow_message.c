#include "tiling/overflow_message.h"

#include "base/failure.h"
#include "base/map.h"
#include "base/text.h"
#include "tiling/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define MAX_AMOUNT ((int64_t)1 << 50)

enum { MAX_NAME_LENGTH = 200 };

// Names: %m a memory, %b a buffer, %c another. Amounts: %r required, %a available, %o in use already.
// A space stands for any white space and punctuation.
static const struct {
    const char *pattern;
    ComplaintKind kind;
} FORMS[] = {
    // Triton's compiler, AscendNPU-IR
    {"%m overflow requires %r while %a", COMPLAINT_TOTAL},
    {"%m overflow requires at least %r while only %a", COMPLAINT_TOTAL},
    {"dma buffers in %m address space which may stall pipe Not reusing dma buffer needs %r while %a",
     COMPLAINT_REUSE},
    // TileLang
    {"allocation failed for %b required %r new memory available %a", COMPLAINT_ONE_BUFFER},
    {"allocation failed for %b memory allocate conflict with %c at %r", COMPLAINT_OVERLAP},
    {"limit exceeded for scope %m %r %a", COMPLAINT_TOTAL},
    {"Out of memory in scope %m Buffer %b Required size %r Current offset %o Memory limit %a",
     COMPLAINT_ONE_BUFFER},
};

// A log that Python has quoted has "\n" for its line ends, and one from a terminal has colour codes.
static const char *after_separators(const char *at) {
    for (;;) {
        if (at[0] == '\\' && at[1] == 'n')
            at += 2;
        else if (at[0] == '\033' && at[1] == '[')
            at += 2 + strspn(at + 2, "0123456789;") + (at[2 + strspn(at + 2, "0123456789;")] == 'm');
        else if (*at && strchr(" \t\n,:.>\"", *at))
            at++;
        else
            return at;
    }
}

// The bytes of "1,572,864 bits", "512 bytes" or "512".
static int64_t read_amount(const char **at, bool *has_unit) {
    int64_t amount = 0;
    for (; isdigit((unsigned char)**at) || (**at == ',' && isdigit((unsigned char)(*at)[1])); (*at)++)
        if (**at != ',')
            amount = MIN(amount * 10 + (**at - '0'), MAX_AMOUNT);
    const char *unit = *at + strspn(*at, " \t\n");
    bool is_bits = starts_with_word(unit, "bit");
    *has_unit = is_bits || starts_with_word(unit, "byte");
    if (*has_unit)
        *at = unit + word_length(unit);
    return is_bits ? (int64_t)divide_up((uint64_t)amount, 8) : amount;
}

// Such as "tmp_ub" or "wmma.matrix_a".
static size_t name_length(const char *at) {
    size_t length = 0;
    while (length <= MAX_NAME_LENGTH &&
           (isalnum((unsigned char)at[length]) || at[length] == '_' ||
            (length && at[length] == '.' && isalpha((unsigned char)at[length + 1]))))
        length++;
    return length;
}

typedef struct {
    const char *names[3]; // where %m, %b and %c start
    int64_t amounts[3];   // %r, %a and %o
} Captures;

static bool capture(char letter, const char **at, Captures *captures) {
    static const char NAMES[] = "mbc", AMOUNTS[] = "rao";
    const char *start = *at;
    bool has_unit;
    if (strchr(NAMES, letter)) {
        captures->names[strchr(NAMES, letter) - NAMES] = start;
        *at += name_length(start);
    } else if (isdigit((unsigned char)*start)) {
        captures->amounts[strchr(AMOUNTS, letter) - AMOUNTS] = read_amount(at, &has_unit);
    }
    return *at > start;
}

static bool matches(const char *pattern, const char *at, Captures *captures) {
    for (; *pattern; pattern++) {
        if (*pattern == ' ')
            at = after_separators(at);
        else if (*pattern == '%' ? !capture(*++pattern, &at, captures)
                                 : tolower((unsigned char)*at++) != tolower((unsigned char)*pattern))
            return false;
    }
    return true;
}

static const char *captured_name(Arena *arena, const char *start) {
    return start ? arena_substring(arena, start, name_length(start)) : NULL;
}

static Complaint complaint_of(Arena *arena, ComplaintKind kind, Captures captures) {
    const char *memory = captured_name(arena, captures.names[0]);
    Space space = memory ? memory_find(memory) : SPACE_NONE;
    // What is left is unsigned in TileLang, and wraps if buffers with addresses of their own pass the end.
    int64_t available =
        captures.amounts[1] == MAX_AMOUNT ? 0 : MAX(captures.amounts[1] - captures.amounts[2], 0);
    return (Complaint){kind,
                       space,
                       space == SPACE_NONE ? memory : space_name(space),
                       captured_name(arena, captures.names[1]),
                       captures.amounts[0],
                       available};
}

// Logs repeat an error in each traceback.
static void add_once(Arena *arena, Complaints *complaints, Names *seen, Complaint complaint) {
    const char *key = format_string(
        arena, "%d %s %s %" PRId64 " %" PRId64, complaint.kind, complaint.memory ? complaint.memory : "",
        complaint.buffer ? complaint.buffer : "", complaint.required, complaint.available);
    if (names_add(arena, seen, key) < complaints->count)
        return;
    if (complaints->count == LIMIT_COMPLAINTS)
        fail_as(arena, FAILURE_LIMIT,
                "the log has more than the limit of %d different overflows: give a part of it",
                LIMIT_COMPLAINTS);
    LIST_ADD(arena, *complaints, complaint);
}

static Complaints read_known_forms(Arena *arena, const char *text) {
    Complaints complaints = {0};
    Names seen = {0};
    for (const char *at = after_separators(text); *at; at = after_separators(at + MAX(word_length(at), 1))) {
        for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
            Captures captures = {0};
            if (matches(FORMS[i].pattern, at, &captures))
                add_once(arena, &complaints, &seen, complaint_of(arena, FORMS[i].kind, captures));
        }
    }
    return complaints;
}

// The last memory that is named on the line before `end`.
static Space memory_before(Arena *arena, const char *text, const char *end) {
    const char *at = end;
    while (at > text && at[-1] != '\n')
        at--;
    Space space = SPACE_NONE;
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

// In any other wording: the first two amounts with a unit from `at` on. `available` is 0 if there are not
// two.
static Complaint read_two_amounts(Arena *arena, const char *text, const char *at) {
    Complaint complaint = {COMPLAINT_TOTAL};
    while (*at && !complaint.available) {
        bool has_unit = false;
        if (!isdigit((unsigned char)*at)) {
            at++;
            continue;
        }
        int64_t amount = read_amount(&at, &has_unit);
        if (has_unit && complaint.required) {
            complaint.available = amount;
        } else if (has_unit && amount) {
            complaint.required = amount;
            complaint.space = memory_before(arena, text, at);
        }
    }
    complaint.memory = complaint.space == SPACE_NONE ? NULL : space_name(complaint.space);
    return complaint;
}

Complaints overflow_message_read(Arena *arena, const char *text) {
    text = text_as_plain(arena, text);
    Complaints complaints = read_known_forms(arena, text);
    if (complaints.count)
        return complaints;
    const char *start = word_in(text, "overflow");
    start = start ? start : word_in(text, "requires");
    Complaint complaint = read_two_amounts(arena, text, start ? start : text);
    if (!complaint.available)
        complaint = read_two_amounts(arena, text, text);
    if (!complaint.available)
        fail(arena,
             "the message must hold two sizes in bits or bytes, as in \"ub overflow, requires 3072000 bits "
             "while 1572864 bits available\"");
    LIST_ADD(arena, complaints, complaint);
    return complaints;
}

bool complaint_is_failure(const Complaint *complaint) {
    return complaint->kind == COMPLAINT_OVERLAP ||
           (complaint->kind != COMPLAINT_REUSE && complaint->required > complaint->available);
}
