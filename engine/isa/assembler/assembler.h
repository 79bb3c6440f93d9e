// What the parts of the assembler share. The text is read three times: for its labels and the registers that
// it names, for sizes, and for the bytes. No size may depend on an address, so the last two passes agree.
#pragma once

#include "base/failure.h"
#include "base/i18n.h"
#include "base/map.h"
#include "elf/object.h"
#include "isa/assemble.h"

typedef struct {
    const char *start, *end;
} AsmSpan;

typedef struct {
    AsmSpan name; // of an option, written name=value; else empty
    AsmSpan text;
    bool is_used;
} AsmOperand;

typedef struct {
    AsmSpan label, mnemonic;
    AsmSpan rest;     // all that follows the mnemonic, without the comment
    bool is_constant; // NAME = expression: `mnemonic` is the name
    LIST(AsmOperand) operands, options;
} Statement;

// A number that is known now, or a register that holds it when the kernel runs.
typedef struct {
    uint64_t number; // the register's, if it is in one
    bool in_register;
    bool is_scratch;  // its register is free once the value is used
    bool is_late;     // it depends on an address, so only the last pass knows it
    Space space;      // the memory that it points into, if that is known
    uint32_t section; // 1 + the section of the label that it is an offset from; else 0
    uint32_t buffer;  // likewise for a `.buffer`
} Value;

typedef enum { NAME_FREE, NAME_LABEL, NAME_VALUE, NAME_ARGUMENT } NameKind;

typedef struct {
    NameKind kind;
    int pass;       // in which it was last defined
    uint32_t scope; // the function that it belongs to; 0 for all
    Value value;    // of a label: its section and offset; of an argument: its index and space
    uint32_t size;  // of a function
} Definition;

typedef struct {
    const char *name, *type;
    uint32_t offset, size;
    bool is_pointer, is_signed, is_float;
    uint64_t number;
    double real;
    const char *hex; // what a pointer's buffer starts with, or NULL
} KernelArgument;

// An open `for` or `if`.
typedef struct {
    const char *where;
    bool is_loop, has_else;
    uint32_t again, past; // in `places`
    uint32_t counter;     // in `definitions`
    Value limit, step;
} AsmBlock;

typedef struct {
    uint32_t function; // in the object
    CoreKind core;
} KernelEntry;

typedef struct {
    uint32_t line, section, offset, bytes;
    AddressOperand operands[MAX_ADDRESS_OPERANDS];
} Emitted;

enum { PASS_NAMES = 1, PASS_SIZES, PASS_BYTES };

// What starts afresh with each pass.
typedef struct {
    const Chip *chip;
    bool has_flags, has_emitted;
    uint32_t sections, section; // how many are open, and the current one or NONE
    uint32_t text_section, data_section;
    size_t total_bytes;
    CodeContext context;
    uint32_t scope, function, function_name; // the open function in the object and in `definitions`, or NONE
    bool in_subroutine;
    uint32_t taken, scratch; // a bit for each register: not to be handed out; held by this line
    uint32_t handed_out, kept_for_subroutines;
    uint64_t buffer_ends[SPACE_COUNT];
    LIST(DeclaredBuffer) buffers;
    AddressOperand operands[MAX_ADDRESS_OPERANDS]; // of this line
    uint32_t next_place, blocks, argument_bytes;
    LIST(AsmBlock) open_blocks;
    LIST(KernelArgument) arguments;
    LIST(KernelEntry) kernels;
    Names kernel_keys; // the kind of core, then the name
    LIST(Emitted) emitted;
} Progress;

typedef struct {
    Text bytes;
    bool has_address;
} SectionOutput;

