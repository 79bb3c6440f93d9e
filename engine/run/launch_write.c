// Writes a launch file that launch_json.c reads back as the same bytes, marks and annotations.
#include "run/launch.h"

#include <math.h>

typedef struct {
    uint32_t area;
    Json arguments;
} PendingArea;

typedef struct {
    Arena *arena;
    const Launch *launch;
    LIST(PendingArea) pending;
    bool *is_named; // for each area
} LaunchWriter;

static Json add_argument(Json arguments, uint32_t offset, unsigned alignment) {
    Json argument = json_add_object(arguments, NULL);
    if (offset % alignment)
        json_add_integer(argument, "offset", offset);
    return argument;
}

static void write_hex(const LaunchArea *area, uint32_t start, uint32_t limit, Json arguments) {
    for (uint32_t end = start; start < limit; start = end) {
        while (end < limit && area->assumed.items[end] == area->assumed.items[start])
            end++;
        Json argument = json_add_object(arguments, NULL);
        json_add_string(argument, "hex",
                        bytes_to_hex(arguments.arena, (Bytes){area->bytes.items + start, end - start}));
        if (area->assumed.items[start])
            json_add_bool(argument, "assumed", true);
    }
}

static void write_scalar(const LaunchArea *area, const FieldAnnotation *annotation, Json arguments) {
    const double exact_below = 9e15; // past this, JSON readers round
    unsigned size = scalar_bytes(annotation->type);
    uint64_t value = launch_annotation_value(area, annotation);
    // A NaN has no text that keeps its bits.
    ScalarType type =
        isfinite(scalar_number(value, annotation->type)) ? annotation->type : scalar_unsigned(size);
    const char *text = scalar_text(arguments.arena, value, type);
    Json argument = add_argument(arguments, annotation->offset, size);
    json_add_string(argument, "name", annotation->name);
    if (fabs(scalar_number(value, type)) < exact_below)
        json_add_raw(argument, scalar_name(type), text);
    else
        json_add_string(argument, scalar_name(type), text);
    if (launch_any_assumed(area, annotation->offset, size))
        json_add_bool(argument, "assumed", true);
}

static void write_buffer(LaunchWriter *writer, const LaunchPointer *pointer, Json arguments) {
    const LaunchArea *target = &writer->launch->areas.items[pointer->area];
    Json argument = add_argument(arguments, pointer->offset, sizeof(uint64_t));
    json_add_string(argument, "buffer", target->tensor.name);
    tensor_write_members(&target->tensor, argument);
    if (target->bytes.count && !writer->is_named[pointer->area])
        LIST_ADD(writer->arena, writer->pending,
                 (PendingArea){pointer->area, json_add_array(argument, "fields")});
    writer->is_named[pointer->area] = true;
}

// Pointers and annotations are both in the order of their offsets.
static void write_area(LaunchWriter *writer, const LaunchArea *area, Json arguments) {
    uint32_t at = 0;
    for (size_t pointer = 0, annotation = 0;
         pointer < area->pointers.count || annotation < area->annotations.count;) {
        uint32_t pointer_at = pointer < area->pointers.count ? area->pointers.items[pointer].offset : NONE;
        uint32_t annotation_at =
            annotation < area->annotations.count ? area->annotations.items[annotation].offset : NONE;
        write_hex(area, at, MIN(pointer_at, annotation_at), arguments);
        if (pointer_at < annotation_at) {
            at = pointer_at + sizeof(uint64_t);
            write_buffer(writer, &area->pointers.items[pointer++], arguments);
        } else {
            at = annotation_at + scalar_bytes(area->annotations.items[annotation].type);
            write_scalar(area, &area->annotations.items[annotation++], arguments);
        }
    }
    write_hex(area, at, (uint32_t)area->bytes.count, arguments);
}

static void write_conditions(const Launch *launch, Json json) {
    if (launch->blocks)
        json_add_integer(json, "blocks", launch->blocks);
    if (launch->blocks_assumed)
        json_add_bool(json, "blocks_assumed", true);
    json_add_string(json, "entry", launch->is_call ? "call" : NULL);
    json_add_string(json, "l2", launch->l2_warm ? "warm" : NULL);
    if (launch->mhz > 0)
        json_add_number(json, "mhz", launch->mhz);
    if (launch->busy_cores[CORE_CUBE] > 0 || launch->busy_cores[CORE_VECTOR] > 0) {
        Json busy = json_add_object(json, "busy_cores");
        json_add_number(busy, "cube", launch->busy_cores[CORE_CUBE]);
        json_add_number(busy, "vector", launch->busy_cores[CORE_VECTOR]);
    }
    if (launch->allows_missing_bytes)
        json_add_bool(json, "partial", true);
}

static void write_branches(const Launch *launch, Json branches) {
    LIST_EACH (choice, launch->branches) {
        Json entry = json_add_object(branches, NULL);
        json_add_hex(entry, "address", choice->address);
        json_add_bool(entry, "taken", choice->taken);
    }
}

void launch_to_json(const Launch *launch, Json json) {
    json_add_integer(json, "version", LAUNCH_VERSION);
    json_add_string(json, "kernel", launch->kernel);
    json_add_string(json, "chip", launch->chip ? launch->chip->name : NULL);
    write_conditions(launch, json);
    if (launch->branches.count)
        write_branches(launch, json_add_array(json, "branches"));
    LaunchWriter writer = {json.arena, launch, .is_named = NEW_ARRAY(json.arena, bool, launch->areas.count)};
    LIST_ADD(json.arena, writer.pending, (PendingArea){ARGUMENT_BLOCK, json_add_array(json, "args")});
    for (size_t i = 0; i < writer.pending.count; i++) {
        PendingArea next = writer.pending.items[i];
        write_area(&writer, &launch->areas.items[next.area], next.arguments);
    }
}
