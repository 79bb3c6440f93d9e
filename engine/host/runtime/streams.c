// std::cout and the string streams. A string buffer keeps its text in its own string and has no put area,
// which makes the inlined str() give that string.
#include "host/float.h"
#include "host/image.h"
#include "host/runtime/runtime.h"

#include <inttypes.h>
#include <string.h>

// basic_ios is a virtual base, whose offset stands 24 bytes before a vtable's functions.
enum { PRECISION = 8, WIDTH = 16, FLAGS = 24, STATE = 32, FILL = 224, HAS_FILL = 225, BUFFER = 232 };
enum { FACET = 240, IOS_BYTES = 264, BASE_OFFSET = 24, VTABLE_BYTES = 40 };
enum { BOOL_AS_WORD = 1, DECIMAL = 2, FIXED = 4, HEXADECIMAL = 8, ADJUST_LEFT = 0x20, OCTAL = 0x40 };
enum { SCIENTIFIC = 0x100, SHOW_BASE = 0x200, SHOW_POINT = 0x400, SHOW_PLUS = 0x800, SKIP_SPACE = 0x1000 };
enum { UPPER_CASE = 0x4000, AT_END = 2, FAILED = 4, OPEN_AT_END = 3 };
// A string buffer. Our two positions take the place of pointers that inlined code does not follow.
enum { READ_POSITION = 8, WRITE_POSITION = 32, MODE = 64, STRING = 72, BUFFER_FUNCTIONS = 16 };
enum { FACET_HAS_TABLE = 56, FACET_TABLE = 57, FACET_BYTES = 576, WIDEN_SLOT = 48 };

typedef enum { OUTPUT, INPUT, BOTH, KIND_COUNT } StreamKind;

static const struct {
    const char *name;
    uint64_t buffer_offset;
} KINDS[KIND_COUNT] = {
    {"basic_ostringstreamIc", 8}, {"basic_istringstreamIc", 16}, {"basic_stringstreamIc", 24}};

// Of a stream that both reads and writes.
enum { OUTPUT_PART = 16 };

static StreamKind kind_named(const char *name) {
    StreamKind kind = OUTPUT;
    while (kind < KIND_COUNT && !strstr(name, KINDS[kind].name))
        kind++;
    return kind;
}

static uint64_t ios_offset(StreamKind kind, bool is_cxx11) {
    return KINDS[kind].buffer_offset + STRING + (is_cxx11 ? CXX11_STRING_BYTES : 8);
}

static void start_ios(HostProcess *process, uint64_t ios, uint64_t buffer) {
    span_fill(process, (HostSpan){ios + PRECISION, IOS_BYTES - PRECISION}, 0);
    store_word(process, ios + PRECISION, 6);
    host_store(&process->memory, ios + FLAGS, 4, DECIMAL | SKIP_SPACE);
    store_word(process, ios + BUFFER, buffer);
    store_word(process, ios + FACET, process->runtime->character_facet);
}

static uint64_t second_argument(HostProcess *process) {
    next_integer(process);
    return next_integer(process);
}

// Three tables: for the object, its output part and its basic_ios.
static uint64_t new_vtables(HostProcess *process, uint64_t offset) {
    uint64_t tables = process_allocate(process, (uint64_t)3 * VTABLE_BYTES);
    store_word(process, tables, offset);
    store_word(process, tables + VTABLE_BYTES, offset - OUTPUT_PART);
    return tables;
}

void streams_start(HostProcess *process) {
    CRuntime *runtime = process->runtime;
    uint64_t facet = runtime->character_facet = process_allocate(process, FACET_BYTES);
    uint64_t functions = process_allocate(process, WIDEN_SLOT + 8);
    store_word(process, functions + WIDEN_SLOT, import_add_stub(process, "do_widen", second_argument));
    store_word(process, facet, functions);
    host_store(&process->memory, facet + FACET_HAS_TABLE, 1, 1);
    for (unsigned character = 0; character <= UINT8_MAX; character++)
        host_store(&process->memory, facet + FACET_TABLE + character, 1, character);
    for (unsigned is_cxx11 = 0; is_cxx11 < 2; is_cxx11++) {
        runtime->string_buffer_vtables[is_cxx11] = process_allocate(process, 128);
        for (StreamKind kind = OUTPUT; kind < KIND_COUNT; kind++)
            runtime->stream_vtables[is_cxx11][kind] = new_vtables(process, ios_offset(kind, is_cxx11));
    }
    runtime->console = process_allocate(process, STRING);
}

