// Finds the row that a mnemonic and its operands mean, and fills its fields.
#include "isa/assembler/assembler.h"

#include <ctype.h>
#include <string.h>

enum { MAX_ARGUMENTS = MAX_FIELDS + 2, MAX_SPELLINGS = 6 };

typedef struct {
    const Row *row;
    uint32_t next; // with the same stem, or NONE
} Entry;

// Rows by the stem of their mnemonic: what comes before the first dot.
typedef struct RowIndex {
    Map firsts;
    LIST(Entry) entries;
} RowIndex;

typedef struct {
    Assembler *as;
    const Row *row;
    uint64_t low, high;
    // The first number that did not fit an instruction of the right shape.
    const char *problem, *where;
} Attempt;

static AsmSpan stem_of(AsmSpan name) {
    const char *dot = memchr(name.start, '.', name.end - name.start);
    return (AsmSpan){name.start, dot ? dot : name.end};
}

static uint64_t key_of(AsmSpan stem) {
    uint64_t key = 0;
    for (const char *at = stem.start; at < stem.end; at++)
        key = hash_mix(key, toupper((unsigned char)*at));
    return key;
}

static void index_add(Arena *arena, RowIndex *index, AsmSpan stem, const Row *row) {
    uint32_t last = map_get(&index->firsts, key_of(stem));
    if (last == NONE)
        map_put(arena, &index->firsts, key_of(stem), index->entries.count);
    while (last != NONE && index->entries.items[last].next != NONE)
        last = index->entries.items[last].next;
    if (last != NONE)
        index->entries.items[last].next = index->entries.count;
    LIST_ADD(arena, index->entries, (Entry){row, NONE});
}

// The 950's table names each form apart, as in ADDI and LD_IO. The 910B's names for them are accepted too.
static void index_add_older_names(Arena *arena, RowIndex *index, const Row *row) {
    static const char *const ENDINGS[] = {"_SPR2X", "_X2SPR", "_IO", "I"};
    AsmSpan stem = stem_of(span_of(row->name));
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        ptrdiff_t length = (ptrdiff_t)strlen(ENDINGS[i]);
        if (stem.end - stem.start > length && span_is((AsmSpan){stem.end - length, stem.end}, ENDINGS[i])) {
            stem.end -= length;
            index_add(arena, index, stem, row);
        }
    }
}

static const RowIndex *current_index(Assembler *as) {
    Family family = as->now.chip->family;
    CodeContext context = as->now.context;
    RowIndex **index = &as->row_indexes[family][context];
    if (*index)
        return *index;
    *index = NEW(as->arena, RowIndex);
    for (uint16_t row = 0; (row = row_next(family, context, row));)
        index_add(as->arena, *index, stem_of(span_of(row_by_number(row)->name)), row_by_number(row));
    if (family_has_vector_functions(family) && context == CONTEXT_MAIN)
        for (uint16_t row = 0; (row = row_next(family, context, row));)
            index_add_older_names(as->arena, *index, row_by_number(row));
    return *index;
}

bool is_mnemonic(Assembler *as, AsmSpan mnemonic) {
    return map_get(&current_index(as)->firsts, key_of(stem_of(mnemonic))) != NONE;
}

static uint32_t first_entry(Assembler *as, AsmSpan mnemonic) {
    uint32_t first = map_get(&current_index(as)->firsts, key_of(stem_of(mnemonic)));
    if (first == NONE)
        refuse(as, NULL,
               say(as->arena, "%s is not an instruction of this chip, in this kind of code",
                   span_string(as, mnemonic)));
    return first;
}

// Takes a dot and `word` off the front of `rest`.
static bool take_suffix(AsmSpan *rest, const char *word) {
    ptrdiff_t length = (ptrdiff_t)strlen(word) + 1;
    if (rest->end - rest->start < length ||
        (rest->start + length < rest->end && rest->start[length] != '.') ||
        !span_is((AsmSpan){rest->start + 1, rest->start + length}, word))
        return false;
    rest->start += length;
    return true;
}

// The type s64 or b64 may be left out at the end.
static bool takes_suffix(AsmSpan *rest, const char *word) {
    return span_is_empty(*rest) ? same_word(word, "s64") || same_word(word, "b64") : take_suffix(rest, word);
}

