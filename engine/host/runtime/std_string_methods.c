// The methods of std::string, for both ABIs. Overloads share a stand-in, which reads its parameters from the
// mangled name: m is a size, c a character, PKc a C string, RKS a string and OS one that may be moved from.
#include "host/runtime/runtime.h"

#include <string.h>

#define CXX11_STRING "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
#define NOT_FOUND UINT64_MAX

enum { CXX11_SIZE = 8, CXX11_LOCAL = 16 };

typedef struct {
    StdString self;
    const char *parameters; // those that are not yet taken
} Method;

static Method open_method(HostProcess *process) {
    const char *class_name = strstr(process->import_name, CXX11_STRING);
    const char *at = class_name ? class_name + strlen(CXX11_STRING) : strstr(process->import_name, "Ss") + 2;
    // No method's name has this letter.
    at += strcspn(at, "E");
    return (Method){{process, next_integer(process), class_name != NULL}, at + (*at != 0)};
}

static bool takes(Method *method, const char *parameter) {
    bool is_next = text_starts_with(method->parameters, parameter);
    method->parameters += is_next ? strlen(parameter) : 0;
    return is_next;
}

static bool takes_string(Method *method) {
    return takes(method, "RKSs") || takes(method, "RKS4_") || takes(method, "OSs") || takes(method, "OS4_");
}

static StdString next_string(Method *method) {
    return (StdString){method->self.process, next_integer(method->self.process), method->self.is_cxx11};
}

// A position and a size come next.
static HostSpan next_part(HostProcess *process, HostSpan whole) {
    uint64_t position = next_integer(process), size = next_integer(process);
    if (position > whole.size)
        stop_at_exception(process, "std::out_of_range", "basic_string");
    return (HostSpan){whole.address + position, MIN(size, whole.size - position)};
}

static HostSpan take_text(Method *method) {
    HostProcess *process = method->self.process;
    if (takes(method, "PKcm"))
        return next_span(process);
    if (takes(method, "PKc"))
        return next_c_string(process);
    if (!takes_string(method))
        process_stop_at_import(process);
    HostSpan whole = std_string_span(next_string(method));
    if (takes(method, "mm"))
        return next_part(process, whole);
    if (*method->parameters == 'm')
        process_stop_at_import(process);
    return whole;
}

// With whatever the remaining parameters give.
static uint64_t splice(Method *method, uint64_t position, uint64_t removed) {
    HostProcess *process = method->self.process;
    bool is_repeated = takes(method, "mc");
    if (is_repeated || takes(method, "c")) {
        uint64_t count = is_repeated ? next_integer(process) : 1;
        uint8_t character = (uint8_t)next_integer(process);
        span_fill(process, (HostSpan){std_string_open(method->self, position, removed, count), count},
                  character);
    } else {
        std_string_replace(method->self, position, removed, take_text(method));
    }
    return method->self.object;
}

static uint64_t construct(HostProcess *process) {
    Method method = open_method(process);
    std_string_start(process, method.self.object, method.self.is_cxx11);
    if (takes(&method, "v") || takes(&method, "RKSaIcE") || takes(&method, "RKS3_"))
        return 0;
    return splice(&method, 0, 0);
}

static uint64_t construct_from_range(HostProcess *process) {
    Method method = open_method(process);
    uint64_t start = next_integer(process), end = next_integer(process);
    std_string_replace(std_string_start(process, method.self.object, method.self.is_cxx11), 0, 0,
                       (HostSpan){start, end - start});
    return 0;
}

static uint64_t construct_by_moving(HostProcess *process) {
    Method method = open_method(process);
    StdString other = next_string(&method);
    std_string_replace(std_string_start(process, method.self.object, method.self.is_cxx11), 0, 0,
                       std_string_span(other));
    std_string_destroy(other);
    std_string_start(process, other.object, other.is_cxx11);
    return 0;
}

static uint64_t destroy(HostProcess *process) {
    std_string_destroy(open_method(process).self);
    return 0;
}

static uint64_t assign(HostProcess *process) {
    Method method = open_method(process);
    return splice(&method, 0, NOT_FOUND);
}

static uint64_t append(HostProcess *process) {
    Method method = open_method(process);
    return splice(&method, std_string_span(method.self).size, 0);
}

static uint64_t take_size(Method *method) {
    if (!takes(method, "m"))
        process_stop_at_import(method->self.process);
    return next_integer(method->self.process);
}

static uint64_t insert(HostProcess *process) {
    Method method = open_method(process);
    return splice(&method, take_size(&method), 0);
}

