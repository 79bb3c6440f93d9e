// LD1 to LD4 and ST1 to ST4: member N of each structure is in the Nth register from Vt on.
#include "host/aarch64/simd.h"

static bool is_load(uint32_t word) {
    return word_bit(word, 22);
}

static bool is_post_index(uint32_t word) {
    return word_bit(word, 23);
}

static HostVector *listed_register(HostCpu *cpu, uint32_t word, unsigned index) {
    return &cpu->v[(field_rd(word) + index) % 32];
}

// Checks them all, and then moves the base on if the form does.
static uint8_t *take_bytes(HostCpu *cpu, uint32_t word, unsigned size) {
    uint8_t *bytes = host_bytes(cpu->memory, cpu->x[field_rn(word)], size);
    if (is_post_index(word))
        cpu->x[field_rn(word)] += field_rm(word) == A64_ZERO ? size : cpu->x[field_rm(word)];
    return bytes;
}

static void move_lane(uint32_t word, HostVector *vector, unsigned index, unsigned size, uint8_t *bytes) {
    if (is_load(word))
        a64_set_lane(vector, index, size, load_little_endian(bytes, size));
    else
        store_little_endian(bytes, a64_lane(*vector, index, size), size);
}

bool a64_simd_structures(HostCpu *cpu, uint32_t word) {
    static const struct {
        uint8_t registers;
        bool is_interleaved;
    } FORMS[16] = {
        [0] = {4, true}, [2] = {4}, [4] = {3, true}, [6] = {3}, [7] = {1}, [8] = {2, true}, [10] = {2}};
    unsigned registers = FORMS[bits(word, 15, 12)].registers;
    bool is_interleaved = FORMS[bits(word, 15, 12)].is_interleaved;
    unsigned size = 1 << bits(word, 11, 10), count = a64_lane_count(word, size);
    if (!registers || (is_interleaved && count == 1) || (!is_post_index(word) && field_rm(word)))
        return false;
    uint8_t *bytes = take_bytes(cpu, word, registers * count * size);
    for (unsigned member = 0; member < registers; member++) {
        HostVector *vector = listed_register(cpu, word, member);
        if (is_load(word))
            *vector = (HostVector){0};
        for (unsigned i = 0; i < count; i++)
            move_lane(word, vector, i, size,
                      bytes + size * (is_interleaved ? i * registers + member : member * count + i));
    }
    return true;
}

// LD1R to LD4R
static bool load_and_replicate(HostCpu *cpu, uint32_t word, unsigned registers) {
    unsigned size = 1 << bits(word, 11, 10);
    if (!is_load(word) || word_bit(word, 12))
        return false;
    const uint8_t *bytes = take_bytes(cpu, word, registers * size);
    for (unsigned member = 0; member < registers; member++) {
        HostVector all = a64_broadcast(load_little_endian(bytes + member * size, size), size);
        *listed_register(cpu, word, member) = (HostVector){all.low, field_q(word) ? all.high : 0};
    }
    return true;
}

// Q and bits 12 to 10 are the lane's offset in bytes. A doubleword is encoded as a word with bit 10 set.
bool a64_simd_structure(HostCpu *cpu, uint32_t word) {
    enum { REPLICATE = 3 };
    unsigned registers = (word_bit(word, 13) << 1 | word_bit(word, 21)) + 1, scale = bits(word, 15, 14);
    if (!is_post_index(word) && field_rm(word))
        return false;
    if (scale == REPLICATE)
        return load_and_replicate(cpu, word, registers);
    bool is_doubleword = scale == 2 && word_bit(word, 10);
    unsigned size = is_doubleword ? 8 : 1 << scale,
             offset = (field_q(word) << 3 | bits(word, 12, 10)) - is_doubleword;
    if (offset % size)
        return false;
    uint8_t *bytes = take_bytes(cpu, word, registers * size);
    for (unsigned member = 0; member < registers; member++)
        move_lane(word, listed_register(cpu, word, member), offset / size, size, bytes + member * size);
    return true;
}
