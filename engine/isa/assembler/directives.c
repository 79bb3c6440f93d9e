// Directives for sections, functions and data.
#include "isa/assembler/assembler.h"

#include <stdlib.h>
#include <string.h>

static void switch_section(Assembler *as, const Keyword *keyword) {
    section_switch(as, same_word(keyword->name, ".text"));
}

static void open_section(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    ObjectSection section = {.name = operand_string(as, operand(as, 0))};
    bool is_code = starts_with_word(section.name, ".text");
    section.type = option_count(as, "type", OBJECT_PROGBITS, UINT32_MAX);
    section.flags =
        option_count(as, "flags", OBJECT_ALLOCATED | (is_code ? OBJECT_EXECUTABLE : 0), UINT64_MAX);
    section.address = option_count(as, "address", 0, UINT64_MAX);
    section.alignment = option_count(as, "align", WORD_BYTES, UINT64_MAX);
    section_open(as, section, !span_is_empty(option(as, "address")));
}

static ObjectFunction read_function(Assembler *as, size_t first_word) {
    ObjectFunction function = {.name = operand_string(as, operand(as, 0))};
    for (size_t i = first_word; i < as->statement.operands.count; i++) {
        bool *traits[] = {&function.is_global, &function.is_weak, &function.is_simt};
        *traits[choose(as, operand(as, i), "global weak simt")] = true;
    }
    return function;
}

static void open_function(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    function_open(as, operand(as, 0), read_function(as, 1), true);
}

static void open_vector_function(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    require_family(as, FAMILY_A5);
    const char *name =
        format_string(as->arena, "%s%s", operand_string(as, operand(as, 0)), SIMD_FUNCTION_SUFFIX);
    function_open(as, operand(as, 0), (ObjectFunction){.name = name}, false);
    as->now.context = CONTEXT_SIMD;
}

static void close_function(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    function_close(as);
}

static void add_alias(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    ObjectFunction function = read_function(as, 2);
    function.size = evaluate_count(as, operand(as, 1), LIMIT_ASSEMBLED_BYTES);
    function.offset = output_offset(as);
    function.section = as->now.section;
    LIST_ADD(as->arena, as->object.functions, function);
}

static void set_context(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    as->now.context = choose(as, operand(as, 0), "main simd simt");
}

static void offer_scratch(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    LIST_EACH (given, as->statement.operands) {
        uint32_t number = span_numbered(given->text, "X");
        if (number >= REGISTER_COUNT)
            refuse(as, given->text.start, say(as->arena, "a register from X0 to X31 is needed here"));
        as->now.taken &= ~(1U << number);
    }
}

static void put_numbers(Assembler *as, const Keyword *keyword) {
    unsigned size = strtoul(keyword->detail, NULL, 10);
    LIST_EACH (given, as->statement.operands) {
        uint64_t number = evaluate_constant(as, given->text).number;
        if (bits(number, 8 * size - 1, 0) != number && sign_extend(number, 8 * size) != (int64_t)number)
            refuse(as, given->text.start, say(as->arena, "this number does not fit in %u bits", 8 * size));
        output_number(as, number, size);
    }
}

Bytes hex_operand(Assembler *as, AsmSpan span) {
    Bytes bytes;
    if (*span.start != '"' || !bytes_from_hex(as->arena, operand_string(as, span), &bytes))
        refuse(as, span.start,
               say(as->arena, "pairs of hexadecimal digits in double quotes are needed here"));
    return bytes;
}

static void put_hex(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    Bytes bytes = hex_operand(as, operand(as, 0));
    output_bytes(as, bytes.data, bytes.size);
}

static void put_space(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    output_bytes(as, NULL, evaluate_count(as, operand(as, 0), LIMIT_ASSEMBLED_BYTES));
}