// The vtables that a class's bases have while it is constructed.
static uint64_t new_construction_table(HostProcess *process, uint64_t vtables, StreamKind kind) {
    enum { ENTRIES = 10, OF_OUTPUT_PART = 1 << 4 | 1 << 7 | 1 << 9 };
    uint64_t table = process_allocate(process, (uint64_t)8 * ENTRIES);
    for (uint64_t i = 0; i < ENTRIES; i++)
        store_word(process, table + 8 * i,
                   vtables + BASE_OFFSET + (kind == BOTH && OF_OUTPUT_PART >> i & 1 ? VTABLE_BYTES : 0));
    return table;
}

uint64_t stream_data(HostProcess *process, const char *name) {
    CRuntime *runtime = process->runtime;
    if (MATCHES_ANY(text_equals, name, "_ZSt4cout", "_ZSt4cerr", "_ZSt4clog")) {
        uint64_t stream = process_allocate(process, 8 + IOS_BYTES);
        store_word(process, stream, new_vtables(process, 8) + BASE_OFFSET);
        start_ios(process, stream + 8, runtime->console);
        return stream;
    }
    bool is_cxx11 = strstr(name, "__cxx11") != NULL, is_vtable = text_starts_with(name, "_ZTV");
    if (is_vtable && strstr(name, "basic_stringbufIc"))
        return runtime->string_buffer_vtables[is_cxx11];
    StreamKind kind = kind_named(name);
    if (kind == KIND_COUNT)
        return 0;
    uint64_t vtables = runtime->stream_vtables[is_cxx11][kind];
    return is_vtable                        ? vtables
           : text_starts_with(name, "_ZTT") ? new_construction_table(process, vtables, kind)
                                            : 0;
}

static uint64_t ios_of(HostProcess *process, uint64_t stream) {
    return stream + load_word(process, load_word(process, stream) - BASE_OFFSET);
}

static uint32_t flags_of(HostProcess *process, uint64_t stream) {
    return (uint32_t)host_load(&process->memory, ios_of(process, stream) + FLAGS, 4);
}

static StdString string_of(HostProcess *process, uint64_t buffer) {
    uint64_t vtable = load_word(process, buffer) - BUFFER_FUNCTIONS;
    const uint64_t *known = process->runtime->string_buffer_vtables;
    if (vtable != known[false] && vtable != known[true])
        process_stop_at_import(process);
    return (StdString){process, buffer + STRING, vtable == known[true]};
}

static void rewind_buffer(HostProcess *process, uint64_t buffer) {
    bool appends = host_load(&process->memory, buffer + MODE, 4) & OPEN_AT_END;
    store_word(process, buffer + READ_POSITION, 0);
    store_word(process, buffer + WRITE_POSITION,
               appends ? std_string_span(string_of(process, buffer)).size : 0);
}

static uint64_t initialise_ios(HostProcess *process) {
    uint64_t ios = next_integer(process);
    start_ios(process, ios, next_integer(process));
    return 0;
}

// With the table that gives its vtable, and then its buffer.
static uint64_t construct_base(HostProcess *process) {
    uint64_t stream = next_integer(process), table = next_integer(process);
    store_word(process, stream, load_word(process, table));
    start_ios(process, ios_of(process, stream),
              import_name_has(process, "streambuf") ? next_integer(process) : 0);
    return 0;
}

static void start_buffer(HostProcess *process, uint64_t buffer, bool is_cxx11) {
    span_fill(process, (HostSpan){buffer, STRING}, 0);
    store_word(process, buffer, process->runtime->string_buffer_vtables[is_cxx11] + BUFFER_FUNCTIONS);
    StdString string = std_string_start(process, buffer + STRING, is_cxx11);
    if (import_name_has(process, "ERK"))
        std_string_replace(string, 0, 0,
                           std_string_span((StdString){process, next_integer(process), is_cxx11}));
    if (import_name_has(process, "Openmode"))
        host_store(&process->memory, buffer + MODE, 4, next_integer(process));
    rewind_buffer(process, buffer);
}

static uint64_t construct_buffer(HostProcess *process) {
    start_buffer(process, next_integer(process), import_name_has(process, "__cxx11"));
    return 0;
}

