// The passes over the text.
#include "isa/assembler/assembler.h"

#include <string.h>

enum { RECOGNISED_LINES = 2000 };

const Keyword *const KEYWORD_LISTS[] = {LAUNCH_DIRECTIVES, CONTROL_KEYWORDS, TRANSFER_KEYWORDS,
                                        VECTOR_KEYWORDS,   DIRECTIVES,       NULL};

static const Keyword *find_keyword(AsmSpan mnemonic) {
    const char *dot = memchr(mnemonic.start + 1, '.', mnemonic.end - mnemonic.start - 1);
    AsmSpan stem = {mnemonic.start, dot ? dot : mnemonic.end};
    for (const Keyword *const *list = KEYWORD_LISTS; *list; list++)
        for (const Keyword *keyword = *list; keyword->name; keyword++)
            if (*keyword->name == (*stem.start | 0x20) &&
                span_is(keyword->is_typed ? stem : mnemonic, keyword->name))
                return keyword;
    return NULL;
}

static void declare_label(Assembler *as, AsmSpan name) {
    if (!span_is_name(name) || span_is(name, ".") || span_numbered(name, "X") < REGISTER_COUNT)
        return;
    uint32_t number = name_number(as, name);
    as->definitions.items[number].kind = NAME_LABEL;
}

static void collect_names(Assembler *as) {
    const Statement *statement = &as->statement;
    declare_label(as, statement->label);
    if (span_is(statement->mnemonic, ".kernel") || span_is(statement->mnemonic, ".function") ||
        span_is(statement->mnemonic, ".vector_function")) {
        if (!statement->is_constant)
            declare_label(as, operand(as, 0));
        as->has_structure = true;
    }
    as->has_structure |= span_is(statement->mnemonic, ".section");
    for (const char *at = statement->rest.start; at < statement->rest.end;) {
        AsmSpan word = {at, at};
        while (word.end < statement->rest.end && *word.end != '.' &&
               skip_name(word.end, word.end + 1) > word.end)
            word.end++;
        uint32_t number = span_numbered(word, "X");
        as->named_registers |= number < REGISTER_COUNT ? 1U << number : 0;
        at = word.end + 1;
    }
}

static void assemble_keyword(Assembler *as, const Keyword *keyword) {
    size_t count = as->statement.operands.count;
    if (count < (size_t)keyword->least_operands || count > (size_t)keyword->most_operands)
        refuse_syntax(as, keyword);
    keyword->assemble(as, keyword);
    LIST_EACH (given, as->statement.options)
        if (!given->is_used)
            refuse(as, given->name.start,
                   say(as->arena, "%s is repeated, or is no option of %s", span_string(as, given->name),
                       keyword->syntax));
}

static void assemble_statement(Assembler *as) {
    const Statement *statement = &as->statement;
    as->now.scratch = 0;
    memset(as->now.operands, 0, sizeof as->now.operands);
    if (!span_is_empty(statement->label))
        label_define(as, statement->label);
    if (span_is_empty(statement->mnemonic))
        return;
    if (statement->is_constant) {
        const Definition *old = name_find(as, statement->mnemonic);
        if (old && old->value.in_register)
            refuse(as, NULL, say(as->arena, "to change a variable, write let before its name"));
        name_define(as, statement->mnemonic, NAME_VALUE, evaluate_constant(as, statement->rest), 0);
        return;
    }
    const Keyword *keyword = find_keyword(statement->mnemonic);
    if (keyword)
        assemble_keyword(as, keyword);
    else if (*statement->mnemonic.start == '.')
        refuse(as, NULL, say(as->arena, "%s is not a directive", span_string(as, statement->mnemonic)));
    else
        encode_statement(as);
}

static AsmSpan line_at(const char *start) {
    return (AsmSpan){start, start + strcspn(start, "\n")};
}

static void start_pass(Assembler *as, int pass) {
    as->pass = pass;
    as->line = 0;
    as->statement.mnemonic = (AsmSpan){as->text, as->text};
    as->object.functions.count = 0;
    as->now = (Progress){.chip = chip_default(FAMILY_A2),
                         .section = NONE,
                         .text_section = NONE,
                         .data_section = NONE,
                         .function = NONE};
    function_close(as);
    if (pass != PASS_NAMES && !as->has_structure)
        kernel_open(as, (AsmSpan){0}, "kernel", CORE_VECTOR);
}

