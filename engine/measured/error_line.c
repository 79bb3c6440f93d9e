#include "measured/error_line.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { ADDRESS_BITS = 48, EXACT_BITS = 18 };
enum { MAX_HEAD_BYTES = 512, MAX_TAIL_BYTES = 4096, MAX_CAUSE_BYTES = 600, MAX_NEIGHBOUR_BYTES = 200 };
enum { MAX_RUN_AHEAD_BYTES = 16384 }; // far more code than the pipes' queues hold

typedef struct {
    Arena *arena;
    Excerpt text;
    ErrorLog log;
    Strings places; // of each line in the text
} LogReader;

static Excerpt before(const char *at, const char *limit, size_t max_bytes) {
    return (Excerpt){at - MIN((size_t)(at - limit), max_bytes), at};
}

static Excerpt after(const char *at, const char *limit, size_t max_bytes) {
    return (Excerpt){at, at + (limit > at ? MIN((size_t)(limit - at), max_bytes) : 0)};
}

// Where each value of a key is.
static Strings find_values(LogReader *reader, const char *key) {
    Strings values = {0};
    for (Excerpt rest = reader->text; (rest.start = log_value(rest, key));) {
        if (values.count == MAX_ERROR_REPORTS) {
            reader->log.is_cut = true;
            break;
        }
        LIST_ADD(reader->arena, values, rest.start);
    }
    return values;
}

// The text around one of these values, short of its neighbours.
static CoreReport report_at(const LogReader *reader, Strings values, size_t index) {
    const char *at = values.items[index];
    const char *previous = index > 0 ? values.items[index - 1] : reader->text.start;
    const char *next = index + 1 < values.count ? values.items[index + 1] : reader->text.end;
    return (CoreReport){before(at, previous, MAX_HEAD_BYTES), after(at, next, MAX_TAIL_BYTES)};
}

static bool read_address(const char *at, uint64_t *address) {
    if (!log_read_hex(at, address))
        return false;
    *address = bits(*address, ADDRESS_BITS - 1, 0);
    return true;
}

static uint32_t number_or_none(const char *at) {
    uint64_t number;
    return log_read_decimal(at, &number) && number < NONE ? (uint32_t)number : NONE;
}

static ErrorLine *add_line(LogReader *reader, const char *place) {
    LIST_ADD(reader->arena, reader->places, place);
    LIST_ADD(reader->arena, reader->log.lines, (ErrorLine){.core_id = NONE, .block = NONE, .count = 1});
    return &LIST_LAST(reader->log.lines);
}

// --- A core's own report: "pc start", "current", the units' registers, and "The extend info".

// The cause runs up to the next key, or to a full stop that ends a line. Failing both, it is one line.
static const char *read_cause(Arena *arena, Excerpt tail) {
    static const char *const ENDS[] = {"fixp_error0", "subErrType", "[FUNC", "\\n"};
    const char *start = log_value(tail, "errorStr");
    if (!start)
        return NULL;
    Excerpt cause = after(start, tail.end, MAX_CAUSE_BYTES);
    const char *limit = cause.end, *first_break = NULL;
    for (size_t i = 0; i < COUNT_OF(ENDS); i++)
        if (log_find(cause, ENDS[i]))
            cause.end = log_find(cause, ENDS[i]);
    for (const char *at = start; at < cause.end; at++)
        if (*at == '\n' && at[-1] == '.')
            cause.end = at;
        else if (*at == '\n' && !first_break)
            first_break = at;
    if (cause.end == limit && first_break && limit[-1] != '.')
        cause.end = first_break;
    return cause.end > start ? log_unfold(arena, cause) : NULL;
}

static void read_core(CoreReport report, ErrorLine *line) {
    const char *vector = log_after_last(report.head, "aivec");
    const char *cube = log_after_last(report.head, "aicore error");
    line->names_core = vector || cube;
    line->core = vector && (!cube || vector > cube) ? CORE_VECTOR : CORE_CUBE;
    line->core_id = number_or_none(log_after_last(report.head, "core id is"));
    line->block = number_or_none(log_value(report.tail, "blk"));
}

