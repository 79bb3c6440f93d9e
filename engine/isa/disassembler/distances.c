// Compilers build a far branch's offset, or the distance to data, from MOV and MOVK. This finds those pieces.
#include "isa/disassembler/listing.h"
#include "isa/tracker.h"

enum { LANES = 4, LANE_BITS = 16, BRANCH_BITS = 46, ADDRESS_BITS = 48 };

// How a register got its value.
typedef struct {
    uint32_t pieces[LANES]; // 1 + the instruction that wrote each lane; 0 if none did
    unsigned shift;
    bool is_program_counter;
} Origin;

static void add_pieces(Listing *listing, const Origin *origin, Distance distance) {
    for (distance.lane = 0; distance.lane < LANES; distance.lane++) {
        uint32_t code_index = origin->pieces[distance.lane] - 1;
        int64_t value =
            (int64_t)(distance.target - distance.origin) >> (distance.shift + LANE_BITS * distance.lane);
        if (code_index == NONE || map_get(&listing->distance_at, code_index) != NONE ||
            (uint16_t)value != listing->program->code[code_index].immediate)
            continue;
        map_put(listing->scratch, &listing->distance_at, code_index, listing->distances.count);
        LIST_ADD(listing->scratch, listing->distances, distance);
    }
}

static void note_use(Listing *listing, const Tracker *tracker, const Origin *origins, uint32_t code_index) {
    const Instruction *instruction = &listing->program->code[code_index];
    bool is_branch = operation_has(instruction->operation, HAS_TARGET);
    if (is_branch && instruction->flags & TARGET_IN_REGISTER && !origins[instruction->t].shift) {
        uint64_t place = program_address(listing->program, code_index);
        uint64_t words = sign_extend(tracker->values[instruction->t], BRANCH_BITS);
        add_pieces(listing, &origins[instruction->t], (Distance){place, place + words * WORD_BYTES, 2});
    } else if (instruction->operation == OP_ADD && !(instruction->flags & HAS_IMMEDIATE)) {
        uint8_t base = origins[instruction->n].is_program_counter ? instruction->n : instruction->m;
        uint8_t other = instruction->n ^ instruction->m ^ base;
        uint64_t place = tracker->values[base],
                 target = place + sign_extend(tracker->values[other], ADDRESS_BITS);
        if (origins[base].is_program_counter)
            add_pieces(listing, &origins[other], (Distance){place, target, origins[other].shift});
    }
}

static void note_writes(Origin *origins, const Instruction *instruction, uint32_t code_index) {
    if (!instruction->writes)
        return; // in SIMD code `d` numbers other registers
    Origin next = origins[instruction->d];
    bool is_piece = instruction->word >> 24 == 0x07 && instruction->operation != OP_IN_FUNCTION;
    if (is_piece && instruction->operation == OP_MOV_IMMEDIATE)
        next = (Origin){.pieces = {code_index + 1}};
    else if (is_piece && next.pieces[0] && !next.shift)
        next.pieces[instruction->offset / LANE_BITS] = code_index + 1;
    else if (instruction->operation == OP_SHL && instruction->immediate == 2 && next.pieces[0] && !next.shift)
        next.shift = 2;
    else
        next = (Origin){.is_program_counter =
                            instruction->operation == OP_READ_SPECIAL && instruction->offset == 0};
    for (uint32_t left = instruction->writes; left; left &= left - 1)
        origins[__builtin_ctz(left)] = next;
}

void find_distances(Listing *listing) {
    Tracker tracker = {0};
    Origin origins[REGISTER_COUNT] = {0};
    for (uint32_t code_index = 0; code_index < listing->program->code_words; code_index++) {
        note_use(listing, &tracker, origins, code_index);
        note_writes(origins, &listing->program->code[code_index], code_index);
        tracker_step(&tracker, listing->program, code_index);
    }
}
