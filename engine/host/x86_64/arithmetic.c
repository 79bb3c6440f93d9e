// Integer arithmetic and logic. A flag that the manual leaves undefined is left as it was, or cleared.
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"

typedef struct {
    uint64_t target, source;
    unsigned size;
} Values;

typedef struct {
    uint64_t low, high;
} Wide;

static ALWAYS_INLINE Values read_both(HostCpu *cpu, const X86Instruction *instruction) {
    unsigned size = instruction->target.size;
    return (Values){x86_read(cpu, instruction, instruction->target),
                    x86_read(cpu, instruction, instruction->source) & x86_mask(size), size};
}

static ALWAYS_INLINE void add(HostCpu *cpu, const X86Instruction *instruction, bool carry) {
    Values values = read_both(cpu, instruction);
    x86_write(cpu, instruction, instruction->target,
              x86_sum(cpu, values.target, values.source, carry, values.size));
}

static ALWAYS_INLINE uint64_t subtract(HostCpu *cpu, const X86Instruction *instruction, bool borrow) {
    Values values = read_both(cpu, instruction);
    return x86_difference(cpu, values.target, values.source, borrow, values.size);
}

void x86_add(HostCpu *cpu, X86Instruction *instruction) {
    add(cpu, instruction, false);
}

void x86_add_with_carry(HostCpu *cpu, X86Instruction *instruction) {
    add(cpu, instruction, cpu->flags & X86_CARRY);
}

void x86_subtract(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target, subtract(cpu, instruction, false));
}

void x86_subtract_with_borrow(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target, subtract(cpu, instruction, cpu->flags & X86_CARRY));
}

void x86_compare(HostCpu *cpu, X86Instruction *instruction) {
    subtract(cpu, instruction, false);
}

static ALWAYS_INLINE void write_logical(HostCpu *cpu, const X86Instruction *instruction, uint64_t result) {
    x86_set_flags(cpu, X86_STATUS, x86_result_flags(result, instruction->target.size));
    x86_write(cpu, instruction, instruction->target, result);
}

void x86_and(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    write_logical(cpu, instruction, values.target & values.source);
}

void x86_or(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    write_logical(cpu, instruction, values.target | values.source);
}

void x86_xor(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    write_logical(cpu, instruction, values.target ^ values.source);
}

void x86_test(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    x86_set_flags(cpu, X86_STATUS, x86_result_flags(values.target & values.source, values.size));
}

void x86_not(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target, ~x86_read(cpu, instruction, instruction->target));
}

void x86_negate(HostCpu *cpu, X86Instruction *instruction) {
    X86Operand target = instruction->target;
    uint64_t value = x86_read(cpu, instruction, target);
    x86_write(cpu, instruction, target, x86_difference(cpu, 0, value, false, target.size));
}

void x86_increment(HostCpu *cpu, X86Instruction *instruction) {
    uint32_t before = cpu->flags;
    x86_add(cpu, instruction);
    x86_set_flags(cpu, X86_CARRY, before);
}

void x86_decrement(HostCpu *cpu, X86Instruction *instruction) {
    uint32_t before = cpu->flags;
    x86_subtract(cpu, instruction);
    x86_set_flags(cpu, X86_CARRY, before);
}

void x86_exchange_and_add(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    x86_write(cpu, instruction, instruction->source, values.target);
    x86_write(cpu, instruction, instruction->target,
              x86_sum(cpu, values.target, values.source, false, values.size));
}

static uint64_t high_product(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
}

// Each half has `size` bytes. The flags say whether the low half alone would be wrong.
static Wide multiply(HostCpu *cpu, uint64_t a, uint64_t b, unsigned size, bool is_signed) {
    uint64_t mask = x86_mask(size);
    a &= mask;
    b &= mask;
    Wide product = {a * b & mask, size == 8 ? high_product(a, b) : a * b >> 8 * size};
    if (is_signed)
        product.high =
            (product.high - (x86_top_bit(a, size) ? b : 0) - (x86_top_bit(b, size) ? a : 0)) & mask;
    uint64_t extension = is_signed && x86_top_bit(product.low, size) ? mask : 0;
    x86_set_flags(cpu, X86_STATUS, x86_flag_if(product.high != extension, X86_CARRY | X86_OVERFLOW));
    return product;
}

void x86_multiply(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    uint64_t factor = instruction->third.place ? instruction->immediate : values.target;
    x86_write(cpu, instruction, instruction->target,
              multiply(cpu, values.source, factor, values.size, true).low);
}

// The register that holds the upper half of what RAX has the lower half of.
static X86Operand upper_half(unsigned size) {
    return size == 1 ? (X86Operand){X86_IN_HIGH_BYTE, X86_RAX, 1} : x86_register(X86_RDX, size);
}

void x86_multiply_wide(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    Wide product =
        multiply(cpu, values.target, values.source, values.size, instruction->row->operation == X86_SIGNED);
    x86_write(cpu, instruction, instruction->target, product.low);
    x86_write(cpu, instruction, upper_half(values.size), product.high);
}

// The dividend's upper half is less than the divisor, so the quotient fits.
static uint64_t quotient_of(Wide dividend, uint64_t divisor, unsigned size) {
    if (size < 8)
        return (dividend.high << 8 * size | dividend.low) / divisor;
    if (dividend.high == 0)
        return dividend.low / divisor;
    uint64_t quotient = 0, rest = dividend.high;
    for (int bit = 63; bit >= 0; bit--) {
        bool carries = rest >> 63;
        rest = rest << 1 | (dividend.low >> bit & 1);
        if (carries || rest >= divisor) {
            rest -= divisor;
            quotient |= (uint64_t)1 << bit;
        }
    }
    return quotient;
}

// Divides the magnitudes, and then gives the results their signs.
void x86_divide(HostCpu *cpu, X86Instruction *instruction) {
    Values values = read_both(cpu, instruction);
    unsigned size = values.size;
    uint64_t mask = x86_mask(size);
    Wide dividend = {values.target, x86_read(cpu, instruction, upper_half(size))};
    bool is_signed = instruction->row->operation == X86_SIGNED;
    bool is_dividend_negative = is_signed && x86_top_bit(dividend.high, size);
    bool is_divisor_negative = is_signed && x86_top_bit(values.source, size);
    bool is_quotient_negative = is_dividend_negative != is_divisor_negative;
    uint64_t divisor = is_divisor_negative ? -values.source & mask : values.source;
    if (is_dividend_negative)
        dividend = (Wide){-dividend.low & mask, (~dividend.high + (dividend.low == 0)) & mask};
    if (dividend.high >= divisor)
        host_stop_at_division(cpu);
    uint64_t quotient = quotient_of(dividend, divisor, size), remainder = dividend.low - quotient * divisor;
    if (is_signed && quotient > (mask >> 1) + is_quotient_negative)
        host_stop_at_division(cpu);
    x86_write(cpu, instruction, instruction->target, is_quotient_negative ? -quotient : quotient);
    x86_write(cpu, instruction, upper_half(size), is_dividend_negative ? -remainder : remainder);
}
