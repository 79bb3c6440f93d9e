// How libstdc++ stores a std::string. Both kinds start with the address of the characters.
//
//     old     before the characters: -24 size, -16 capacity, -8 i32 count of other owners
//     C++11   in the object: 8 size, 16 capacity, or up to 15 characters in its place
#include "host/runtime/runtime.h"

enum { OLD_SIZE = 24, OLD_CAPACITY = 16, OLD_OWNERS = 8, SIZE = 8, LOCAL = 16, LOCAL_CAPACITY = 15 };

static void set_size(StdString string, uint64_t size) {
    uint64_t characters = load_word(string.process, string.object);
    store_word(string.process, string.is_cxx11 ? string.object + SIZE : characters - OLD_SIZE, size);
    host_store(&string.process->memory, characters + size, 1, 0);
}

StdString std_string_start(HostProcess *process, uint64_t object, bool is_cxx11) {
    StdString string = {process, object, is_cxx11};
    store_word(process, object,
               is_cxx11 ? object + LOCAL : process->runtime->empty_string + OLD_STRING_HEADER_BYTES);
    set_size(string, 0);
    return string;
}

HostSpan std_string_span(StdString string) {
    uint64_t characters = load_word(string.process, string.object);
    return (HostSpan){characters, load_word(string.process,
                                            string.is_cxx11 ? string.object + SIZE : characters - OLD_SIZE)};
}

uint64_t std_string_capacity(StdString string) {
    uint64_t characters = load_word(string.process, string.object);
    if (!string.is_cxx11)
        return load_word(string.process, characters - OLD_CAPACITY);
    return characters == string.object + LOCAL ? LOCAL_CAPACITY
                                               : load_word(string.process, string.object + LOCAL);
}

static int64_t other_owners(StdString string) {
    if (string.is_cxx11)
        return 0;
    uint64_t characters = load_word(string.process, string.object);
    return sign_extend(host_load(&string.process->memory, characters - OLD_OWNERS, 4), 32);
}

void std_string_destroy(StdString string) {
    HostProcess *process = string.process;
    uint64_t characters = load_word(process, string.object);
    uint64_t block = string.is_cxx11 ? characters : characters - OLD_STRING_HEADER_BYTES;
    if (other_owners(string) > 0)
        host_store(&process->memory, characters - OLD_OWNERS, 4, (uint64_t)other_owners(string) - 1);
    else if (block != (string.is_cxx11 ? string.object + LOCAL : process->runtime->empty_string))
        heap_free(process, block);
}

static void check_length(HostProcess *process, uint64_t length) {
    if (length >> 62)
        stop_at_exception(process, "std::length_error", "basic_string");
}

uint64_t std_string_new_header(HostProcess *process, uint64_t capacity) {
    check_length(process, capacity);
    uint64_t header = process_allocate(process, OLD_STRING_HEADER_BYTES + capacity + 1);
    store_word(process, header + OLD_STRING_HEADER_BYTES - OLD_CAPACITY, capacity);
    return header;
}

// Afterwards it also has no other owner.
void std_string_reserve(StdString string, uint64_t capacity) {
    HostProcess *process = string.process;
    uint64_t old_capacity = std_string_capacity(string);
    if (capacity <= old_capacity && other_owners(string) <= 0)
        return;
    HostSpan old = std_string_span(string);
    capacity = MAX(capacity, capacity > old_capacity ? 2 * old_capacity : old.size);
    check_length(process, capacity);
    uint64_t characters = string.is_cxx11
                              ? heap_allocate(process, capacity + 1)
                              : std_string_new_header(process, capacity) + OLD_STRING_HEADER_BYTES;
    span_copy(process, characters, old);
    std_string_destroy(string);
    store_word(process, string.object, characters);
    if (string.is_cxx11)
        store_word(process, string.object + LOCAL, capacity);
    set_size(string, old.size);
}

uint64_t std_string_open(StdString string, uint64_t position, uint64_t removed, uint64_t added) {
    uint64_t size = std_string_span(string).size;
    if (position > size)
        stop_at_exception(string.process, "std::out_of_range", "basic_string");
    check_length(string.process, added);
    removed = MIN(removed, size - position);
    std_string_reserve(string, size - removed + added);
    uint64_t gap = std_string_span(string).address + position;
    span_copy(string.process, gap + added, (HostSpan){gap + removed, size - position - removed});
    set_size(string, size - removed + added);
    return gap;
}

void std_string_replace(StdString string, uint64_t position, uint64_t removed, HostSpan text) {
    HostProcess *process = string.process;
    HostSpan own = std_string_span(string);
    bool is_own = text.address - own.address < own.size;
    if (is_own)
        text.address = process_place_bytes(process, span_bytes(process, text));
    span_copy(process, std_string_open(string, position, removed, text.size), text);
    if (is_own)
        heap_free(process, text.address);
}

const char *std_string_read(HostProcess *process, uint64_t object, bool is_cxx11) {
    Bytes bytes = span_bytes(process, std_string_span((StdString){process, object, is_cxx11}));
    host_count_steps(&process->cpu, bytes.size);
    return bytes_as_string(process->arena, bytes);
}

void std_string_construct(HostProcess *process, uint64_t object, bool is_cxx11, const char *text) {
    Bytes bytes = text_bytes(text);
    HostSpan placed = {process_place_bytes(process, bytes), bytes.size};
    std_string_replace(std_string_start(process, object, is_cxx11), 0, 0, placed);
    heap_free(process, placed.address);
}