static uint64_t replace(HostProcess *process) {
    Method method = open_method(process);
    uint64_t position = take_size(&method);
    return splice(&method, position, take_size(&method));
}

static uint64_t erase(HostProcess *process) {
    Method method = open_method(process);
    uint64_t position = next_integer(process);
    std_string_open(method.self, position, next_integer(process), 0);
    return method.self.object;
}

static uint64_t clear(HostProcess *process) {
    return std_string_open(open_method(process).self, 0, NOT_FOUND, 0);
}

static uint64_t pop_back(HostProcess *process) {
    StdString self = open_method(process).self;
    return std_string_open(self, std_string_span(self).size - 1, 1, 0);
}

// The caller fills the gap, unless it gives a text.
static uint64_t mutate(HostProcess *process) {
    StdString self = open_method(process).self;
    uint64_t position = next_integer(process), removed = next_integer(process);
    HostSpan text = self.is_cxx11 ? next_span(process) : (HostSpan){0, next_integer(process)};
    if (text.address)
        std_string_replace(self, position, removed, text);
    else
        std_string_open(self, position, removed, text.size);
    return 0;
}

static uint64_t resize(HostProcess *process) {
    Method method = open_method(process);
    uint64_t size = take_size(&method), kept = MIN(size, std_string_span(method.self).size);
    uint8_t character = takes(&method, "c") ? (uint8_t)next_integer(process) : 0;
    span_fill(process, (HostSpan){std_string_open(method.self, kept, NOT_FOUND, size - kept), size - kept},
              character);
    return 0;
}

static uint64_t reserve(HostProcess *process) {
    Method method = open_method(process);
    std_string_reserve(method.self, takes(&method, "m") ? next_integer(process) : 0);
    return 0;
}

static uint64_t swap(HostProcess *process) {
    Method method = open_method(process);
    uint64_t a = method.self.object, b = next_integer(process);
    for (uint64_t at = 0; at < (method.self.is_cxx11 ? CXX11_STRING_BYTES : 8); at += 8) {
        uint64_t of_a = load_word(process, a + at), of_b = load_word(process, b + at);
        bool is_pointer = method.self.is_cxx11 && at == 0;
        store_word(process, a + at, is_pointer && of_b == b + CXX11_LOCAL ? a + CXX11_LOCAL : of_b);
        store_word(process, b + at, is_pointer && of_a == a + CXX11_LOCAL ? b + CXX11_LOCAL : of_a);
    }
    return 0;
}

// Through the result, a string that is not constant may be written.
static HostSpan own_span(HostProcess *process) {
    StdString self = open_method(process).self;
    if (!text_starts_with(process->import_name, "_ZNK"))
        std_string_reserve(self, 0);
    return std_string_span(self);
}

static uint64_t begin(HostProcess *process) {
    return own_span(process).address;
}

static uint64_t end(HostProcess *process) {
    HostSpan span = own_span(process);
    return span.address + span.size;
}

static uint64_t back(HostProcess *process) {
    return end(process) - 1;
}

static uint64_t size(HostProcess *process) {
    return own_span(process).size;
}

static uint64_t is_empty(HostProcess *process) {
    return !size(process);
}

static uint64_t element(HostProcess *process) {
    HostSpan span = own_span(process);
    uint64_t index = next_integer(process);
    if (index >= span.size && import_name_has(process, "2atEm"))
        stop_at_exception(process, "std::out_of_range", "basic_string::at");
    return span.address + index;
}

static uint64_t capacity(HostProcess *process) {
    return std_string_capacity(open_method(process).self);
}

static uint64_t substring(HostProcess *process) {
    uint64_t result = next_result_address(process);
    StdString self = open_method(process).self;
    HostSpan part = next_part(process, std_string_span(self));
    std_string_replace(std_string_start(process, result, self.is_cxx11), 0, 0, part);
    return result;
}

static uint64_t compare(HostProcess *process) {
    Method method = open_method(process);
    HostSpan own = std_string_span(method.self);
    if (takes(&method, "mm"))
        own = next_part(process, own);
    return (uint64_t)span_compare(process, own, take_text(&method));
}

