// From text to a kernel ELF and back (docs/assembly.md).
#pragma once

#include "base/json.h"
#include "isa/program.h"

#define LIMIT_ASSEMBLED_BYTES (64 * MEBIBYTE)

// A `.buffer`.
typedef struct {
    const char *name;
    Space space;
    uint32_t scope; // the same for those of one function
    uint64_t start, bytes;
} DeclaredBuffer;

// An address that a pseudo-instruction takes. The first is where it writes.
typedef struct {
    Space space;     // SPACE_NONE if the line has no such operand
    uint32_t buffer; // 1 + the index of the DeclaredBuffer that it is an offset from; else 0
} AddressOperand;

enum { MAX_ADDRESS_OPERANDS = 3 };

// The code that one line of the text became.
typedef struct {
    uint32_t line; // from 1
    uint32_t bytes;
    uint64_t address;
    AddressOperand operands[MAX_ADDRESS_OPERANDS];
} SourceLine;

typedef struct {
    Bytes elf;
    const KernelFile *file; // the same, read
    const char *launch;     // JSON, if the text has `.blocks` or `.arg`; else NULL
    LIST(SourceLine) lines; // in the text's order
    LIST(DeclaredBuffer) buffers;
} Assembly;

// Fails at the first error, with its line and column. `text` has LF line ends (text_decode).
const Assembly *assemble(Arena *arena, const char *name, const char *text);
// For each code index of the program, its line or NULL.
const SourceLine **assembly_lines_by_index(Arena *arena, const Assembly *assembly, const Program *program);
// Whether the text is meant for `assemble`. Looks only at its start.
bool looks_like_assembly(Arena *scratch, const char *text);

// Text that assembles to the same code, data, functions and meta records.
void disassemble(Text *text, const Program *program);

// Adds {name, kind, syntax, summary} for each directive, pseudo-instruction and instruction of the family.
void assembly_help(Family family, Json entries);
// One sentence for a row; translated.
const char *row_summary(Arena *arena, const Row *row);
// Adds the members of the `encoding` request's answer.
void encoding_to_json(Family family, CodeContext context, Encoded encoded, uint64_t address, Json answer);