static const char *uncorrected_method(Arena *arena) {
    return say(arena, "This is where the scalar unit had got to. The log does not give the "
                      "failing instruction, which may be an earlier one.");
}

// The runtime puts the unit's bits in place of the low bits of "current".
static void correct_place(Arena *arena, ErrorLine *line) {
    const ErrorUnit *unit = &line->unit;
    uint64_t window = (uint64_t)1 << unit->known_bits;
    uint64_t replaced = line->current / window * window + unit->address_bits;
    uint64_t earlier = replaced > line->current ? replaced - window : replaced;
    uint64_t failing = earlier;
    line->is_exact = unit->known_bits >= EXACT_BITS;
    if (unit->known_bits == 0) {
        line->method = uncorrected_method(arena);
    } else if (!line->is_exact) {
        line->method = say(arena,
                           "The %s unit recorded only the low bits of its address. This is the last place "
                           "up to \"current\" that has them; it may be a whole number of KiB off.",
                           unit->name);
    } else if (earlier != replaced && line->current - earlier <= MAX_RUN_AHEAD_BYTES) {
        line->method =
            say(arena,
                "\"current\" was corrected with the address that the %s unit recorded. It had just "
                "passed a multiple of %s, so the runtime's own correction is that much too high.",
                unit->name, byte_size(arena, window));
    } else {
        failing = replaced;
        line->method =
            say(arena, "\"current\" was corrected with the address that the %s unit recorded.", unit->name);
    }
    line->has_offset = true;
    line->offset = failing - line->start;
}

static const char *find_current(Excerpt near) {
    const char *current = log_value(near, "current");
    return current ? current : log_value(near, "current pc");
}

// The "pc start" of each report. Other messages have one with no "current", and a core that holds two tasks
// repeats its own.
static Strings find_reports(LogReader *reader) {
    Strings all = find_values(reader, "pc start"), starts = {0}, reports = {0};
    for (size_t i = 0; i < all.count; i++)
        if (log_value(report_at(reader, all, i).head, "second pc start") != all.items[i])
            LIST_ADD(reader->arena, starts, all.items[i]);
    for (size_t i = 0; i < starts.count; i++) {
        Excerpt tail = report_at(reader, starts, i).tail;
        if (starts.count == 1 || find_current(after(tail.start, tail.end, MAX_NEIGHBOUR_BYTES)))
            LIST_ADD(reader->arena, reports, tail.start);
    }
    return reports;
}

static void read_report(LogReader *reader, CoreReport report) {
    uint64_t tagged_start, current, second;
    if (!log_read_hex(report.tail.start, &tagged_start) ||
        !(read_address(find_current(report.tail), &current) ||
          read_address(find_current(report.head), &current)))
        return;
    ErrorLine *line = add_line(reader, report.tail.start);
    line->start = bits(tagged_start, ADDRESS_BITS - 1, 0);
    line->current = current;
    line->unit = error_unit_read(report, tagged_start != line->start);
    if (read_address(log_value(report.tail, "second pc start"), &second) && second <= current &&
        (second > line->start || line->start > current))
        line->start = second;
    line->cause = read_cause(reader->arena, report.tail);
    read_core(report, line);
    correct_place(reader->arena, line);
}

// --- The runtime's own answers, which newer versions add: "Error PC information", "Error symbol
// information".

static void read_dumped_core(Excerpt head, ErrorLine *line) {
    uint32_t type = number_or_none(log_last_value(head, "coreType"));
    line->core_id = number_or_none(log_last_value(head, "coreId"));
    line->names_core = type != NONE;
    line->core = type == 0 ? CORE_CUBE : CORE_VECTOR;
}

