// gert::RuntimeAttrs: a count, the offset of each value, and the values.
#include "base/failure.h"
#include "host/cann/cann.h"

#include <math.h>
#include <string.h>

enum { OFFSETS_AT = 48, ELEMENTS_AT = 56 };

typedef struct {
    Text bytes;
    const OperatorAttribute *attribute;
} AttributeWriter;

static _Noreturn void fail_on_value(const AttributeWriter *writer, const cJSON *value) {
    Arena *arena = writer->bytes.arena;
    fail(arena, "the attribute %s is of type %s, and cannot be \"%s\"", writer->attribute->name,
         writer->attribute->type,
         cJSON_IsString(value) ? value->valuestring : json_print(arena, value, false));
}

static void add_number(Text *bytes, uint64_t value, size_t width) {
    uint8_t digits[HOST_WORD];
    store_little_endian(digits, value, width);
    text_add_bytes(bytes, digits, width);
}

static void pad_to(Text *bytes, size_t size) {
    while (bytes->count < size)
        text_add_char(bytes, 0);
}

// Makes the word at `place` the distance from `start` to what is added next.
static void point_here(Text *bytes, size_t start, size_t place) {
    store_little_endian((uint8_t *)bytes->items + place, bytes->count - start, HOST_WORD);
}

static uint32_t float_pattern(const AttributeWriter *writer, const cJSON *value) {
    const char *word = cJSON_IsString(value) ? value->valuestring : "";
    uint64_t whole;
    float number;
    if (same_word(word, "nan"))
        return 0x7fc00000;
    if (same_word(word, "inf") || same_word(word, "-inf"))
        number = *word == '-' ? -INFINITY : INFINITY;
    else if (cJSON_IsNumber(value))
        number = (float)value->valuedouble;
    else if (json_integer(value, &whole))
        number = (float)(int64_t)whole;
    else
        fail_on_value(writer, value);
    uint32_t pattern;
    memcpy(&pattern, &number, sizeof pattern);
    return pattern;
}

static void add_scalar(AttributeWriter *writer, const char *type, const cJSON *value) {
    uint64_t whole;
    if (same_word(type, "int") && json_integer(value, &whole))
        add_number(&writer->bytes, whole, HOST_WORD);
    else if (same_word(type, "float"))
        add_number(&writer->bytes, float_pattern(writer, value), sizeof(float));
    else if (same_word(type, "bool") && cJSON_IsBool(value))
        add_number(&writer->bytes, cJSON_IsTrue(value) != 0, 1);
    else if (same_word(type, "str") && cJSON_IsString(value))
        text_add_bytes(&writer->bytes, value->valuestring, strlen(value->valuestring) + 1);
    else
        fail_on_value(writer, value);
}

// Its capacity and its size. Gives that size.
static size_t begin_list(AttributeWriter *writer, const cJSON *list) {
    if (!cJSON_IsArray(list))
        fail_on_value(writer, list);
    size_t count = (size_t)cJSON_GetArraySize(list);
    add_number(&writer->bytes, count, HOST_WORD);
    add_number(&writer->bytes, count, HOST_WORD);
    pad_to(&writer->bytes, writer->bytes.count + ELEMENTS_AT - (size_t)2 * HOST_WORD);
    return count;
}

// A gert::ContinuousVector, which has room for a word even when it is empty.
static void add_list(AttributeWriter *writer, const char *type, const cJSON *list) {
    begin_list(writer, list);
    JSON_EACH (item, list)
        add_scalar(writer, type, item);
    add_number(&writer->bytes, 0, HOST_WORD);
}

// A gert::ContinuousVectorVector
static void add_lists(AttributeWriter *writer, const char *type, const cJSON *lists) {
    size_t start = writer->bytes.count, place = start + ELEMENTS_AT;
    pad_to(&writer->bytes, place + (begin_list(writer, lists) + 1) * HOST_WORD);
    JSON_EACH (list, lists) {
        point_here(&writer->bytes, start, place);
        place += HOST_WORD;
        add_list(writer, type, list);
    }
}

Bytes runtime_attributes(Arena *arena, const HostCall *call) {
    const HostOperator *definition = call->definition;
    AttributeWriter writer = {text_new(arena)};
    add_number(&writer.bytes, definition->attributes.count, HOST_WORD);
    pad_to(&writer.bytes, OFFSETS_AT + definition->attributes.count * HOST_WORD);
    for (size_t i = 0; i < definition->attributes.count; i++) {
        const OperatorAttribute *attribute = writer.attribute = &definition->attributes.items[i];
        const cJSON *value = json_get(call->attributes, attribute->name);
        value = value ? value : attribute->fallback;
        if (!value)
            fail(arena, "the attribute %s has no default, so it must be given", attribute->name);
        point_here(&writer.bytes, 0, OFFSETS_AT + i * HOST_WORD);
        if (starts_with_word(attribute->type, "listList"))
            add_lists(&writer, attribute->type + strlen("listList"), value);
        else if (starts_with_word(attribute->type, "list"))
            add_list(&writer, attribute->type + strlen("list"), value);
        else
            add_scalar(&writer, attribute->type, value);
        pad_to(&writer.bytes, (size_t)round_up(writer.bytes.count, HOST_WORD));
    }
    return (Bytes){(const uint8_t *)writer.bytes.items, writer.bytes.count};
}

static uint64_t get_count(HostProcess *process) {
    return host_word(process, next_integer(process), 0);
}

static uint64_t get_pointer(HostProcess *process) {
    uint64_t object = next_integer(process), index = next_integer(process);
    return index < host_word(process, object, 0)
               ? object + host_word(process, object, OFFSETS_AT + index * HOST_WORD)
               : 0;
}

const Import ATTRIBUTE_IMPORTS[] = {{"_ZNK4gert12RuntimeAttrs17GetPointerByIndexEm", get_pointer},
                                    {"_ZNK4gert12RuntimeAttrs10GetAttrNumEv", get_count},
                                    {0}};
