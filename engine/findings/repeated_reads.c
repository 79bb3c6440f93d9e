// A core fetches a part of an input again, so soon that it could have kept it on chip. The what-if charges
// each transfer only for the share of its bytes that are new.
#include "chip/units.h"
#include "findings/rule.h"

enum { MAX_REMEMBERED = 1 << 18, FOLLOWED_OF_A_CORE = 1 << 14 };
static const double MIN_REPEATED_SHARE = 0.25;

typedef struct {
    double bytes, repeated;
    uint64_t seen, count; // the last of those that are repeated
    size_t buffer;
    Space space;
} Fetches;

typedef struct {
    Fetches *by_index;
    Indexes code_indexes;
    Map fetched;          // from a core's range to the `new_blocks` of its buffer before it was fetched
    uint32_t *new_blocks; // for each core of the block and each buffer: blocks of 32 bytes that were new
    bool is_in_part;
} Reads;

static void add_fetch(Checks *checks, Reads *reads, Place place, uint32_t core) {
    const Run *run = checks->run;
    Op op = op_at(run, place);
    if (place_pipe(run, place) != PIPE_MTE2 || rests_on_data(&op))
        return;
    Region from;
    Space to = transfer_destination(run_instruction(run, &op));
    const Tensor *tensor = op_global_region(run, &op, &from) ? run_buffer_near(run, from.base) : NULL;
    size_t buffer = tensor ? (size_t)(tensor - run->buffers.items) : 0;
    if (!tensor || checks->global->uses.buffers[buffer].writes.is_used)
        return;
    if (!reads->by_index) {
        reads->by_index = NEW_ARRAY(checks->scratch, Fetches, run->program->code_words);
        reads->new_blocks = NEW_ARRAY(checks->scratch, uint32_t, BLOCK_CORES * run->buffers.count);
    }
    Fetches *fetches = &reads->by_index[op.code_index];
    if (fetches->bytes == 0) {
        *fetches = (Fetches){.buffer = buffer, .space = to};
        LIST_ADD(checks->scratch, reads->code_indexes, op.code_index);
    }
    uint64_t bytes = MAX(from.length * region_pieces(&from), (uint64_t)1);
    uint64_t key = hash_mix(hash_mix(hash_mix(place.trace, from.base), bytes), (uint64_t)from.strides[0]);
    uint32_t *new_blocks = &reads->new_blocks[buffer * BLOCK_CORES + core];
    uint32_t before = map_get(&reads->fetched, key);
    fetches->bytes += (double)bytes * (double)checks->copies;
    fetches->seen += checks->copies;
    if (before != NONE && *new_blocks - before <= chip_capacity(run->chip, to) / 2 / BLOCK_BYTES) {
        fetches->repeated += (double)bytes * (double)checks->copies;
        fetches->count += checks->copies;
        return;
    }
    map_put(checks->scratch, &reads->fetched, key, *new_blocks);
    *new_blocks += (uint32_t)divide_up(bytes, BLOCK_BYTES);
}

static void start_block(Checks *checks, void *state) {
    Reads *reads = state;
    for (uint32_t core = 0; core < checks->block->count && reads->fetched.count < MAX_REMEMBERED; core++) {
        GlobalWalk walk = global_walk(checks->run, checks->block->first + core);
        for (unsigned left = FOLLOWED_OF_A_CORE; left && !global_walk_has_ended(&walk);
             left--, global_walk_on(&walk))
            add_fetch(checks, reads, walk.place, core);
        reads->is_in_part |= !global_walk_has_ended(&walk);
    }
    reads->is_in_part |= reads->fetched.count >= MAX_REMEMBERED;
}

// What was followed stands for the rest.
static void scale_to_launch(const Checks *checks, Reads *reads) {
    LIST_EACH (code_index, reads->code_indexes) {
        Fetches *fetches = &reads->by_index[*code_index];
        double factor = (double)checks->run->executions[*code_index] / (double)fetches->seen;
        fetches->bytes *= factor;
        fetches->repeated *= factor;
        fetches->count = (uint64_t)((double)fetches->count * factor);
    }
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
    Reads *reads = state;
    if (reads->is_in_part)
        scale_to_launch(checks, reads);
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

const Rule REPEATED_READS_RULE = {sizeof(Reads), true, .start_block = start_block, .finish = finish};
