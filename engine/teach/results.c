#include "teach/results.h"

#include "check/order.h"
#include "trace/footprint.h"

#include <string.h>

typedef struct {
    Space space;
    uint64_t address;
    uint32_t missing; // bytes at the end of the piece that the access leaves out
} Location;

typedef LIST(Location) Locations;

typedef struct {
    Arena *arena;
    const Run *run;
    Results results;
    uint64_t effort_left;
    Locations reads, writes;
    LIST(uint64_t) operands;
} Follower;

static uint64_t place_key(uint32_t trace, Location piece) {
    return hash_mix(hash_mix(piece.space == SPACE_GM ? NONE : trace, piece.space), piece.address);
}

static uint64_t global_key(uint64_t address) {
    return place_key(NONE, (Location){SPACE_GM, address});
}

// The low bits of a formula count the bytes at the end of its piece that it does not cover.
static uint32_t missing_bytes(uint64_t formula) {
    return formula % RESULT_PIECE_BYTES;
}

static uint32_t with_missing(uint64_t formula, uint32_t missing) {
    return (uint32_t)formula - missing_bytes(formula) + missing;
}

static uint32_t cut_to(uint64_t formula, Location piece) {
    return with_missing(formula, MAX(missing_bytes(formula), piece.missing));
}

static uint32_t as_formula(uint64_t hash) {
    return with_missing(hash_mix(hash, 1) >> 33, 0); // never NONE
}

// What was never written stands for itself.
static uint32_t formula_at(const Results *results, uint64_t key) {
    uint32_t formula = map_get(&results->formulas, key);
    return formula == NONE ? as_formula(key) : formula;
}

static bool list_pieces(Follower *follower, const Region *region) {
    Locations *pieces = region->writes ? &follower->writes : &follower->reads;
    for (uint64_t i = 0; i < region_pieces(region); i++) {
        uint64_t start = region_piece(region, i);
        for (uint64_t offset = 0; offset < region->length; offset += RESULT_PIECE_BYTES) {
            if (!follower->effort_left)
                return false;
            follower->effort_left--;
            uint32_t missing = RESULT_PIECE_BYTES - MIN(region->length - offset, RESULT_PIECE_BYTES);
            LIST_ADD(follower->arena, *pieces, (Location){region->space, start + offset, missing});
        }
    }
    return true;
}

static bool is_element_wise(const Instruction *instruction) {
    return vector_form(instruction) == FORM_TWO_SOURCES || vector_form(instruction) == FORM_ONE_SOURCE;
}

static uint64_t hash_of_operation(const Follower *follower, const Step *step) {
    const Instruction *instruction = step->instruction;
    DecodedOp decoded;
    op_decode(follower->run, step->op, &decoded);
    const uint64_t parts[] = {instruction->row, instruction->source_type, instruction->result_type,
                              instruction->mode, decoded.kind == DECODED_VECTOR ? decoded.vector.scalar : 0};
    return hash_bytes(parts, sizeof parts);
}

static void put(Follower *follower, uint32_t trace, Location piece, uint32_t formula) {
    Results *results = &follower->results;
    uint64_t key = place_key(trace, piece);
    if (piece.space == SPACE_GM && map_get(&results->formulas, key) == NONE)
        LIST_ADD(follower->arena, results->written, piece.address);
    map_put(follower->arena, &results->formulas, key, cut_to(formula, piece));
}

static void write_results(Follower *follower, const Step *step) {
    const size_t reads = follower->operands.count, writes = follower->writes.count;
    const uint64_t *operands = follower->operands.items;
    const Operation operation = step->instruction->operation;
    const bool is_copy = (operation == OP_COPY || operation == OP_COPY_ALIGNED) && reads == writes;
    const bool is_by_piece = is_element_wise(step->instruction) && reads % writes == 0;
    uint64_t shared = hash_of_operation(follower, step);
    for (size_t i = 0; !is_by_piece && i < reads; i++)
        shared = hash_mix(shared, operands[i]);
    for (size_t i = 0; i < writes; i++) {
        uint64_t hash = is_by_piece ? shared : hash_mix(shared, i);
        uint32_t missing = 0;
        for (size_t source = i; is_by_piece && source < reads; source += writes) {
            hash = hash_mix(hash, with_missing(operands[source], 0));
            missing = MAX(missing, missing_bytes(operands[source]));
        }
        put(follower, step->place.trace, follower->writes.items[i],
            is_copy ? (uint32_t)operands[i] : with_missing(as_formula(hash), missing));
    }
}

static bool follow(void *user, const Step *step) {
    Follower *follower = user;
    Footprint footprint;
    op_footprint(follower->run, step->op, &footprint);
    follower->reads.count = follower->writes.count = follower->operands.count = 0;
    for (uint32_t i = 0; i < footprint.count; i++)
        if (!list_pieces(follower, &footprint.regions[i]))
            return false;
    LIST_EACH (piece, follower->reads)
        LIST_ADD(follower->arena, follower->operands,
                 cut_to(formula_at(&follower->results, place_key(step->place.trace, *piece)), *piece));
    if (follower->writes.count)
        write_results(follower, step);
    return footprint.is_complete;
}

Results results_of_run(Arena *arena, const Run *run) {
    Follower follower = {arena, run, .results.is_complete = true, .effort_left = LIMIT_FOLLOWED_PIECES};
    for (uint32_t trace = 0; trace < run->traces.count && follower.results.is_complete;
         trace += run_block_cores(run))
        follower.results.is_complete =
            order_walk(arena, run, block_of_trace(run, trace), NULL, follow, &follower);
    return follower.results;
}

static void note_difference(const Run *run, Strings ignored, uint64_t address, ResultDifference *difference) {
    const Tensor *buffer = run_buffer_at(run, address);
    LIST_EACH (name, ignored)
        if (buffer && strcmp(buffer->name, *name) == 0)
            return;
    difference->bytes += RESULT_PIECE_BYTES;
    difference->first_address = MIN(difference->first_address, address);
}

ResultDifference results_difference(const Run *run, const Results *results, const Results *wanted,
                                    Strings ignored) {
    ResultDifference difference = {.first_address = UINT64_MAX};
    LIST_EACH (address, wanted->written)
        if (map_get(&results->formulas, global_key(*address)) != formula_at(wanted, global_key(*address)))
            note_difference(run, ignored, *address, &difference);
    LIST_EACH (address, results->written)
        if (map_get(&wanted->formulas, global_key(*address)) == NONE)
            note_difference(run, ignored, *address, &difference);
    return difference;
}