// find, rfind, and find_first_of with its three relatives.
static uint64_t find(HostProcess *process) {
    Method method = open_method(process);
    uint64_t sought = next_integer(process), position = next_integer(process);
    uint8_t character = (uint8_t)sought;
    Bytes part = {&character, 1};
    if (takes(&method, "PKcmm"))
        part = span_bytes(process, (HostSpan){sought, next_integer(process)});
    else if (takes(&method, "PKc"))
        part = span_bytes(process, span_of_string(process, sought, UINT64_MAX));
    else if (takes_string(&method))
        part = span_bytes(process, std_string_span((StdString){process, sought, method.self.is_cxx11}));
    else if (!takes(&method, "c"))
        process_stop_at_import(process);
    Bytes text = span_bytes(process, std_string_span(method.self));
    bool is_set = import_name_has(process, "_of"), is_negated = import_name_has(process, "_not_");
    bool goes_back = import_name_has(process, "rfind") || import_name_has(process, "_last_");
    size_t width = is_set ? 1 : part.size;
    if (width > text.size)
        return NOT_FOUND;
    uint64_t last = text.size - width;
    for (uint64_t at = goes_back ? MIN(position, last) : position; at <= last; goes_back ? at-- : at++) {
        host_count_steps(&process->cpu, 1 + part.size / 16);
        if (is_set ? !memchr(part.data, text.data[at], part.size) == is_negated
                   : !memcmp(text.data + at, part.data, part.size))
            return at;
    }
    return NOT_FOUND;
}

// The rest are parts of one ABI's own code, which its inlined methods call.

static uint64_t create_header(HostProcess *process) {
    return std_string_new_header(process, next_integer(process));
}

static uint64_t empty_header(HostProcess *process) {
    return process->runtime->empty_string;
}

static uint64_t characters_of_header(HostProcess *process) {
    return next_integer(process) + OLD_STRING_HEADER_BYTES;
}

static uint64_t set_length_in_header(HostProcess *process) {
    uint64_t header = next_integer(process), length = next_integer(process);
    store_word(process, header, length);
    host_store(&process->memory, header + OLD_STRING_HEADER_BYTES + length, 1, 0);
    return 0;
}

static uint64_t free_header(HostProcess *process) {
    heap_free(process, next_integer(process));
    return 0;
}

// The old ABI's helpers take or give bare characters, so these get an object for a moment.
static StdString lend_object(HostProcess *process) {
    return std_string_start(process, process_allocate(process, 8), false);
}

static uint64_t take_characters(StdString string) {
    uint64_t characters = std_string_span(string).address;
    heap_free(string.process, string.object);
    return characters;
}

static uint64_t dispose_header(HostProcess *process) {
    StdString string = lend_object(process);
    store_word(process, string.object, next_integer(process) + OLD_STRING_HEADER_BYTES);
    std_string_destroy(string);
    return take_characters(string);
}

static uint64_t clone_header(HostProcess *process) {
    uint64_t header = next_integer(process);
    next_integer(process);
    HostSpan text = {header + OLD_STRING_HEADER_BYTES, load_word(process, header)};
    StdString string = lend_object(process);
    std_string_reserve(string, text.size + next_integer(process));
    std_string_replace(string, 0, 0, text);
    return take_characters(string);
}

static uint64_t repeated_characters(HostProcess *process) {
    Method method = {lend_object(process), "mc"};
    splice(&method, 0, 0);
    return take_characters(method.self);
}

static uint64_t copied_characters(HostProcess *process) {
    uint64_t start = next_integer(process), end_address = next_integer(process);
    StdString string = lend_object(process);
    std_string_replace(string, 0, 0, (HostSpan){start, end_address - start});
    return take_characters(string);
}

static uint64_t create_storage(HostProcess *process) {
    next_integer(process);
    uint64_t wanted = next_integer(process), old_capacity = next_integer(process);
    uint64_t room = load_word(process, wanted);
    if (room > old_capacity)
        room = MAX(room, 2 * old_capacity);
    store_word(process, wanted, room);
    return heap_allocate(process, MAX(room, room + 1));
}

static uint64_t local_storage(HostProcess *process) {
    return next_integer(process) + CXX11_LOCAL;
}

static uint64_t is_local(HostProcess *process) {
    uint64_t object = next_integer(process);
    return load_word(process, object) == object + CXX11_LOCAL;
}

static uint64_t set_member(HostProcess *process, uint64_t offset) {
    uint64_t object = next_integer(process);
    store_word(process, object + offset, next_integer(process));
    return object;
}

static uint64_t set_characters(HostProcess *process) {
    return set_member(process, 0);
}

static uint64_t set_capacity(HostProcess *process) {
    return set_member(process, CXX11_LOCAL);
}

static uint64_t set_length(HostProcess *process) {
    HostSpan span = std_string_span((StdString){process, set_member(process, CXX11_SIZE), true});
    host_store(&process->memory, span.address + span.size, 1, 0);
    return 0;
}