static bool match_suffixes(Attempt *attempt, AsmSpan mnemonic) {
    AsmSpan rest = {stem_of(mnemonic).end, mnemonic.end};
    const char *fixed = strchr(attempt->row->name, '.');
    if (fixed && !takes_suffix(&rest, fixed + 1))
        return false;
    for (const Field *const *field = attempt->row->fields; *field && (*field)->kind == FIELD_SUFFIX;
         field++) {
        uint32_t raw = 0, count = 1U << field_width(*field);
        while (raw < count && !((*field)->choices[raw] && takes_suffix(&rest, (*field)->choices[raw])))
            raw++;
        if (raw == count)
            return false;
        attempt->low |= field_deposit(*field, raw);
    }
    // The 950 writes no type on arithmetic with a constant.
    bool is_arithmetic = operation_has(attempt->row->operation, COMBINES_TWO);
    return span_is_empty(rest) || (!fixed && is_arithmetic && span_is(rest, ".s64"));
}

static bool place_number(Attempt *attempt, const Field *field, const AsmArgument *argument) {
    Assembler *as = attempt->as;
    int64_t number = (int64_t)argument->value.number;
    bool is_target = field->kind == FIELD_TARGET, is_aligned = true;
    if (is_target) {
        number = (int64_t)(argument->value.number - output_here(as).number);
        is_aligned = number % (1 << field->shift) == 0;
        number >>= field->shift;
    }
    int64_t count = (int64_t)1 << field_width(field);
    int64_t least = field->bias - (is_target || field->kind == FIELD_SIGNED ? count / 2 : 0);
    attempt->low |= field_deposit(field, (uint64_t)number - field->bias);
    bool is_settled = as->pass == PASS_BYTES || !(is_target || argument->value.is_late);
    if (!is_settled || (is_aligned && number >= least && number < least + count))
        return true;
    if (!attempt->problem) {
        attempt->where = argument->where;
        attempt->problem = is_target
                               ? say(as->arena, "%s cannot reach this target", attempt->row->name)
                               : say(as->arena, "%s takes a number from %lld to %lld here",
                                     attempt->row->name, (long long)least, (long long)(least + count - 1));
    }
    return false;
}

static uint32_t choice_of(const Field *field, const AsmArgument *argument) {
    for (uint32_t raw = 0; raw < 1U << field_width(field); raw++) {
        const char *choice = field->choices[raw];
        uint64_t number;
        if (choice && (span_is_empty(argument->word)
                           ? value_is_known(argument->value) && parse_integer(choice, &number) &&
                                 number == argument->value.number
                           : span_is(argument->word, choice)))
            return raw;
    }
    return NONE;
}

// The bits for a field that is not a number, or NONE.
static uint32_t named_bits(const Field *field, const AsmArgument *argument) {
    if (field->kind == FIELD_CHOICE)
        return choice_of(field, argument);
    if (field->kind == FIELD_REGISTER && field->prefix[0] == 'X')
        return argument->value.in_register ? argument->value.number : NONE;
    if (field->kind == FIELD_SPECIAL)
        return span_special_register(argument->word);
    uint32_t number = span_numbered(argument->word, field->kind == FIELD_SCALAR ? "S" : field->prefix);
    if (number == NONE || field->kind != FIELD_SCALAR)
        return number == NONE ? NONE : number - field->bias;
    return number >= 64 ? number - 32 : number % 2 ? NONE : number / 2;
}

static bool is_number(const AsmArgument *argument) {
    return !argument->value.in_register && span_is_empty(argument->word);
}

static bool place_operand(Attempt *attempt, const Field *field, const AsmArgument *argument) {
    if (argument->brackets != (field->traits & (OPENS_BRACKET | CLOSES_BRACKET)))
        return false;
    if (field->kind >= FIELD_UNSIGNED)
        return is_number(argument) && place_number(attempt, field, argument);
    uint32_t raw = named_bits(field, argument);
    attempt->low |= field_deposit(field, raw);
    return raw < 1U << field_width(field);
}

static bool place_option(Attempt *attempt, const AsmArgument *argument) {
    const Row *row = attempt->row;
    uint64_t number = argument->value.number, other = row_other_bits(row);
    for (const Field *const *field = row->fields; *field; field++)
        if ((*field)->kind == FIELD_OPTION && span_is(argument->option, (*field)->name))
            return place_operand(attempt, *field, argument);
    if (!is_number(argument))
        return false;
    if (span_is(argument->option, "upper") && row_length(row) == 16) {
        attempt->high = number;
        return true;
    }
    if (span_is(argument->option, "word") && row_is_opaque(row) &&
        (number & ~other) == (attempt->low & ~other))
        number &= other;
    else if (!span_is(argument->option, "other") || number & ~other)
        return false;
    attempt->low = (attempt->low & ~other) | number;
    return true;
}

