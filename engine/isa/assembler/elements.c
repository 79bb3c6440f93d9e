// Operands that several pseudo-instructions take: element types, scalars and addresses.
#include "isa/assembler/assembler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Element element_suffix(const Assembler *as, unsigned index, const char *choices) {
    AsmSpan mnemonic = as->statement.mnemonic, suffix = {mnemonic.start, mnemonic.start};
    for (unsigned part = 0; part <= index + 1; part++) {
        suffix.start = suffix.end + (part > 0 && suffix.end < mnemonic.end);
        for (suffix.end = suffix.start; suffix.end < mnemonic.end && *suffix.end != '.';)
            suffix.end++;
    }
    if (span_is_empty(suffix))
        refuse(as, suffix.start, say(as->arena, "a dot and an element type must follow: %s", choices));
    for (uint32_t skipped = choose(as, suffix, choices); skipped > 0; skipped--)
        choices = strchr(choices, ' ') + 1;
    const char *name = arena_substring(as->arena, choices, strcspn(choices, " "));
    return (Element){name, strtoul(strpbrk(name, "0123456789"), NULL, 10) / 8, strchr(name, 'f') != NULL};
}

static uint64_t half_bits(double real) {
    enum { FRACTION_BITS = 10, MIN_EXPONENT = -13, INFINITE = 0x7c00 };
    int exponent;
    double size = fmin(fabs(real), 1e6);
    frexp(size, &exponent);
    exponent = size == 0 ? MIN_EXPONENT : MAX(exponent, MIN_EXPONENT);
    uint64_t magnitude = ((uint64_t)(exponent - MIN_EXPONENT) << FRACTION_BITS) +
                         (uint64_t)nearbyint(ldexp(size, FRACTION_BITS + 1 - exponent));
    return (signbit(real) ? 0x8000 : 0) | MIN(magnitude, INFINITE);
}

Value element_operand(Assembler *as, AsmSpan span, Element element) {
    double real;
    if (!element.is_float || !parse_real(span, &real)) {
        Value value = evaluate(as, span);
        if (!element.is_float || !value_is_known(value))
            return value;
        real = (double)(int64_t)value.number;
    }
    float single = (float)real;
    uint32_t word;
    memcpy(&word, &single, sizeof word);
    return constant(element.bytes == 2 ? half_bits(real) : word);
}

Value address_operand(Assembler *as, size_t index, unsigned spaces) {
    AsmSpan span = operand(as, index);
    Value address = evaluate(as, span);
    if (!address.space && __builtin_popcount(spaces) == 1)
        address.space = __builtin_ctz(spaces);
    if (!address.space)
        refuse(as, span.start,
               say(as->arena, "the memory of this address is not known; use a buffer or an argument, or "
                              "write it as in UB(0x100)"));
    if (!(spaces >> address.space & 1))
        refuse(as, span.start,
               say(as->arena, "this address is in %s, which this instruction cannot use here",
                   space_name(address.space)));
    as->now.operands[index] = (AddressOperand){address.space, address.buffer};
    return address;
}

void require_family(const Assembler *as, Family family) {
    if (as->now.chip->family != family)
        refuse(as, NULL,
               say(as->arena, "%s is only for the %s", span_string(as, as->statement.mnemonic),
                   family_name(family)));
}
