// malloc and new. Sizes are rounded up to classes, each with a list of freed blocks.
#include "base/i18n.h"
#include "host/runtime/runtime.h"

// The header before a block holds its class, and whether it is in use.
enum { HEADER_BYTES = 16, SMALL_CLASSES = 32, GRAIN = 16, GROWTH_BYTES = 64 << 10, IN_USE = 0x55534544 };

// By steps of 16 bytes, and then by powers of two.
static uint64_t class_bytes(uint64_t size_class) {
    return size_class <= SMALL_CLASSES ? size_class * GRAIN
                                       : (uint64_t)(SMALL_CLASSES * GRAIN) << (size_class - SMALL_CLASSES);
}

static _Noreturn void stop_at_limit(HostProcess *process) {
    host_stop(&process->memory, STOP_LIMIT,
              say(process->arena, "it needs more than %d MiB of memory", LIMIT_HEAP_BYTES >> 20));
}

static uint64_t take_fresh(HostProcess *process, uint64_t size) {
    uint64_t start = process->runtime->heap_used + HEADER_BYTES, end = start + size;
    if (end > LIMIT_HEAP_BYTES)
        stop_at_limit(process);
    if (end > process->memory.regions[REGION_HEAP].size)
        host_memory_grow(&process->memory, REGION_HEAP, (uint32_t)round_up(end + end / 8, GROWTH_BYTES));
    process->runtime->heap_used = (uint32_t)end;
    return region_start(REGION_HEAP) + start;
}

static uint64_t allocate_filled(HostProcess *process, uint64_t size, uint8_t filler) {
    if (size > LIMIT_HEAP_BYTES)
        stop_at_limit(process);
    uint64_t size_class = MIN(divide_up(MAX(size, 1), GRAIN), SMALL_CLASSES);
    while (class_bytes(size_class) < size)
        size_class++;
    uint64_t *freed = &process->runtime->freed[size_class], address = *freed;
    if (address)
        *freed = load_word(process, address - 8);
    else
        address = take_fresh(process, class_bytes(size_class));
    store_word(process, address - HEADER_BYTES, size_class);
    store_word(process, address - 8, IN_USE);
    span_fill(process, (HostSpan){address, size}, filler);
    return address;
}

uint64_t heap_allocate(HostProcess *process, uint64_t size) {
    return allocate_filled(process, size, process->filler);
}

uint64_t process_allocate(HostProcess *process, uint64_t size) {
    return allocate_filled(process, size, 0);
}

uint64_t process_place_bytes(HostProcess *process, Bytes bytes) {
    // They may lie in the heap, which may move.
    uintptr_t offset = (uintptr_t)bytes.data - (uintptr_t)process->memory.regions[REGION_HEAP].bytes;
    bool is_in_heap = offset < process->memory.regions[REGION_HEAP].size;
    uint64_t address = process_allocate(process, (uint64_t)bytes.size + 1);
    if (is_in_heap)
        bytes.data = process->memory.regions[REGION_HEAP].bytes + offset;
    span_write(process, address, bytes);
    return address;
}

// 0 for what is not a block in use.
static uint64_t class_of(HostProcess *process, uint64_t address) {
    uint64_t offset = address - region_start(REGION_HEAP);
    if (offset < HEADER_BYTES || offset >= process->runtime->heap_used ||
        load_word(process, address - 8) != IN_USE)
        return 0;
    uint64_t size_class = load_word(process, address - HEADER_BYTES);
    return size_class < HEAP_SIZE_CLASSES ? size_class : 0;
}

void heap_free(HostProcess *process, uint64_t address) {
    uint64_t size_class = class_of(process, address);
    if (!size_class)
        return;
    store_word(process, address - 8, process->runtime->freed[size_class]);
    process->runtime->freed[size_class] = address;
}

static uint64_t allocate(HostProcess *process) {
    return heap_allocate(process, next_integer(process));
}

static uint64_t allocate_zeros(HostProcess *process) {
    uint64_t count = next_integer(process), size;
    if (__builtin_mul_overflow(count, next_integer(process), &size))
        stop_at_limit(process);
    return process_allocate(process, size);
}

// Such a block is never used again, unless it was aligned by chance.
static uint64_t aligned_block(HostProcess *process, uint64_t size, uint64_t alignment) {
    if (size > LIMIT_HEAP_BYTES || alignment > LIMIT_HEAP_BYTES)
        stop_at_limit(process);
    return round_up(heap_allocate(process, size + alignment), MAX(alignment, 1));
}

static uint64_t new_aligned(HostProcess *process) {
    uint64_t size = next_integer(process);
    return aligned_block(process, size, next_integer(process));
}

static uint64_t allocate_aligned(HostProcess *process) {
    uint64_t alignment = next_integer(process);
    return aligned_block(process, next_integer(process), alignment);
}

static uint64_t allocate_aligned_into(HostProcess *process) {
    uint64_t result = next_integer(process);
    store_word(process, result, allocate_aligned(process));
    return 0;
}

static uint64_t reallocate(HostProcess *process) {
    uint64_t old = next_integer(process), size = next_integer(process);
    uint64_t old_size = class_bytes(class_of(process, old));
    if (old && !old_size)
        host_stop_at_address(&process->memory, old);
    if (old && size <= old_size)
        return old;
    uint64_t address = heap_allocate(process, size);
    span_copy(process, address, (HostSpan){old, old_size});
    heap_free(process, old);
    return address;
}

static uint64_t release(HostProcess *process) {
    heap_free(process, next_integer(process));
    return 0;
}

static uint64_t duplicate(HostProcess *process) {
    return process_place_bytes(process, span_bytes(process, next_c_string(process)));
}

const Import HEAP_IMPORTS[] = {
    {"malloc", allocate},
    {"calloc", allocate_zeros},
    {"realloc", reallocate},
    {"aligned_alloc", allocate_aligned},
    {"posix_memalign", allocate_aligned_into},
    {"strdup", duplicate},
    {"free", release},
    {"_Zn*mSt11align_val_t*", new_aligned},
    {"_Znwm*", allocate},
    {"_Znam*", allocate},
    {"_ZdlPv*", release},
    {"_ZdaPv*", release},
    {"__cxa_allocate_exception", allocate},
    {"__cxa_free_exception", release},
    {0},
};
