// A core fetches a part of an input again, so soon that it could have kept it on chip. The what-if charges
// each transfer only for the share of its bytes that are new.
#include "chip/units.h"
#include "findings/rule.h"

enum { MAX_REMEMBERED = 1 << 18 };
static const double MIN_REPEATED_SHARE = 0.25;

typedef struct {
    double bytes, repeated;
    uint64_t count;
    size_t buffer;
    Space space;
} Fetches;

typedef struct {
    Fetches *by_index;
    Indexes code_indexes;
    Map fetched;          // from a core's range to the `new_blocks` of its buffer before it was fetched
    uint32_t *new_blocks; // for each core of the block and each buffer: blocks of 32 bytes that were new
} Reads;

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    Reads *reads = state;
    const Run *run = checks->run;
    const Region *from = NULL, *to = NULL;
    if (track_pipe(step->track) != PIPE_MTE2 || rests_on_data(step->op))
        return;
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count; region++)
        *(region->space == SPACE_GM ? &from : &to) = region;
    const Tensor *tensor = from && to ? run_buffer_near(run, from->base) : NULL;
    size_t buffer = tensor ? (size_t)(tensor - run->buffers.items) : 0;
    if (!tensor || checks->global->uses.buffers[buffer].writes.is_used ||
        reads->fetched.count >= MAX_REMEMBERED)
        return;
    if (!reads->by_index) {
        reads->by_index = NEW_ARRAY(checks->scratch, Fetches, run->program->code_words);
        reads->new_blocks = NEW_ARRAY(checks->scratch, uint32_t, BLOCK_CORES * run->buffers.count);
    }
    Fetches *fetches = &reads->by_index[step->op->code_index];
    if (fetches->bytes == 0) {
        *fetches = (Fetches){.buffer = buffer, .space = to->space};
        LIST_ADD(checks->scratch, reads->code_indexes, step->op->code_index);
    }
    uint64_t bytes = MAX(from->length * region_pieces(from), (uint64_t)1);
    uint64_t key =
        hash_mix(hash_mix(hash_mix(step->place.trace, from->base), bytes), (uint64_t)from->strides[0]);
    uint32_t *new_blocks = &reads->new_blocks[buffer * BLOCK_CORES + step->track / CORE_TRACKS];
    uint32_t before = map_get(&reads->fetched, key);
    fetches->bytes += (double)bytes * checks->block->copies;
    if (before != NONE && *new_blocks - before <= chip_capacity(run->chip, to->space) / 2 / BLOCK_BYTES) {
        fetches->repeated += (double)bytes * checks->block->copies;
        fetches->count += checks->block->copies;
        return;
    }
    map_put(checks->scratch, &reads->fetched, key, *new_blocks);
    *new_blocks += (uint32_t)divide_up(bytes, BLOCK_BYTES);
}

static FindingBuilder *start_finding(Checks *checks, const Reads *reads, uint32_t code_index) {
    Arena *arena = checks->arena;
    const Fetches *worst = &reads->by_index[code_index];
    double bytes = 0, repeated = 0;
    LIST_EACH (other, reads->code_indexes) {
        const Fetches *fetches = &reads->by_index[*other];
        bytes += fetches->buffer == worst->buffer ? fetches->bytes : 0;
        repeated += fetches->buffer == worst->buffer ? fetches->repeated : 0;
    }
    return finding_advice(
        checks, "repeated-reads",
        say(arena, "Each core reads its part of %s from global memory %.1f times (%s): %s where %s would do.",
            checks->run->buffers.items[worst->buffer].name, bytes / MAX(bytes - repeated, 1),
            instruction_text(checks, code_index), byte_size(arena, (uint64_t)bytes),
            byte_size(arena, (uint64_t)(bytes - repeated))),
        is_in_matmul_api(checks->authorship, code_index)
            ? say(arena, "Raise stepM, stepN, depthA1 and depthB1 of the Matmul tiling, so that L1 keeps the "
                         "operand.")
            : say(arena,
                  "Load it once, outside the loop or pass that loads it again, and keep it in a buffer of "
                  "its own in %s.",
                  space_name(worst->space)));
}

static void finish(Checks *checks, void *state) {
    const Reads *reads = state;
    Indexes code_indexes = {0};
    LIST_EACH (code_index, reads->code_indexes)
        if (reads->by_index[*code_index].repeated >= MIN_REPEATED_SHARE * reads->by_index[*code_index].bytes)
            LIST_ADD(checks->scratch, code_indexes, *code_index);
    if (code_indexes.count == 0)
        return;
    sort_instructions(checks, code_indexes, checks->model->timing->instruction_cycles);
    FindingBuilder *builder = start_finding(checks, reads, code_indexes.items[0]);
    finding_offer(checks, builder, NULL, say(checks->arena, "With each input read once"), 0);
    LIST_EACH (code_index, code_indexes) {
        const Fetches *fetches = &reads->by_index[*code_index];
        builder->finding.count += fetches->count;
        finding_add_instruction(checks, builder, *code_index);
        finding_add_edit(checks, builder,
                         (Edit){EDIT_SCALE, *code_index, .amount = 1 - fetches->repeated / fetches->bytes});
    }
}

const Rule REPEATED_READS_RULE = {sizeof(Reads), true, .step = on_step, .only_accesses = true,
                                  .finish = finish};
