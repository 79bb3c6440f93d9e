#include "base/map.h"
#include "isa/decode.h"
#include "tests/fuzz/driver.h"
#include "tests/fuzz/targets/libfuzzer.h"

#include <string.h>

enum { WORD = sizeof(uint32_t) };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_once(fuzz_emulator, (Bytes){data, size});
}

// The samples use few kinds of instruction, and most random words would only stop the run.
static uint32_t known_word(uint64_t random) {
    for (;; random = hash_mix(random, 1)) {
        Instruction instruction = decode_in_context(FAMILY_A2, CONTEXT_MAIN, (uint32_t)random);
        if (instruction.operation != OP_UNKNOWN && instruction.operation != OP_OPAQUE)
            return (uint32_t)random;
    }
}

// Changes whole instructions: a byte put in or taken out would spoil all that follow it.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    enum { CHANGE, FLIP, REMOVE, REPEAT, INVENT, WAYS };
    size_t words = size / WORD;
    if (words < 2)
        return LLVMFuzzerMutate(data, size, max_size);
    uint64_t random = hash_bytes(&seed, sizeof seed);
    size_t at = (random >> 16) % words * WORD, other = (random >> 40) % words * WORD;
    switch (random % WAYS) {
    case CHANGE: LLVMFuzzerMutate(data + at, WORD, WORD); return size;
    case FLIP: data[at + (random >> 8) % WORD] ^= (uint8_t)(1U << (random >> 12) % 8); return size;
    case REMOVE: memmove(data + at, data + at + WORD, size - at - WORD); return size - WORD;
    default:
        if (size + WORD > max_size)
            return size;
        memmove(data + at + WORD, data + at, size - at);
        if (random % WAYS == REPEAT)
            memmove(data + at, data + other, WORD);
        else
            store_little_endian(data + at, known_word(hash_mix(random, 0)), WORD);
        return size + WORD;
    }
}
