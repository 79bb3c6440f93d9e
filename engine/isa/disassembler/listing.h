// What the parts of the disassembler share. Places are a section of the object and an offset in it.
#pragma once

#include "base/map.h"
#include "elf/object.h"
#include "isa/assemble.h"
#include "isa/decode.h"

// A constant that is 16 bits of a distance: from `origin` to `target`, in units of 1 << `shift` bytes.
typedef struct {
    uint64_t origin, target;
    unsigned shift, lane;
} Distance;

typedef struct {
    Text *text;
    Arena *scratch;
    const Program *program;
    Object object;
    const Decoder *decoders[CONTEXT_COUNT];
    Map labels; // by place_key, into `names`
    Names names;
    uint32_t first_data; // the section that follows the code of a linked file, or NONE
    Map distance_at;     // by instruction, into `distances`
    LIST(Distance) distances;
    const ObjectFunction *function, *last_function; // the next to be printed, and the end of the list
    CodeContext context;
} Listing;

bool holds_code(const ObjectSection *section);
CodeContext context_at(const Listing *listing, const ObjectSection *section, uint64_t offset);
Encoded encoded_at(Listing *listing, const ObjectSection *section, uint64_t offset);

void find_labels(Listing *listing);
void find_distances(Listing *listing);
// NULL if there is none.
const char *label_at(const Listing *listing, uint32_t section, uint64_t offset);
// What to write for the instruction's target or constant, so that it stays right when code moves; or NULL.
const char *symbolic_operand(Listing *listing, uint32_t section, uint64_t offset, const Encoded *encoded);
// Whether it can be written without quotes, as a label.
bool is_plain_name(const char *name);