static void run_pass(Assembler *as, int pass) {
    start_pass(as, pass);
    for (const char *at = as->text; *at;) {
        AsmSpan line = line_at(at);
        as->line++;
        statement_read(as, line);
        if (pass == PASS_NAMES)
            collect_names(as);
        else
            assemble_statement(as);
        at = line.end + (*line.end != 0);
    }
    function_close(as);
}

static void keep_lines_and_buffers(Arena *arena, const Assembler *as, Assembly *assembly) {
    LIST_EACH (emitted, as->now.emitted) {
        const Section *section = &assembly->file->sections.items[emitted->section + 1];
        SourceLine line = {emitted->line, emitted->bytes, section->address + emitted->offset};
        memcpy(line.operands, emitted->operands, sizeof line.operands);
        if (section->is_code)
            LIST_ADD(arena, assembly->lines, line);
    }
    LIST_EACH (buffer, as->now.buffers) {
        LIST_ADD(arena, assembly->buffers, *buffer);
        LIST_LAST(assembly->buffers).name = arena_substring(arena, buffer->name, strlen(buffer->name));
    }
}

const Assembly *assemble(Arena *arena, const char *name, const char *text) {
    Assembler as = {.arena = arena_new(arena), .name = name, .text = text};
    run_pass(&as, PASS_NAMES);
    run_pass(&as, PASS_SIZES);
    if (!as.now.total_bytes && !as.now.has_flags)
        refuse(&as, text, say(arena, "the program has no instruction; the shortest is END"));
    output_lay_out(&as);
    run_pass(&as, PASS_BYTES);
    kernels_finish(&as);
    LIST_EACH (section, as.object.sections)
        section->address = as.object.is_relocatable ? 0 : section->address;
    Bytes elf = object_write(as.arena, &as.object);
    Assembly *assembly = NEW(arena, Assembly);
    assembly->elf = (Bytes){arena_copy(arena, elf.data, elf.size), elf.size};
    assembly->file = elf_read(arena, name, assembly->elf);
    assembly->launch = launch_json(&as, assembly->file, arena);
    keep_lines_and_buffers(arena, &as, assembly);
    arena_free(as.arena);
    return assembly;
}

const SourceLine **assembly_lines_by_index(Arena *arena, const Assembly *assembly, const Program *program) {
    const SourceLine **line_by_index = NEW_ARRAY(arena, const SourceLine *, program->code_words);
    LIST_EACH (line, assembly->lines) {
        uint64_t end = line->address + line->bytes;
        for (uint64_t address = round_up(line->address, WORD_BYTES); address < end; address += WORD_BYTES)
            if (program_index(program, address) != NONE)
                line_by_index[program_index(program, address)] = line;
    }
    return line_by_index;
}

// Its first statement must be one of ours, and a later line one that other assemblers and languages lack.
bool looks_like_assembly(Arena *scratch, const char *text) {
    Assembler as = {.arena = scratch, .now.chip = chip_default(FAMILY_A2)};
    bool has_started = false;
    for (size_t count = 0; *text && count < RECOGNISED_LINES; count++) {
        AsmSpan line = line_at(text);
        text = line.end + (*line.end != 0);
        line = span_trimmed(line);
        if (span_is_empty(line) || strchr(";#/", *line.start))
            continue;
        AsmSpan word = {line.start, skip_name(line.start, line.end)},
                rest = span_trimmed((AsmSpan){word.end, line.end});
        bool is_alone = span_is_empty(rest) || strchr(";/", *rest.start);
        bool is_defined = !is_alone && strchr("=:", *rest.start);
        if (!has_started && !(span_is_name(word) && (is_defined || *word.start == '.' || find_keyword(word) ||
                                                     is_mnemonic(&as, word))))
            return false;
        has_started = true;
        if (span_is(word, ".kernel") || span_is(word, ".chip") || span_is(word, ".blocks") ||
            (is_alone && word.end - word.start == 3 && !memcmp(word.start, "END", 3)))
            return true;
    }
    return false;
}