static uint64_t construct(HostProcess *process) {
    StreamKind kind = kind_named(process->import_name);
    bool is_cxx11 = import_name_has(process, "__cxx11");
    if (kind == KIND_COUNT)
        process_stop_at_import(process);
    uint64_t stream = next_integer(process), buffer = stream + KINDS[kind].buffer_offset;
    uint64_t vtable = process->runtime->stream_vtables[is_cxx11][kind] + BASE_OFFSET;
    store_word(process, stream, vtable);
    if (kind == BOTH)
        store_word(process, stream + OUTPUT_PART, vtable + VTABLE_BYTES);
    start_buffer(process, buffer, is_cxx11);
    start_ios(process, ios_of(process, stream), buffer);
    return 0;
}

// `this` is a string stream or its buffer.
static uint64_t next_buffer(HostProcess *process) {
    StreamKind kind = kind_named(process->import_name);
    return next_integer(process) + (kind == KIND_COUNT ? 0 : KINDS[kind].buffer_offset);
}

static uint64_t destroy(HostProcess *process) {
    std_string_destroy(
        (StdString){process, next_buffer(process) + STRING, import_name_has(process, "__cxx11")});
    return 0;
}

static uint64_t get_text(HostProcess *process) {
    uint64_t result = next_result_address(process);
    StdString string = string_of(process, next_buffer(process));
    std_string_replace(std_string_start(process, result, string.is_cxx11), 0, 0, std_string_span(string));
    return result;
}

static uint64_t set_text(HostProcess *process) {
    uint64_t buffer = next_buffer(process);
    StdString string = string_of(process, buffer), text = {process, next_integer(process), string.is_cxx11};
    std_string_replace(string, 0, UINT64_MAX, std_string_span(text));
    rewind_buffer(process, buffer);
    return 0;
}

static uint64_t synchronise(HostProcess *process) {
    rewind_buffer(process, next_integer(process));
    return 0;
}

static void put(HostProcess *process, uint64_t stream, HostSpan text) {
    uint64_t buffer = load_word(process, ios_of(process, stream) + BUFFER);
    if (buffer == process->runtime->console) {
        process_log(process, span_bytes(process, text));
        return;
    }
    uint64_t position = load_word(process, buffer + WRITE_POSITION);
    std_string_replace(string_of(process, buffer), position, text.size, text);
    store_word(process, buffer + WRITE_POSITION, position + text.size);
}

static uint64_t put_repeated(HostProcess *process, uint64_t stream, uint8_t character, uint64_t count) {
    HostSpan text = {heap_allocate(process, count), count};
    span_fill(process, text, character);
    put(process, stream, text);
    heap_free(process, text.address);
    return stream;
}

static uint64_t put_field(HostProcess *process, uint64_t stream, HostSpan text) {
    HostMemory *memory = &process->memory;
    uint64_t ios = ios_of(process, stream), width = load_word(process, ios + WIDTH);
    uint64_t padding = (int64_t)width > (int64_t)text.size ? width - text.size : 0;
    uint8_t fill = host_load(memory, ios + HAS_FILL, 1) ? (uint8_t)host_load(memory, ios + FILL, 1) : ' ';
    bool is_left = flags_of(process, stream) & ADJUST_LEFT;
    store_word(process, ios + WIDTH, 0);
    if (padding && !is_left)
        put_repeated(process, stream, fill, padding);
    put(process, stream, text);
    return padding && is_left ? put_repeated(process, stream, fill, padding) : stream;
}

static uint64_t put_own_field(HostProcess *process, uint64_t stream, Bytes bytes) {
    host_count_steps(&process->cpu, 32 + bytes.size);
    HostSpan text = {process_place_bytes(process, bytes), bytes.size};
    put_field(process, stream, text);
    heap_free(process, text.address);
    return stream;
}

static const char *real_text(HostProcess *process, uint64_t stream, double value) {
    uint32_t flags = flags_of(process, stream);
    const char *conversions = flags & FIXED ? "fF" : flags & SCIENTIFIC ? "eE" : "gG";
    const char *options = flags & SHOW_PLUS ? flags & SHOW_POINT ? "+#" : "+" : flags & SHOW_POINT ? "#" : "";
    Text text = text_new(process->arena);
    format_real(process, &text, options, 0, (int16_t)load_word(process, ios_of(process, stream) + PRECISION),
                conversions[(flags & UPPER_CASE) != 0], value);
    return text_string(&text);
}