static bool match_arguments(Attempt *attempt, const AsmArgument *arguments, size_t count) {
    const Field *const *field = attempt->row->fields;
    while (*field && (*field)->kind == FIELD_SUFFIX)
        field++;
    for (size_t i = 0; i < count; i++) {
        const AsmArgument *argument = &arguments[i];
        if (!span_is_empty(argument->option)
                ? !place_option(attempt, argument)
                : !*field || (*field)->kind == FIELD_OPTION || !place_operand(attempt, *field++, argument))
            return false;
    }
    return !*field || (*field)->kind == FIELD_OPTION;
}

static _Noreturn void refuse_operands(Assembler *as, AsmSpan mnemonic, uint32_t first) {
    const RowIndex *index = current_index(as);
    Text spellings = text_new(as->arena);
    for (uint32_t i = first, shown = 0; i != NONE && shown++ < MAX_SPELLINGS;
         i = index->entries.items[i].next) {
        text_add(&spellings, i == first ? "" : " | ");
        row_syntax(&spellings, index->entries.items[i].row);
    }
    refuse(as, NULL,
           say(as->arena, "%s does not match any way to write it: %s", span_string(as, mnemonic),
               text_string(&spellings)));
}

void encode(Assembler *as, AsmSpan mnemonic, const AsmArgument *arguments, size_t count) {
    const RowIndex *index = current_index(as);
    uint32_t first = first_entry(as, mnemonic);
    if (output_offset(as) % WORD_BYTES)
        refuse(as, NULL, say(as->arena, "code must start at a multiple of 4 bytes; put .align 4 before it"));
    Attempt attempt = {.as = as};
    for (uint32_t i = first; i != NONE; i = index->entries.items[i].next) {
        const Row *row = attempt.row = index->entries.items[i].row;
        attempt.low = row->value;
        attempt.high = row_length(row) == 16;
        if (!match_suffixes(&attempt, mnemonic) || !match_arguments(&attempt, arguments, count))
            continue;
        output_number(as, attempt.low, MIN(row_length(row), 8));
        if (row_length(row) == 16)
            output_number(as, attempt.high, 8);
        return;
    }
    if (attempt.problem)
        refuse(as, attempt.where, attempt.problem);
    refuse_operands(as, mnemonic, first);
}

// Whether it is a register of another file than X, or another word that only a field gives a meaning.
static bool is_bare_word(Assembler *as, AsmSpan text) {
    static const char *const PREFIXES[] = {"V", "VA", "P", "S", "A"};
    if (!span_is_name(text) || span_numbered(text, "X") != NONE || name_find(as, text))
        return false;
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        if (span_numbered(text, PREFIXES[i]) != NONE)
            return true;
    return span_is(text, "CMPMASK") || span_special_register(text) != NONE;
}

static AsmArgument read_argument(Assembler *as, const AsmOperand *operand) {
    AsmSpan text = operand->text;
    AsmArgument argument = {.option = operand->name, .where = text.start};
    if (*text.start == '[') {
        argument.brackets |= OPENS_BRACKET;
        text.start++;
    }
    if (text.start < text.end && text.end[-1] == ']') {
        argument.brackets |= CLOSES_BRACKET;
        text.end--;
    }
    text = span_trimmed(text);
    if (is_bare_word(as, text))
        argument.word = text;
    else
        argument.value = evaluate(as, text);
    return argument;
}

void encode_statement(Assembler *as) {
    const Statement *statement = &as->statement;
    AsmArgument arguments[MAX_ARGUMENTS + 1];
    size_t count = 0;
    first_entry(as, statement->mnemonic); // a wrong mnemonic is blamed before its operands
    if (statement->operands.count + statement->options.count > MAX_ARGUMENTS)
        refuse(as, NULL, say(as->arena, "no instruction has so many operands"));
    LIST_EACH (given, statement->operands)
        arguments[count++] = read_argument(as, given);
    // [Xn] at the end is short for [Xn, 0].
    if (count && arguments[count - 1].brackets == (OPENS_BRACKET | CLOSES_BRACKET)) {
        arguments[count - 1].brackets = OPENS_BRACKET;
        arguments[count++] = (AsmArgument){.brackets = CLOSES_BRACKET};
    }
    LIST_EACH (given, statement->options)
        arguments[count++] = read_argument(as, given);
    encode(as, statement->mnemonic, arguments, count);
}
