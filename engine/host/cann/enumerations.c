// The vendor's numbers and names for dtypes and formats.
#include "base/failure.h"
#include "host/cann/cann.h"

#include <string.h>

enum { DT_UNDEFINED = 28, FORMAT_ND = 2, BITS_FLAG = 1000 };

static const struct {
    DataType type;
    const char *name;
} TYPES[] = {{TYPE_FLOAT, "DT_FLOAT"},
             {TYPE_HALF, "DT_FLOAT16"},
             {TYPE_INT8, "DT_INT8"},
             {TYPE_INT32, "DT_INT32"},
             {TYPE_UINT8, "DT_UINT8"},
             [6] = {TYPE_INT16, "DT_INT16"},
             {TYPE_UINT16, "DT_UINT16"},
             {TYPE_UINT32, "DT_UINT32"},
             {TYPE_INT64, "DT_INT64"},
             {TYPE_UINT64, "DT_UINT64"},
             {TYPE_DOUBLE, "DT_DOUBLE"},
             {TYPE_BOOL, "DT_BOOL"},
             [16] = {TYPE_COMPLEX64, "DT_COMPLEX64"},
             {TYPE_COMPLEX128, "DT_COMPLEX128"},
             [27] = {TYPE_BF16, "DT_BFLOAT16"},
             [29] = {TYPE_INT4, "DT_INT4"},
             [33] = {TYPE_COMPLEX32, "DT_COMPLEX32"},
             {TYPE_HIFLOAT8, "DT_HIFLOAT8"},
             {TYPE_FP8_E5M2, "DT_FLOAT8_E5M2"},
             {TYPE_FP8_E4M3, "DT_FLOAT8_E4M3FN"},
             {TYPE_FP8_E8M0, "DT_FLOAT8_E8M0"},
             [40] = {TYPE_FP4_E2M1, "DT_FLOAT4_E2M1"},
             {TYPE_FP4_E1M2, "DT_FLOAT4_E1M2"}};

static const char *const FORMATS[] = {"NCHW",
                                      "NHWC",
                                      "ND",
                                      "NC1HWC0",
                                      "FRACTAL_Z",
                                      [12] = "NC1HWC0_C04",
                                      "FRACTAL_Z_C04",
                                      "CHWN",
                                      [16] = "HWCN",
                                      [25] = "C1HWNCoC0",
                                      [27] = "NDHWC",
                                      "FRACTAL_ZZ",
                                      "FRACTAL_NZ",
                                      "NCDHW",
                                      "DHWCN",
                                      "NDC1HWC0",
                                      "FRACTAL_Z_3D",
                                      "CN",
                                      "NC",
                                      "DHWNC",
                                      [47] = "NCL"};

DataType cann_type(uint64_t code) {
    return (uint32_t)code < COUNT_OF(TYPES) ? TYPES[(uint32_t)code].type : TYPE_NONE;
}

uint32_t cann_type_code(DataType type) {
    for (uint32_t code = 0; type && code < COUNT_OF(TYPES); code++)
        if (TYPES[code].type == type)
            return code;
    return DT_UNDEFINED;
}

uint32_t cann_format_code(Arena *arena, const char *where, const char *name) {
    if (!name)
        return FORMAT_ND;
    const char *bare = starts_with_word(name, "FORMAT_") ? name + strlen("FORMAT_") : name;
    Text known = text_new(arena);
    for (uint32_t code = 0; code < COUNT_OF(FORMATS); code++) {
        if (!FORMATS[code])
            continue;
        if (same_word(FORMATS[code], same_word(bare, "NZ") ? "FRACTAL_NZ" : bare))
            return code;
        text_printf(&known, "%s%s", known.count ? ", " : "", FORMATS[code]);
    }
    fail(arena, "%s: there is no format \"%s\"; there are %s", where, name, text_string(&known));
}

static const char *type_text(uint64_t code) {
    return cann_type(code) ? TYPES[(uint32_t)code].name : "UNDEFINED";
}

// The higher bytes hold a sub-format.
static const char *format_text(uint64_t code) {
    uint8_t primary = (uint8_t)code;
    return primary < COUNT_OF(FORMATS) && FORMATS[primary] ? FORMATS[primary] : "RESERVED";
}

static uint64_t to_string(HostProcess *process) {
    uint64_t result = next_result_address(process), code = next_integer(process);
    const char *(*name_of)(uint64_t) = strstr(process->import_name, "FormatTo") ? format_text : type_text;
    if (strstr(process->import_name, "AscendString"))
        return ascend_string_construct(process, result, name_of(host_load(&process->memory, code, 4)));
    std_string_construct(process, result, import_is_cxx11(process), name_of(code));
    return result;
}

static uint64_t get_format_name(HostProcess *process) {
    return host_place_text(process, format_text(next_integer(process)));
}

// A width of less than a byte is given in bits, over BITS_FLAG.
static uint64_t get_type_length(HostProcess *process) {
    DataType type = cann_type(next_integer(process));
    if (type)
        host_store(&process->memory, next_integer(process), 4,
                   type_bytes(type) ? type_bytes(type) : BITS_FLAG + type_bits(type));
    return type != TYPE_NONE;
}

static uint64_t get_size_in_bytes(HostProcess *process) {
    uint64_t count = next_integer(process);
    uint32_t width = type_bits(cann_type(next_integer(process)));
    return width && count <= (uint64_t)INT64_MAX / width ? divide_up(count * width, 8) : UINT64_MAX;
}

const Import ENUMERATION_IMPORTS[] = {{"_ZN2ge9TypeUtils17GetDataTypeLength*", get_type_length},
                                      {"_ZN2ge9TypeUtils*ToSerialString*", to_string},
                                      {"_ZN2ge9TypeUtils*ToAscendString*", to_string},
                                      {"_ZN2ge13GetFormatName*", get_format_name},
                                      {"_ZN2ge14GetSizeInBytes*", get_size_in_bytes},
                                      {0}};