// `type` is its letter in a mangled name.
static const char *integer_text(HostProcess *process, uint32_t flags, char type, uint64_t value) {
    unsigned width = type == 'b' ? 8 : strchr("st", type) ? 16 : strchr("ij", type) ? 32 : 64;
    Arena *arena = process->arena;
    value = bits(value, width - 1, 0);
    if (type == 'b' && flags & BOOL_AS_WORD)
        return value ? "true" : "false";
    bool shows_base = value && (flags & SHOW_BASE || type == 'v');
    if (flags & HEXADECIMAL && flags & UPPER_CASE)
        return format_string(arena, "%s%" PRIX64, shows_base ? "0X" : "", value);
    if (flags & HEXADECIMAL || type == 'v')
        return format_string(arena, "%s%" PRIx64, shows_base ? "0x" : "", value);
    if (flags & OCTAL)
        return format_string(arena, "%s%" PRIo64, shows_base ? "0" : "", value);
    if (!strchr("silx", type))
        return format_string(arena, "%" PRIu64, value);
    return format_string(arena, flags & SHOW_PLUS ? "%+" PRId64 : "%" PRId64, sign_extend(value, width));
}

// The type ends the name of operator<<, and the template arguments of _M_insert.
static uint64_t put_number(HostProcess *process) {
    const char *name = process->import_name, *arguments_end = strstr(name, "EERSoT_");
    char type = (arguments_end ? arguments_end : name + strlen(name))[-1];
    uint64_t stream = next_integer(process);
    if (!strchr("bstijlmxyvfd", type))
        process_stop_at_import(process);
    const char *text = type == 'f' ? real_text(process, stream, next_float(process))
                       : type == 'd'
                           ? real_text(process, stream, next_double(process))
                           : integer_text(process, flags_of(process, stream), type, next_integer(process));
    return put_own_field(process, stream, text_bytes(text));
}

static uint64_t put_span(HostProcess *process) {
    uint64_t stream = next_integer(process);
    return put_field(process, stream, next_span(process));
}

static uint64_t put_c_string(HostProcess *process) {
    uint64_t stream = next_integer(process);
    return put_field(process, stream, next_c_string(process));
}

static uint64_t put_string(HostProcess *process) {
    uint64_t stream = next_integer(process);
    StdString string = {process, next_integer(process), import_name_has(process, "__cxx11")};
    return put_field(process, stream, std_string_span(string));
}

static uint64_t put_character(HostProcess *process) {
    uint64_t stream = next_integer(process);
    return put_own_field(process, stream, (Bytes){&(uint8_t){(uint8_t)next_integer(process)}, 1});
}

static uint64_t write_span(HostProcess *process) {
    uint64_t stream = next_integer(process);
    put(process, stream, next_span(process));
    return stream;
}

static uint64_t write_character(HostProcess *process) {
    uint64_t stream = next_integer(process);
    return put_repeated(process, stream, (uint8_t)next_integer(process), 1);
}

static uint64_t end_line(HostProcess *process) {
    return put_repeated(process, next_integer(process), '\n', 1);
}

// Such as std::endl or std::hex.
static uint64_t manipulate(HostProcess *process) {
    uint64_t stream = next_integer(process), function = next_integer(process);
    uint64_t argument = import_name_has(process, "ios") ? ios_of(process, stream) : stream;
    process_call(process, function, &argument, 1);
    return stream;
}

static uint64_t set_format(HostProcess *process) {
    uint64_t stream = next_integer(process), value = next_integer(process), ios = ios_of(process, stream);
    if (import_name_has(process, "_Setfill"))
        host_store(&process->memory, ios + FILL, 2, 0x100 | (uint8_t)value);
    else
        store_word(process, ios + (import_name_has(process, "_Setw") ? WIDTH : PRECISION),
                   (uint64_t)sign_extend(value, 32));
    return stream;
}

static uint64_t set_state(HostProcess *process) {
    uint64_t ios = next_integer(process);
    host_store(&process->memory, ios + STATE, 4, next_integer(process));
    return 0;
}

static uint64_t next_state(HostProcess *process) {
    return host_load(&process->memory, next_integer(process) + STATE, 4);
}

static uint64_t is_good(HostProcess *process) {
    return !next_state(process);
}

static uint64_t is_at_end(HostProcess *process) {
    return (next_state(process) & AT_END) != 0;
}

static uint64_t is_sound(HostProcess *process) {
    return !(next_state(process) & ~(uint64_t)AT_END);
}

static uint64_t has_failed(HostProcess *process) {
    return !is_sound(process);
}