static ErrorLine read_answer(CoreReport report) {
    ErrorLine answer = {.block = NONE, .count = 1};
    uint64_t file_start = 0, failing = 0;
    read_dumped_core(report.head, &answer);
    read_address(log_last_value(report.head, "originalStartPC"), &answer.start);
    read_address(log_last_value(report.head, "originalCurrentPC"), &answer.current);
    read_address(log_last_value(report.head, "fixedStartPC"), &file_start);
    read_address(log_last_value(report.head, "fixedCurrentPC"), &failing);
    bool has_fixed_offset = log_read_hex(report.tail.start, &answer.address);
    // One version gives the offset from the entry too, and means the entry by "fixedStartPC".
    answer.has_offset = log_read_hex(log_last_value(report.head, "rawPCOffset"), &answer.offset);
    // Where the runtime cannot find the start of the file, it counts from the entry.
    answer.has_address = has_fixed_offset && (answer.has_offset || file_start % LOAD_ALIGNMENT == 0);
    if (!answer.has_offset && has_fixed_offset && file_start && answer.start) {
        answer.has_offset = true;
        answer.offset = file_start + answer.address - answer.start;
    }
    // After a timeout no unit has an address, and the runtime passes "current" on as it is.
    answer.is_exact = !failing || failing != answer.current;
    return answer;
}

static bool is_same_core(const ErrorLine *a, const ErrorLine *b) {
    return a->core_id == NONE || b->core_id == NONE || a->core_id == b->core_id;
}

static ErrorLine *find_answered(const LogReader *reader, const ErrorLine *answer) {
    LIST_EACH (line, reader->log.lines)
        if (!line->has_address && answer->current && line->current == answer->current &&
            is_same_core(line, answer))
            return line;
    return NULL;
}

// The closing summary gives each place again, and names no core before it.
static bool repeats_answer(const LogReader *reader, const ErrorLine *answer) {
    LIST_EACH (line, reader->log.lines)
        if (!answer->current && line->has_address && line->address == answer->address)
            return true;
    return false;
}

static void take_answer(Arena *arena, ErrorLine *line, const ErrorLine *answer) {
    if (!line->method)
        *line = *answer;
    line->has_address = answer->has_address;
    line->address = answer->address;
    if (answer->has_offset) {
        line->has_offset = true;
        line->offset = answer->offset;
    }
    line->is_exact |= answer->is_exact;
    line->method =
        line->is_exact ? say(arena, "The runtime worked out this place itself.") : uncorrected_method(arena);
}

// The first "symbol=NAME+OFFSET". Returns what follows it, or NULL.
static const char *read_symbol(Arena *arena, Excerpt excerpt, ErrorLine *line) {
    while ((excerpt.start = log_value(excerpt, "symbol"))) {
        const char *name, *plus = log_skip_mark(log_read_name(arena, excerpt.start, &name), '+');
        if (log_read_hex(plus, &line->symbol_offset)) {
            line->symbol = name;
            return plus;
        }
    }
    return NULL;
}

static void read_answers(LogReader *reader, Strings offsets) {
    for (size_t i = 0; i < offsets.count; i++) {
        CoreReport report = report_at(reader, offsets, i);
        ErrorLine answer = read_answer(report);
        if ((!answer.has_address && !answer.has_offset) || repeats_answer(reader, &answer))
            continue;
        ErrorLine *line = find_answered(reader, &answer);
        line = line ? line : add_line(reader, report.tail.start);
        take_answer(reader->arena, line, &answer);
        // The summary's symbols belong to its own offsets.
        const char *summary = log_find(report.tail, "Group[");
        read_symbol(reader->arena, (Excerpt){report.tail.start, summary ? summary : report.tail.end}, line);
    }
}

// For a paste that lacks "Error PC information".
static void read_lone_symbols(LogReader *reader) {
    Strings symbols = find_values(reader, "symbol");
    size_t reports = reader->log.lines.count;
    for (size_t i = 0; i < symbols.count; i++) {
        Excerpt head = report_at(reader, symbols, i).head;
        ErrorLine answer = {.block = NONE, .count = 1};
        if (!read_symbol(reader->arena, head, &answer))
            continue;
        read_dumped_core(head, &answer);
        ErrorLine *line = NULL;
        for (size_t j = 0; j < reports && !line; j++)
            if (!reader->log.lines.items[j].symbol && is_same_core(&reader->log.lines.items[j], &answer))
                line = &reader->log.lines.items[j];
        answer.is_exact = !line || !line->cause || line->unit.name;
        line = line ? line : add_line(reader, head.end);
        take_answer(reader->arena, line, &answer);
        line->symbol = answer.symbol;
        line->symbol_offset = answer.symbol_offset;
    }
}

