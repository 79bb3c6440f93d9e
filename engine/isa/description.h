// Each instruction is described once, as a row of fields. Decoding, printing, assembling and the encoding
// inspector all read these rows.
#pragma once

#include "base/bytes.h"
#include "isa/instruction.h"

typedef enum {
    CERTAINTY_CONFIRMED, // by the vendor's sources or simulator logs, or by real files
    CERTAINTY_REPORTED,  // by an independent emulator alone
    CERTAINTY_INFERRED,
    CERTAINTY_UNKNOWN
} Certainty;

// How a field is written.
typedef enum {
    FIELD_SUFFIX,   // one of `choices`, after a dot in the mnemonic
    FIELD_CHOICE,   // one of `choices`, as an operand
    FIELD_REGISTER, // `prefix` and a number
    FIELD_SPECIAL,  // a special register
    FIELD_SCALAR,   // a scalar register of a SIMD function
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_TARGET, // signed, in units of 1 << `shift` bytes from the instruction; written as an address
    FIELD_OPTION, // name=number, left out when its bits are 0
} FieldKind;

// The member of Instruction that a field fills.
typedef enum {
    ROLE_NONE,
    ROLE_D,
    ROLE_N,
    ROLE_M,
    ROLE_T,
    ROLE_IMMEDIATE,
    ROLE_OFFSET,
    ROLE_TYPE,
    ROLE_VARIANT,
    ROLE_PIPE,
    ROLE_SOURCE_TYPE,
    ROLE_RESULT_TYPE, // that of the sources, where no field has it
    ROLE_MODE,
    ROLE_SIGNED, // sets SIGN_EXTENDS
    ROLE_COUNT
} FieldRole;

enum { IS_READ = 1, IS_WRITTEN = 2, OPENS_BRACKET = 4, CLOSES_BRACKET = 8 };

typedef struct {
    uint8_t low, width;
} Piece;

typedef struct {
    const char *name;
    uint8_t kind, role, traits;
    Piece pieces[3]; // least significant first
    uint8_t certainty, shift, bias;
    const char *prefix;
    const char *const *choices; // one for each value; a row does not match where that is NULL
    const uint8_t *meanings;    // for each value, what it puts in the member; NULL for the value itself
} Field;

enum { MAX_FIELDS = 8 };

typedef struct {
    // Bits of `value` outside `mask` are what compilers put where no field is known.
    uint64_t mask, value;
    const char *name;
    uint8_t operation, pipe;
    const Field *fields[MAX_FIELDS + 1]; // suffixes, operands, then options; ended by NULL
    const Field *implied[2]; // read like the others, but not written: the text has their bits in `other`
    uint8_t flags, type, variant;
    uint8_t certainty; // of its operands, where that is less than the fields' own
    uint8_t length;    // in bytes; 0 means 4
} Row;

// Ended by a row with no name. Among the rows of a family, the first that matches wins.
extern const Row SCALAR_ROWS[], SCALAR_A2_ROWS[], FLOW_ROWS[], FLOW_A2_ROWS[], TRANSFER_ROWS[],
    TRANSFER_A2_ROWS[], CUBE_A2_ROWS[], VECTOR_A2_ROWS[];
extern const Row SCALAR_A5_ROWS[], FLOW_A5_ROWS[], TRANSFER_A5_ROWS[], CUBE_A5_ROWS[], VECTOR_A5_ROWS[],
    PUSH_A5_ROWS[], PUSH_310B_ROWS[], SIMD_ROWS[], SIMT_ROWS[];

// A word does not say which kind of code it is: that follows from how it is reached.
typedef enum { CONTEXT_MAIN, CONTEXT_SIMD, CONTEXT_SIMT, CONTEXT_COUNT } CodeContext;

const char *context_name(CodeContext context);

// Rows are numbered so that Instruction.row names one whatever the family. 0 is no row.
const Row *row_by_number(uint16_t number);
CodeContext row_context(uint16_t number);
// The row after `number` among those of this family and context; the first after 0, and 0 after the last.
uint16_t row_next(Family family, CodeContext context, uint16_t number);
// Whether the row is another chip's, with no table or log to say that it holds on this family.
bool row_is_borrowed(Family family, const Row *row);
// Whether the family has functions of SIMD or SIMT code, and instructions longer than a word.
bool family_has_vector_functions(Family family);

// NULL for a register with no known name.
const char *special_register_name(unsigned number);
enum { SPECIAL_REGISTER_COUNT = 256 };

static inline unsigned row_length(const Row *row) {
    return row->length ? row->length : 4;
}

static inline unsigned field_width(const Field *field) {
    return field->pieces[0].width + field->pieces[1].width + field->pieces[2].width;
}

static inline uint64_t piece_ones(Piece piece) {
    return ((uint64_t)1 << piece.width) - 1;
}

static inline uint32_t field_extract(const Field *field, uint64_t word) {
    const Piece *piece = field->pieces;
    uint64_t value = word >> piece[0].low & piece_ones(piece[0]);
    if (piece[1].width) {
        value |= (word >> piece[1].low & piece_ones(piece[1])) << piece[0].width;
        value |= (word >> piece[2].low & piece_ones(piece[2])) << (piece[0].width + piece[1].width);
    }
    return (uint32_t)value;
}

// The bits of a word whose field holds `value`.
static inline uint64_t field_deposit(const Field *field, uint64_t value) {
    uint64_t word = 0;
    for (const Piece *piece = field->pieces; piece < field->pieces + 3 && piece->width; piece++) {
        word |= (value & piece_ones(*piece)) << piece->low;
        value >>= piece->width;
    }
    return word;
}

static inline uint64_t field_bits(const Field *field) {
    const Piece *piece = field->pieces;
    uint64_t first = piece_ones(piece[0]) << piece[0].low;
    return piece[1].width ? field_deposit(field, UINT64_MAX) : first;
}

// A scalar field of SIMD code names a pair of the 16-bit parameters S0 to S63, or a temporary from S64 up.
static inline unsigned scalar_field_register(unsigned raw) {
    return raw < 32 ? 2 * raw : 32 + raw;
}

// What the bits of a field stand for.
static inline int64_t field_number(const Field *field, uint32_t raw) {
    bool is_signed = field->kind == FIELD_SIGNED || field->kind == FIELD_TARGET;
    return (is_signed ? sign_extend(raw, field_width(field)) : (int64_t)raw) + field->bias;
}

// The bits that neither the mask nor a field explains.
static inline uint64_t row_other_bits(const Row *row) {
    uint64_t explained = row->mask;
    for (const Field *const *field = row->fields; *field; field++)
        explained |= field_bits(*field);
    return ~explained & (row_length(row) == 4 ? UINT32_MAX : UINT64_MAX);
}

// With no operand known, an instruction is written as its name and its whole word.
static inline bool row_is_opaque(const Row *row) {
    const Field *const *field = row->fields;
    while (*field && (*field)->kind == FIELD_SUFFIX)
        field++;
    return !*field && (row->operation == OP_OPAQUE || row->operation == OP_IN_FUNCTION);
}
