// From bits to an Instruction. `bits` holds up to two words, the first in the low half.
#pragma once

#include "isa/description.h"

// The rows of a family and context, by the top bits of the first word.
typedef struct Decoder Decoder;

const Decoder *decoder_new(Arena *arena, Family family, CodeContext context);
void decoder_decode(const Decoder *decoder, uint64_t word, Instruction *instruction);
// Needs no index, so it suits a few words.
Instruction decode_in_context(Family family, CodeContext context, uint64_t word);

// In bytes.
unsigned instruction_length(Family family, CodeContext context, uint32_t first_word);