static void align(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    uint64_t unit = evaluate_count(as, operand(as, 0), UINT16_MAX + 1), offset = output_offset(as);
    uint64_t end = round_up(offset, MAX(unit, 1));
    bool is_code = as->object.sections.items[as->now.section].flags & OBJECT_EXECUTABLE;
    bool writes_nops = is_code && as->pass == PASS_BYTES;
    output_bytes(as, NULL, writes_nops ? (end - offset) % WORD_BYTES : end - offset);
    while (output_offset(as) < end)
        output_number(as, NOP_WORD, WORD_BYTES);
}

static void set_flags(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    as->object.flags = evaluate_count(as, operand(as, 0), UINT32_MAX);
    as->now.has_flags = true;
}

static void set_relocatable(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    as->object.is_relocatable = true;
}

static void add_relocation(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    if (!as->object.is_relocatable)
        refuse(as, NULL, say(as->arena, ".relocate needs .relocatable before it"));
    AsmSpan symbol = option(as, "symbol");
    Value target = evaluate_constant(as, operand(as, 1));
    ObjectRelocation relocation = {.offset =
                                       output_offset(as) + option_count(as, "at", 0, LIMIT_ASSEMBLED_BYTES),
                                   .addend = target.number,
                                   .type = evaluate_count(as, operand(as, 0), UINT32_MAX),
                                   .section = target.section - 1,
                                   .undefined = span_is_empty(symbol) ? NULL : operand_string(as, symbol)};
    if (as->pass == PASS_BYTES)
        LIST_ADD(as->arena, as->object.sections.items[as->now.section].relocations, relocation);
}

const Keyword DIRECTIVES[] = {
    {".function", ".function name, global|weak|simt",
     N_("Starts a function that is called and ends with RET."), open_function, 1, 3},
    {".vector_function", ".vector_function name",
     N_("Starts a SIMD function of the 950, which ends with SEND."), open_vector_function, 1, 1},
    {".end", ".end", N_("Ends a function before something that does not belong to it."), close_function, 0,
     0},
    {".alias", ".alias name, bytes, global|weak|simt",
     N_("Names a function that starts here and overlaps another."), add_alias, 2, 4},
    {".context", ".context main|simd|simt", N_("Says which kind of code follows."), set_context, 1, 1},
    {".scratch", ".scratch Xa, Xb, ...",
     N_("Lets pseudo-instructions overwrite these registers in the rest of the function."), offer_scratch, 1,
     ANY_NUMBER},
    {".text", ".text", N_("Goes on in the section for code."), switch_section, 0, 0},
    {".data", ".data", N_("Goes on in the section for data."), switch_section, 0, 0},
    {".section", ".section name, type=N, flags=N, address=N, align=N",
     N_("Starts a new section of the ELF file."), open_section, 1, 1},
    {".byte", ".byte value, ...", N_("Stores 8-bit numbers."), put_numbers, 1, ANY_NUMBER, "1"},
    {".half", ".half value, ...", N_("Stores 16-bit numbers."), put_numbers, 1, ANY_NUMBER, "2"},
    {".word", ".word value, ...", N_("Stores 32-bit numbers, such as an instruction with no known name."),
     put_numbers, 1, ANY_NUMBER, "4"},
    {".quad", ".quad value, ...", N_("Stores 64-bit numbers."), put_numbers, 1, ANY_NUMBER, "8"},
    {".hex", ".hex \"digits\"", N_("Stores bytes given in hexadecimal."), put_hex, 1, 1},
    {".space", ".space bytes", N_("Stores so many zero bytes."), put_space, 1, 1},
    {".align", ".align bytes", N_("Fills up to a multiple of so many bytes, with NOP in code."), align, 1, 1},
    {".flags", ".flags value", N_("Sets the e_flags of the ELF file, which otherwise follow from the chip."),
     set_flags, 1, 1},
    {".relocatable", ".relocatable", N_("Makes the ELF file an object that is not linked yet."),
     set_relocatable, 0, 0},
    {".relocate", ".relocate type, target, symbol=name, at=N", N_("Adds a relocation for what follows."),
     add_relocation, 2, 2},
    {0},
};