static uint64_t copy_range(HostProcess *process) {
    uint64_t to = next_integer(process), start = next_integer(process);
    span_copy(process, to, (HostSpan){start, next_integer(process) - start});
    return 0;
}

#define CHANGING(method, call)                                                                               \
    {"_ZNSs" method, call}, {                                                                                \
        "_ZN" CXX11_STRING method, call                                                                      \
    }
#define CONSTANT(method, call)                                                                               \
    {"_ZNKSs" method, call}, {                                                                               \
        "_ZNK" CXX11_STRING method, call                                                                     \
    }
#define EITHER(method, call) CHANGING(method, call), CONSTANT(method, call)

const Import STD_STRING_IMPORTS[] = {
    CHANGING("C1EOS*", construct_by_moving),
    CHANGING("C2EOS*", construct_by_moving),
    CHANGING("C1IP*", construct_from_range),
    CHANGING("C2IP*", construct_from_range),
    CHANGING("C1E*", construct),
    CHANGING("C2E*", construct),
    CHANGING("12_M_constructEmc", construct),
    CHANGING("12_M_constructIP*", construct_from_range),
    CHANGING("D*Ev", destroy),
    CHANGING("10_M_disposeEv", destroy),
    CHANGING("aSE*", assign),
    CHANGING("6assignE*", assign),
    CHANGING("9_M_assignE*", assign),
    CHANGING("pLE*", append),
    CHANGING("6appendE*", append),
    CHANGING("9_M_appendE*", append),
    CHANGING("9push_backEc", append),
    CHANGING("6insertE*", insert),
    CHANGING("7replaceE*", replace),
    CHANGING("10_M_replaceE*", replace),
    CHANGING("14_M_replace_auxE*", replace),
    CHANGING("15_M_replace_safeE*", replace),
    CHANGING("5eraseEmm", erase),
    CHANGING("8_M_eraseEmm", erase),
    CHANGING("5clearEv", clear),
    CHANGING("8pop_backEv", pop_back),
    CHANGING("9_M_mutateE*", mutate),
    CHANGING("6resizeE*", resize),
    CHANGING("7reserveE*", reserve),
    CHANGING("13shrink_to_fitEv", reserve),
    CHANGING("12_M_leak_hardEv", reserve),
    CHANGING("7_M_leakEv", reserve),
    CHANGING("4swapE*", swap),
    EITHER("5beginEv", begin),
    EITHER("4dataEv", begin),
    EITHER("5frontEv", begin),
    EITHER("3endEv", end),
    EITHER("4backEv", back),
    EITHER("ixEm", element),
    EITHER("2atEm", element),
    CONSTANT("5c_strEv", begin),
    CONSTANT("7_M_dataEv", begin),
    CONSTANT("4sizeEv", size),
    CONSTANT("6lengthEv", size),
    CONSTANT("5emptyEv", is_empty),
    CONSTANT("8capacityEv", capacity),
    CONSTANT("6substrEmm", substring),
    CONSTANT("7compareE*", compare),
    CONSTANT("4findE*", find),
    CONSTANT("5rfindE*", find),
    CONSTANT("1*find_*_ofE*", find),
    CONSTANT("13get_allocatorEv", give_zero),

    {"_ZNSs4_Rep9_S_createE*", create_header},
    {"_ZNSs*12_S_empty_repEv", empty_header},
    {"_ZNSs4_Rep10_M_refdataEv", characters_of_header},
    {"_ZNSs4_Rep26_M_set_length_and_sharableEm", set_length_in_header},
    {"_ZNSs4_Rep10_M_destroyE*", free_header},
    {"_ZNSs4_Rep10_M_disposeE*", dispose_header},
    {"_ZNSs4_Rep8_M_cloneE*", clone_header},
    {"_ZNSs12_S_constructEmc*", repeated_characters},
    {"_ZNSs12_S_constructIP*", copied_characters},
    {"_ZN" CXX11_STRING "9_M_createERmm", create_storage},
    {"_ZN*" CXX11_STRING "13_M_local_dataEv", local_storage},
    {"_ZNK" CXX11_STRING "11_M_is_localEv", is_local},
    {"_ZN" CXX11_STRING "11_M_capacityEm", set_capacity},
    {"_ZN" CXX11_STRING "13_M_set_lengthEm", set_length},
    {"_ZN*" CXX11_STRING "16_M_get_allocatorEv", give_first_argument},
    CHANGING("12_Alloc_hiderC*", set_characters),
    CHANGING("7_M_dataEPc", set_characters),
    CHANGING("13_S_copy_charsE*", copy_range),
    {0},
};
