#include "measured/error_unit.h"

#include "base/text.h"
#include "chip/pipe.h"

enum {
    ANY_PIPE = (1 << PIPE_COUNT) - 1, // the scalar unit decodes and issues every instruction
    CUBE_PIPES = 1 << PIPE_CUBE,
    VECTOR_PIPES = 1 << PIPE_VECTOR | 1 << PIPE_VECTOR2,
    TRANSFER_PIPES = 1 << PIPE_MTE1 | 1 << PIPE_MTE2 | 1 << PIPE_MTE3 | 1 << PIPE_MTE4 | 1 << PIPE_MTE5 |
                     1 << PIPE_FIXP | 1 << PIPE_UNKNOWN_MTE,
};

// --- Up to the 910B, the code is three 64-bit masks. The runtime looks at each half in turn, and within it
// at the units in this order. Address bits [9:2] are the low byte of `key`, and [17:10] a byte of `high_key`.

enum { CODE_MASKS = 3, CODE_HALVES = 2 * CODE_MASKS };

typedef struct {
    const char *name, *key, *high_key;
    unsigned high_shift;
    uint32_t pipes;
    uint32_t code_bits[CODE_HALVES];
} MaskedUnit;

// clang-format off
static const MaskedUnit MASKED_UNITS[] = {
    {"cube",    "cube error info",  "cube error info",  24, CUBE_PIPES,
     {0x000ffe00, 0,          0,          0x400c0000, 0x00004000, 0}},
    {"ccu",     "ccu error info",   "ccu error info",   23, ANY_PIPE,
     {0x000001fc, 0,          0xc0004101, 0x8f010007, 0x000018e0, 0}},
    {"mte",     "mte error info",   "mte error info",   32, TRANSFER_PIPES,
     {0xffe00000, 0x0001ffff, 0x3fff0600, 0x30f2c000, 0x0001061f, 0}},
    {"vec",     "vec error info",   "vec error info",   32, VECTOR_PIPES,
     {0,          0x7ffe0000, 0x000038fe, 0,          0,          0x7fffffff}},
    {"fixpipe", "fixp_error0 info", "fixp_error1 info", 0,  TRANSFER_PIPES,
     {0,          0,          0,          0x00001ff0, 0x0000a000, 0}},
};
// clang-format on

// "errcode:(a, b, c)" repeats "error code" as a. If it does not, it is from another process's report.
static void read_masks(CoreReport report, uint64_t masks[CODE_MASKS]) {
    bool has_first = log_read_hex(log_last_value(report.head, "error code"), &masks[0]);
    const char *at = log_skip_mark(log_value(report.tail, "errcode"), '(');
    uint64_t mask;
    for (size_t i = 0; i < CODE_MASKS && (at = log_read_hex(at, &mask)); i++, at = log_skip_mark(at, ',')) {
        if (i == 0 && has_first && mask != masks[0])
            return;
        masks[i] = mask;
    }
}

static const MaskedUnit *masked_unit(CoreReport report) {
    uint64_t masks[CODE_MASKS] = {0};
    read_masks(report, masks);
    for (size_t half = 0; half < CODE_HALVES; half++)
        for (size_t i = 0; i < COUNT_OF(MASKED_UNITS); i++)
            if (masks[half / 2] >> 32 * (half % 2) & MASKED_UNITS[i].code_bits[half])
                return &MASKED_UNITS[i];
    // The fixpipe's bits are only in "errcode". Where that was left out, the cause still names it.
    const char *cause = log_value(report.tail, "errorStr");
    bool names_fixpipe = cause && starts_with_word(cause, "fixp") && !log_value(report.tail, "errcode");
    return names_fixpipe ? &MASKED_UNITS[COUNT_OF(MASKED_UNITS) - 1] : NULL;
}

static ErrorUnit read_masked_unit(CoreReport report, bool has_high_byte) {
    const MaskedUnit *found = masked_unit(report);
    if (!found)
        return (ErrorUnit){0};
    ErrorUnit unit = {.name = found->name, .pipes = found->pipes};
    uint64_t low, high = 0;
    if (!log_read_hex(log_value(report.tail, found->key), &low) ||
        (has_high_byte && !log_read_hex(log_value(report.tail, found->high_key), &high)))
        return unit;
    unit.address_bits = bits(high >> found->high_shift, 7, 0) << 10 | bits(low, 7, 0) << 2;
    unit.known_bits = has_high_byte ? 18 : 10;
    return unit;
}

// --- On the 950 it is a list of decimal numbers, of which each unit has 64. In the runtime's order:

enum { CODES_PER_UNIT = 64, MAX_CODES = 64 };

typedef struct {
    const char *name, *key;
    uint32_t pipes;
    unsigned first_code;
    unsigned high, low, lowest_address_bit; // bits [high:low] of `key` are the address from that bit up
} NumberedUnit;

static const NumberedUnit NUMBERED_UNITS[] = {
    {"su", "su error info", ANY_PIPE, 256, 15, 0, 2},
    {"mte", "mte error info", TRANSFER_PIPES, 64, 15, 0, 2},
    {"vec", "vec error info", VECTOR_PIPES, 320, 63, 32, 0},
    {"cube", "cube error info", CUBE_PIPES, 0, 47, 32, 2},
    {"l1", "l1 error info", TRANSFER_PIPES | CUBE_PIPES, 128, 47, 32, 2},
};

static const char *find_codes(CoreReport report) {
    const char *codes = log_last_value(report.head, "error code");
    return codes ? codes : log_skip_mark(log_value(report.tail, "errcode"), '(');
}

static bool lists_code_of(CoreReport report, const NumberedUnit *unit) {
    // 0 is the cube's first code, and also what the runtime prints when no unit has any.
    bool zero_is_a_code = log_value(report.tail, "errorStr") && !log_find(report.tail, "timeout or trap");
    const char *at = find_codes(report);
    uint64_t code;
    for (size_t i = 0; i < MAX_CODES && (at = log_read_decimal(at, &code)); i++, at = log_skip_mark(at, ','))
        if (code - unit->first_code < CODES_PER_UNIT && (code != 0 || zero_is_a_code))
            return true;
    return false;
}

static ErrorUnit read_numbered_unit(CoreReport report) {
    for (size_t i = 0; i < COUNT_OF(NUMBERED_UNITS); i++) {
        const NumberedUnit *found = &NUMBERED_UNITS[i];
        if (!lists_code_of(report, found))
            continue;
        ErrorUnit unit = {.name = found->name, .pipes = found->pipes};
        uint64_t info;
        if (log_read_hex(log_value(report.tail, found->key), &info)) {
            unit.address_bits = bits(info, found->high, found->low) << found->lowest_address_bit;
            unit.known_bits = found->high - found->low + 1 + found->lowest_address_bit;
        }
        return unit;
    }
    return (ErrorUnit){0};
}

// A mask other than 0 is always printed with 0x.
static bool has_numbered_codes(CoreReport report) {
    uint64_t code;
    return log_value(report.tail, "su error info") ||
           (log_read_decimal(find_codes(report), &code) && code != 0);
}

ErrorUnit error_unit_read(CoreReport report, bool is_tagged) {
    if (has_numbered_codes(report))
        return read_numbered_unit(report);
    // Chips before the 910B say "device(0)", not "device(chipId:0, dieId:0)". In their logs only the low byte
    // fits.
    uint64_t device;
    bool is_older = is_tagged || log_read_decimal(log_after_last(report.head, "from device("), &device);
    return read_masked_unit(report, !is_older);
}