// --- The kernel's names, which follow the reports of all its cores.

static Strings read_names(Arena *arena, Excerpt rest) {
    const char *values[] = {rest.start, log_value(rest, "kernel info ext"), log_value(rest, "func_name")};
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *name;
        if (log_read_name(arena, values[i], &name) && !same_word(name, "none"))
            LIST_ADD(arena, names, name);
    }
    return names;
}

// Whether a later report, still before the name, has another entry on this kind of core. The name is then
// that one's, and this kernel's own was left out.
static bool is_earlier_kernel(const LogReader *reader, size_t index, const char *name) {
    const ErrorLine *line = &reader->log.lines.items[index];
    bool is_earlier = false;
    for (size_t i = index + 1; i < reader->places.count; i++) {
        const ErrorLine *later = &reader->log.lines.items[i];
        if (reader->places.items[i] < name && later->core == line->core && later->start && line->start)
            is_earlier = later->start != line->start;
    }
    return is_earlier;
}

static void add_names(LogReader *reader) {
    // Without "fault", the key is also in messages about kernels that ran well.
    Strings values = find_values(reader, "fault kernel_name");
    values = values.count ? values : find_values(reader, "kernel_name");
    for (size_t i = 0; values.count && i < reader->places.count; i++) {
        size_t next = 0;
        while (next < values.count && values.items[next] < reader->places.items[i])
            next++;
        ErrorLine *line = &reader->log.lines.items[i];
        // A name that comes first, or that the runtime's answer follows, is still theirs.
        if (next == values.count && (line->has_address || values.items[next - 1] < reader->places.items[0]))
            next--;
        if (next < values.count && !is_earlier_kernel(reader, i, values.items[next]))
            line->names = read_names(reader->arena, report_at(reader, values, next).tail);
    }
}

// --- Most cores of a launch fail alike.

static const char *first_name(const ErrorLine *line) {
    return line->names.count ? line->names.items[0] : NULL;
}

static bool is_same_place(const ErrorLine *a, const ErrorLine *b) {
    if (a->has_offset && b->has_offset)
        return a->offset == b->offset && (a->start - b->start) % LOAD_ALIGNMENT == 0;
    if (a->has_address && b->has_address)
        return a->address == b->address;
    return a->symbol && text_equals(a->symbol, b->symbol) && a->symbol_offset == b->symbol_offset;
}

// A report that was cut short, or parted from its second line by another process's, has no cause.
static ErrorLine *find_group(ErrorLines groups, const ErrorLine *line) {
    LIST_EACH (group, groups)
        if (is_same_place(group, line) && group->core == line->core &&
            text_equals(first_name(group), first_name(line)) &&
            (!group->cause || !line->cause || text_equals(group->cause, line->cause)))
            return group;
    return NULL;
}

static ErrorLines grouped_lines(Arena *arena, ErrorLines lines) {
    ErrorLines groups = {0};
    LIST_EACH (line, lines) {
        ErrorLine *group = find_group(groups, line);
        if (!group) {
            LIST_ADD(arena, groups, *line);
            continue;
        }
        group->count++;
        group->cause = group->cause ? group->cause : line->cause;
    }
    return groups;
}

ErrorLog error_log_read(Arena *arena, const char *name, const char *pasted) {
    const char *text = text_as_plain(arena, pasted);
    LogReader reader = {.arena = arena, .text = {text, text + strlen(text)}};
    Strings reports = find_reports(&reader), offsets = find_values(&reader, "fixedPCOffset");
    for (size_t i = 0; i < reports.count; i++)
        read_report(&reader, report_at(&reader, reports, i));
    if (offsets.count)
        read_answers(&reader, offsets);
    else
        read_lone_symbols(&reader);
    if (reader.log.lines.count == 0)
        fail(arena, "%s%s%s", name ? name : "", name ? ": " : "",
             say(arena,
                 "this is not an AI Core error line: it needs \"pc start:\" and \"current:\" with their "
                 "addresses, or \"fixedPCOffset=\""));
    add_names(&reader);
    reader.log.lines = grouped_lines(arena, reader.log.lines);
    return reader.log;
}
