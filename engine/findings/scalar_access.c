// Scalar loads and stores of a tensor in global memory, each line of which is a cache miss. The what-if sends
// them to UB, and charges the transfer that would bring or take their values.
#include "chip/units.h"
#include "findings/rule.h"
#include "trace/path.h"

enum { MIN_ACCESSES = 32 }; // for each block

typedef struct {
    uint64_t count, scattered;
    uint64_t last_address, last_of_trips; // the second is that in the last trips of the repeats around it
    const Tensor *tensor;
    bool writes;
} ScalarAccess;

typedef struct {
    ScalarAccess *by_index;
    Indexes code_indexes;
} ScalarAccesses;

static bool is_far(uint64_t address, uint64_t other) {
    return address - other + BLOCK_BYTES > (uint64_t)2 * BLOCK_BYTES;
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    ScalarAccesses *accesses = state;
    const Region *region = footprint->regions;
    uint32_t code_index = step->op->code_index;
    if (footprint->count == 0 || region->space != SPACE_GM ||
        !operation_has(step->instruction->operation, LOADS | STORES) || checks->run->polls[code_index])
        return;
    if (!accesses->by_index)
        accesses->by_index = NEW_ARRAY(checks->scratch, ScalarAccess, checks->run->program->code_words);
    ScalarAccess *access = &accesses->by_index[code_index];
    if (access->count == 0) {
        *access =
            (ScalarAccess){.tensor = run_buffer_near(checks->run, region->base), .writes = region->writes};
        LIST_ADD(checks->scratch, accesses->code_indexes, code_index);
    }
    access->count += checks->copies;
    if (is_far(region->base, access->last_address) && is_far(region->base, access->last_of_trips))
        access->scattered += checks->copies;
    Place last = step->place;
    last.instance = position_instances(&checks->run->traces.items[last.trace], last.position) - 1;
    access->last_address = region->base;
    access->last_of_trips = region->base + place_shift(checks->run, last);
}

// Not tiling data or descriptors, whose bytes the launch gives, nor the library's messages and dumps.
static bool is_authors_tensor(Checks *checks, const Tensor *tensor, uint32_t code_index) {
    if (!tensor || (checks->authorship->uses_matmul_api && tensor_is_workspace(tensor)))
        return false;
    return !launch_gives_bytes(checks->model->launch, tensor) &&
           !is_in_matmul_api(checks->authorship, code_index);
}

// Values that lie apart take a burst each.
static double transfer_cycles(const Constants *constants, const ScalarAccess *access) {
    double burst =
        access->writes ? constants->unaligned_burst : constants->least_burst_bytes / constants->ub_read_rate;
    return burst * (double)access->scattered / (double)access->count;
}

static FindingBuilder *start_finding(Checks *checks, const ScalarAccess *worst, uint32_t code_index,
                                     uint64_t count) {
    Arena *arena = checks->arena;
    const char *times = grouped(arena, count), *who = instruction_text(checks, code_index);
    const char *call = author_place(checks->scratch, checks->authorship, code_index).call;
    bool is_debugging = word_in(call, "printf") || word_in(call, "Dump");
    return finding_advice(
        checks, "scalar-bound",
        worst->writes
            ? say(arena,
                  "Scalar stores write %s one value at a time (%s), and miss the cache. The launch makes "
                  "%s scalar accesses to global memory.",
                  worst->tensor->name, who, times)
            : say(arena,
                  "Scalar loads read %s one value at a time (%s), and miss the cache. The launch makes "
                  "%s scalar accesses to global memory.",
                  worst->tensor->name, who, times),
        is_debugging
            ? say(arena, "Remove printf and DumpTensor, or build with ASCENDC_DUMP=0.")
            : remedy_text(arena, checks->authorship, worst->writes ? REMEDY_ONE_STORE : REMEDY_ONE_LOAD));
}

static void finish(Checks *checks, void *state) {
    const ScalarAccesses *accesses = state;
    Indexes code_indexes = {0};
    uint64_t count = 0;
    LIST_EACH (code_index, accesses->code_indexes) {
        if (is_authors_tensor(checks, accesses->by_index[*code_index].tensor, *code_index)) {
            LIST_ADD(checks->scratch, code_indexes, *code_index);
            count += accesses->by_index[*code_index].count;
        }
    }
    if (code_indexes.count == 0 || count < (uint64_t)MIN_ACCESSES * checks->run->blocks)
        return;
    double *misses = NEW_ARRAY(checks->scratch, double, checks->run->program->code_words);
    LIST_EACH (code_index, code_indexes) {
        const ScalarAccess *access = &accesses->by_index[*code_index];
        misses[*code_index] = (double)access->scattered + (double)access->count / CACHE_LINE_BYTES;
    }
    sort_instructions(checks, code_indexes, misses);
    FindingBuilder *builder =
        start_finding(checks, &accesses->by_index[code_indexes.items[0]], code_indexes.items[0], count);
    builder->finding.count = count;
    finding_offer(checks, builder, "GM", say(checks->arena, "With transfers in place of scalar accesses"), 0);
    LIST_EACH (code_index, code_indexes) {
        finding_add_instruction(checks, builder, *code_index);
        finding_add_edit(checks, builder,
                         (Edit){EDIT_LOCAL_ACCESS, *code_index,
                                .amount = transfer_cycles(checks->model->options.constants,
                                                          &accesses->by_index[*code_index])});
    }
}

const Rule SCALAR_ACCESS_RULE = {sizeof(ScalarAccesses), true, .step = on_step, .only_accesses = true,
                                 .finish = finish};