static uint64_t get_line(HostProcess *process) {
    uint64_t stream = next_integer(process), ios = ios_of(process, stream);
    StdString line = {process, next_integer(process), import_name_has(process, "__cxx11")};
    // The delimiter is a third parameter, after the string's template arguments.
    uint8_t delimiter = ends_with_word(process->import_name, "_") ? (uint8_t)next_integer(process) : '\n';
    uint64_t buffer = load_word(process, ios + BUFFER), state = host_load(&process->memory, ios + STATE, 4);
    if (state) {
        host_store(&process->memory, ios + STATE, 4, state | FAILED);
        return stream;
    }
    HostSpan text = std_string_span(string_of(process, buffer));
    uint64_t start = MIN(load_word(process, buffer + READ_POSITION), text.size), end = start;
    for (; end < text.size && host_load(&process->memory, text.address + end, 1) != delimiter; end++)
        host_count_steps(&process->cpu, 1);
    std_string_replace(line, 0, UINT64_MAX, (HostSpan){text.address + start, end - start});
    store_word(process, buffer + READ_POSITION, end + 1);
    host_store(&process->memory, ios + STATE, 4,
               end < text.size ? 0
               : end > start   ? AT_END
                               : AT_END | FAILED);
    return stream;
}

#define TRAITS "IcSt11char_traitsIcE"
#define BASIC_IOS "St9basic_ios" TRAITS "E"
#define STRING_STREAM "St*stringstream" TRAITS "SaIcEE"
#define STRING_BUFFER "St*basic_stringbuf" TRAITS "SaIcEE"

const Import STREAM_IMPORTS[] = {
    {"_ZNSt8ios_base4Init*", give_zero},
    {"_ZSt21ios_base_library_initv", give_zero},
    {"_ZNSt8ios_baseC2Ev", give_zero},
    {"_ZNSt8ios_baseD2Ev", give_zero},
    {"_ZNSt6localeC1Ev", give_zero},
    {"_ZNSt6localeD1Ev", give_zero},
    {"_ZNKSt5ctypeIcE13_M_widen_initEv", give_zero},
    {"_ZN" BASIC_IOS "4initE*", initialise_ios},
    {"_ZN" BASIC_IOS "5clearE*", set_state},
    {"_ZNK" BASIC_IOS "cvbEv", is_sound},
    {"_ZNK" BASIC_IOS "ntEv", has_failed},
    {"_ZNK" BASIC_IOS "4failEv", has_failed},
    {"_ZNK" BASIC_IOS "4goodEv", is_good},
    {"_ZNK" BASIC_IOS "3eofEv", is_at_end},
    {"_ZNK" BASIC_IOS "5widenEc", second_argument},
    {"_ZNSoC2E*", construct_base},
    {"_ZNSiC2E*", construct_base},
    {"_ZNSdC2E*", construct_base},
    {"_ZNSoD2Ev", give_zero},
    {"_ZNSiD2Ev", give_zero},
    {"_ZNSdD2Ev", give_zero},

    {"_ZN" STRING_STREAM "C1Ev", construct},
    {"_ZN" STRING_STREAM "C1E*Openmode", construct},
    {"_ZN" STRING_BUFFER "C*Openmode", construct_buffer},
    {"_ZN" STRING_STREAM "D1Ev", destroy},
    {"_ZN" STRING_BUFFER "D*Ev", destroy},
    {"_ZNK" STRING_STREAM "3strEv", get_text},
    {"_ZNK" STRING_BUFFER "3strEv", get_text},
    {"_ZN" STRING_STREAM "3strERK*", set_text},
    {"_ZN" STRING_BUFFER "3strERK*", set_text},
    {"_ZN" STRING_BUFFER "7_M_syncE*", synchronise},
    {"_ZSt7getline" TRAITS "*", get_line},

    {"_ZNSolsEPF*", manipulate},
    {"_ZNSolsE*", put_number},
    {"_ZNSo9_M_insertI*", put_number},
    {"_ZSt16__ostream_insert" TRAITS "*", put_span},
    {"_ZStlsISt11char_traitsIcEE*_PKc", put_c_string},
    {"_ZStlsISt11char_traitsIcEE*_c", put_character},
    {"_ZStlsISt11char_traitsIcEE*_h", put_character},
    {"_ZStlsISt11char_traitsIcEE*_a", put_character},
    {"_ZStls" TRAITS "SaIcEE*", put_string},
    {"_ZStls" TRAITS "*St5_Setw", set_format},
    {"_ZStls" TRAITS "*St13_Setprecision", set_format},
    {"_ZStls" TRAITS "*St8_Setfill*", set_format},
    {"_ZNSo5writeE*", write_span},
    {"_ZNSo3putEc", write_character},
    {"_ZSt4endl" TRAITS "*", end_line},
    {"_ZNSo5flushEv", give_first_argument},
    {"_ZSt5flush" TRAITS "*", give_first_argument},
    {0},
};