typedef struct {
    Arena *arena;
    const char *name, *text;
    int pass;
    uint32_t line;
    Statement statement;
    Names names;
    LIST(Definition) definitions; // by number in `names`
    uint32_t named_registers;     // that the text uses itself
    bool has_structure;           // it declares functions or sections
    Indexes places;               // offsets of the labels that `for` and `if` make
    Object object;
    LIST(SectionOutput) outputs; // one for each of the object's sections
    struct RowIndex *row_indexes[FAMILY_COUNT][CONTEXT_COUNT];
    Progress now;
} Assembler;

// A directive or a pseudo-instruction. Lists of them end with {0}.
typedef struct Keyword {
    const char *name, *syntax, *summary;
    void (*assemble)(Assembler *as, const struct Keyword *keyword);
    int least_operands, most_operands;
    const char *detail; // the handler's own
    bool is_typed;      // its name is followed by element types
} Keyword;

enum { ANY_NUMBER = 1 << 20 };

extern const Keyword DIRECTIVES[], LAUNCH_DIRECTIVES[], CONTROL_KEYWORDS[], TRANSFER_KEYWORDS[],
    VECTOR_KEYWORDS[];
extern const Keyword *const KEYWORD_LISTS[]; // all of these; ended by NULL

// --- statement.c

// `where` points into the text.
_Noreturn void refuse(const Assembler *as, const char *where, const char *message);
_Noreturn void refuse_syntax(const Assembler *as, const Keyword *keyword);
void statement_read(Assembler *as, AsmSpan line);
bool is_name_start(char character);
const char *skip_name(const char *at, const char *end);
AsmSpan span_of(const char *string);
AsmSpan span_trimmed(AsmSpan span);
bool span_is(AsmSpan span, const char *word); // ignores case
bool span_is_name(AsmSpan span);
const char *span_string(const Assembler *as, AsmSpan span);
// The number after `prefix`, as in X12, or NONE.
uint32_t span_numbered(AsmSpan span, const char *prefix);
// NONE unless it names a special register.
uint32_t span_special_register(AsmSpan span);

AsmSpan operand(const Assembler *as, size_t index);
// Empty if it is not given.
AsmSpan option(Assembler *as, const char *name);
// A plain name, or any text in double quotes.
const char *operand_string(const Assembler *as, AsmSpan span);
// The index of the word in `choices`, a list such as "cube vector".
uint32_t choose(const Assembler *as, AsmSpan span, const char *choices);

static inline bool span_is_empty(AsmSpan span) {
    return span.start == span.end;
}

// --- names.c

uint32_t name_number(Assembler *as, AsmSpan name);
// NULL if the name means nothing here.
Definition *name_find(Assembler *as, AsmSpan name);
// Refuses a name that is in use. Returns its number.
uint32_t name_define(Assembler *as, AsmSpan name, NameKind kind, Value value, uint32_t scope);
void label_define(Assembler *as, AsmSpan name);
Value name_value(Assembler *as, AsmSpan name);

// --- output.c

uint32_t section_open(Assembler *as, ObjectSection section, bool has_address);
void section_switch(Assembler *as, bool is_code);
void output_bytes(Assembler *as, const void *bytes, size_t size); // zeros for NULL
void output_number(Assembler *as, uint64_t number, size_t size);
uint32_t output_offset(Assembler *as);
Value output_address(Assembler *as, uint32_t section, uint64_t offset);
Value output_here(Assembler *as);
void function_open(Assembler *as, AsmSpan label, ObjectFunction function, bool is_subroutine);
void function_close(Assembler *as);
void output_lay_out(Assembler *as);

// --- directives.c

Bytes hex_operand(Assembler *as, AsmSpan span);

// --- launch.c

Value argument_load(Assembler *as, const KernelArgument *argument);
void kernel_open(Assembler *as, AsmSpan label, const char *name, CoreKind core);
// Names the halves of mixed kernels, and adds meta records and flags.
void kernels_finish(Assembler *as);
const char *launch_json(const Assembler *as, const KernelFile *file, Arena *arena);

// --- expression.c and values.c. What is not known until the kernel runs becomes scalar instructions.

