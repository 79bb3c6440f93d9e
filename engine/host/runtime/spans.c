// Work on the library's memory that is checked, and counted against its steps.
#include "host/runtime/runtime.h"

#include <string.h>

enum { BYTES_PER_STEP = 16 };

static uint8_t *reach(HostProcess *process, HostSpan span) {
    uint8_t *bytes = host_bytes(&process->memory, span.address, span.size);
    host_count_steps(&process->cpu, span.size / BYTES_PER_STEP);
    return bytes;
}

Bytes span_bytes(HostProcess *process, HostSpan span) {
    return span.size ? (Bytes){reach(process, span), (size_t)span.size} : text_bytes("");
}

HostSpan span_of_string(HostProcess *process, uint64_t address, uint64_t longest) {
    if (!longest)
        return (HostSpan){address, 0};
    const char *start = (const char *)host_bytes(&process->memory, address, 1);
    RegionName region = address >> REGION_SHIFT;
    uint64_t room = region_start(region) + process->memory.regions[region].size - address;
    uint64_t size = strnlen(start, (size_t)MIN(room, longest));
    if (size == room && size < longest)
        host_stop_at_address(&process->memory, address + room);
    host_count_steps(&process->cpu, size / BYTES_PER_STEP);
    return (HostSpan){address, size};
}

void span_write(HostProcess *process, uint64_t to, Bytes bytes) {
    if (bytes.size)
        memmove(reach(process, (HostSpan){to, bytes.size}), bytes.data, bytes.size);
}

void span_copy(HostProcess *process, uint64_t to, HostSpan from) {
    span_write(process, to, span_bytes(process, from));
}

void span_fill(HostProcess *process, HostSpan span, uint8_t byte) {
    if (span.size)
        memset(reach(process, span), byte, (size_t)span.size);
}

int64_t span_compare(HostProcess *process, HostSpan a, HostSpan b) {
    uint64_t size = MIN(a.size, b.size);
    Bytes first = span_bytes(process, (HostSpan){a.address, size});
    Bytes second = span_bytes(process, (HostSpan){b.address, size});
    for (size_t i = 0; i < size; i++)
        if (first.data[i] != second.data[i])
            return first.data[i] - second.data[i];
    return (int64_t)(a.size - b.size);
}