Value evaluate(Assembler *as, AsmSpan span);
Value evaluate_into(Assembler *as, AsmSpan span, Value target);
Value evaluate_constant(Assembler *as, AsmSpan span);
// A constant that depends on no address, from 0 to `most`.
uint64_t evaluate_count(Assembler *as, AsmSpan span, uint64_t most);
uint64_t option_count(Assembler *as, const char *name, uint64_t fallback, uint64_t most);
Value option_value(Assembler *as, const char *name, Value fallback);
// True for a number with a point or an exponent.
bool parse_real(AsmSpan span, double *real);

typedef enum {
    DO_ADD,
    DO_SUBTRACT,
    DO_MULTIPLY,
    DO_DIVIDE,
    DO_REMAINDER,
    DO_MIN,
    DO_MAX,
    DO_AND,
    DO_OR,
    DO_XOR,
    DO_SHIFT_LEFT,
    DO_SHIFT_RIGHT,
    DO_EQUAL, // the comparisons are in the order of Condition
    DO_NOT_EQUAL,
    DO_LESS,
    DO_GREATER,
    DO_AT_LEAST,
    DO_AT_MOST,
} AsmOperator;

// Uses up scratch operands. The result may be put in `preferred`, unless that is NULL.
Value value_combine(Assembler *as, AsmOperator operator, Value left, Value right, const Value *preferred);
// The same, but the operands stay good.
Value value_of(Assembler *as, Value left, AsmOperator operator, Value right);
Value value_divided_up(Assembler *as, Value value, uint64_t unit);
Value value_in_register(Assembler *as, Value value);
void value_move(Assembler *as, Value target, Value value);
Value scratch_register(Assembler *as);
// Keeps a scratch register past the end of the line, until it is released.
Value register_keep(Assembler *as, Value value);
void register_release(Assembler *as, Value value);

// One field of a parameter register.
typedef struct {
    Value value;
    unsigned high, low;
    AsmSpan source; // to blame if it does not fit; may be empty
} Packed;

Value pack(Assembler *as, const Packed *fields, size_t count);
#define PACK(as, ...) pack(as, (Packed[]){__VA_ARGS__}, sizeof((Packed[]){__VA_ARGS__}) / sizeof(Packed))

static inline Value constant(uint64_t number) {
    return (Value){.number = number};
}

static inline bool value_is_known(Value value) {
    return !value.in_register && !value.is_late;
}

// --- encode.c

typedef struct {
    Value value;
    AsmSpan word;   // a special register, or a register of another file; else empty
    AsmSpan option; // its name, or empty
    uint8_t brackets;
    const char *where;
} AsmArgument;

void encode_statement(Assembler *as);
void encode(Assembler *as, AsmSpan mnemonic, const AsmArgument *arguments, size_t count);
bool is_mnemonic(Assembler *as, AsmSpan mnemonic);

// clang-format off
#define EMIT(as, mnemonic, ...) \
    encode(as, span_of(mnemonic), (AsmArgument[]){__VA_ARGS__}, sizeof((AsmArgument[]){__VA_ARGS__}) / sizeof(AsmArgument))
#define VALUE(of) {.value = (of)}
#define NUMBER(of) {.value = constant(of)}
#define WORD(of) {.word = span_of(of)}
#define NAMED(name, of) {.value = constant(of), .option = span_of(name)}
// clang-format on

// --- elements.c

typedef struct {
    const char *name;
    unsigned bytes;
    bool is_float;
} Element;

// From the mnemonic's suffix with this index, which must be among `choices`.
Element element_suffix(const Assembler *as, unsigned index, const char *choices);
// A constant becomes the bits of that element; a register holds them already.
Value element_operand(Assembler *as, AsmSpan span, Element element);
// An address in one of the memories in `spaces`, a bit for each.
Value address_operand(Assembler *as, size_t index, unsigned spaces);
// Refuses the statement unless the chip is of this family.
void require_family(const Assembler *as, Family family);
