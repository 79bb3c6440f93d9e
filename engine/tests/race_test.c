// The race finder against brute force: a graph of every operation's start and end, closed under transitivity,
// and a flag for every byte that an operation touches.
#include "check/dependencies.h"
#include "findings/checks.h"
#include "isa/decode.h"
#include "tests/support/check.h"

#include <string.h>

enum {
    MAX_OPS = 32,
    BYTES = 2048,
    PROGRAMS = 3000,
    UB_ADDRESS = 16384 - 1024
}; // across a page of the shadow

typedef struct {
    Instruction code[MAX_OPS];
    Op ops[MAX_OPS];
    bool reads[MAX_OPS][BYTES], writes[MAX_OPS][BYTES];
    uint32_t count;
    uint64_t random;
    uint64_t reaches[2 * MAX_OPS]; // node 2i is the start of operation i, and 2i + 1 its end
    uint64_t compared;
} Sample;

static const Pipe PIPES[] = {PIPE_SCALAR, PIPE_VECTOR, PIPE_MTE2, PIPE_MTE3};

static uint32_t below(Sample *sample, uint32_t limit) {
    sample->random = sample->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(sample->random >> 33) % limit;
}

static void emit(Sample *sample, Instruction instruction, Op op) {
    op.code_index = sample->count;
    op.extra = NONE;
    sample->code[sample->count] = instruction;
    sample->ops[sample->count++] = op;
}

static void emit_copy(Sample *sample, bool is_load) {
    uint64_t start = below(sample, 48), bursts = 1 + below(sample, 3), length = 1 + below(sample, 2),
             gap = below(sample, 4);
    for (uint64_t burst = 0; burst < bursts; burst++)
        memset(
            &(is_load ? sample->writes : sample->reads)[sample->count][32 * (start + burst * (length + gap))],
            1, 32 * length);
    uint64_t local = UB_ADDRESS + 32 * start, global = (uint64_t)(sample->count + 1) << 20;
    emit(sample,
         (Instruction){.operation = OP_COPY,
                       .pipe = is_load ? PIPE_MTE2 : PIPE_MTE3,
                       .type = is_load ? SPACE_GM : SPACE_UB,
                       .variant = is_load ? SPACE_UB : SPACE_GM},
         (Op){.xd = is_load ? local : global,
              .xn = is_load ? global : local,
              .xm = bursts << 4 | length << 16 | gap << (is_load ? 48 : 32)});
}

// VABS on f32, one repeat, with a stretch of the mask set.
static void emit_vector(Sample *sample) {
    uint64_t to = below(sample, 48), from = below(sample, 48), stride = 1 + below(sample, 2);
    uint32_t first = below(sample, 32), count = 1 + below(sample, 32);
    for (uint32_t element = first; element < first + count; element++) {
        memset(&sample->writes[sample->count][32 * (to + element / 8 * stride) + element % 8 * 4], 1, 4);
        memset(&sample->reads[sample->count][32 * from + element * 4], 1, 4);
    }
    emit(sample, instruction_decode(FAMILY_A2, 0x83c00300),
         (Op){.xd = UB_ADDRESS + 32 * to,
              .xn = UB_ADDRESS + 32 * from,
              .xt = stride | 1 << 16 | 1ULL << 56,
              .captured = {((1ULL << count) - 1) << first}});
}

static void emit_scalar(Sample *sample) {
    bool is_store = below(sample, 2);
    uint64_t at = 4 * below(sample, BYTES / 4);
    memset(&(is_store ? sample->writes : sample->reads)[sample->count][at], 1, 4);
    emit(sample, (Instruction){.operation = is_store ? OP_STORE : OP_LOAD, .type = 2},
         (Op){.xn = UB_ADDRESS + at, .xm = 4, .xt = SPACE_UB});
}

static void emit_work(Sample *sample) {
    Pipe pipe = PIPES[below(sample, 4)];
    if (pipe == PIPE_SCALAR)
        emit_scalar(sample);
    else if (pipe == PIPE_VECTOR)
        emit_vector(sample);
    else
        emit_copy(sample, pipe == PIPE_MTE2);
}

// A set and its wait, in either order, sometimes with work between.
static void emit_flag(Sample *sample) {
    uint32_t from = below(sample, 4), to = (from + 1 + below(sample, 3)) % 4;
    Instruction set = {.operation = OP_SET_FLAG,
                       .pipe = PIPES[from],
                       .type = PIPES[from],
                       .variant = PIPES[to]},
                wait = set;
    wait.operation = OP_WAIT_FLAG;
    wait.pipe = PIPES[to];
    Op op = {.xt = below(sample, 2)};
    bool waits_first = below(sample, 6) == 0;
    emit(sample, waits_first ? wait : set, op);
    if (below(sample, 3) == 0)
        emit_work(sample);
    emit(sample, waits_first ? set : wait, op);
}

static void generate(Sample *sample, uint64_t seed) {
    memset(sample, 0, sizeof *sample);
    sample->random = seed;
    for (uint32_t length = 6 + below(sample, MAX_OPS - 8); sample->count < length;) {
        uint32_t choice = below(sample, 20);
        if (choice < 11)
            emit_work(sample);
        else if (choice < 18)
            emit_flag(sample);
        else
            emit(sample,
                 (Instruction){.operation = OP_BARRIER,
                               .pipe = choice == 18 ? PIPE_ALL : PIPES[1 + below(sample, 3)]},
                 (Op){0});
    }
}

static Pipe pipe_of(const Sample *sample, uint32_t op) {
    return sample->code[op].pipe == PIPE_ALL ? PIPE_SCALAR : (Pipe)sample->code[op].pipe;
}

// How many operations before `op` are `operation`s on the same flag.
static uint32_t rank(const Sample *sample, uint32_t op, Operation operation) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < op; i++)
        count += sample->code[i].operation == operation && sample->code[i].type == sample->code[op].type &&
                 sample->code[i].variant == sample->code[op].variant &&
                 sample->ops[i].xt == sample->ops[op].xt;
    return count;
}

static bool is_pair(const Sample *sample, uint32_t set, uint32_t wait) {
    const Instruction *code = sample->code;
    return code[set].operation == OP_SET_FLAG && code[wait].operation == OP_WAIT_FLAG &&
           code[set].type == code[wait].type && code[set].variant == code[wait].variant &&
           sample->ops[set].xt == sample->ops[wait].xt &&
           rank(sample, set, OP_SET_FLAG) == rank(sample, wait, OP_WAIT_FLAG);
}

// False if it hangs.
static bool close_order(Sample *sample) {
    for (uint32_t a = 0; a < sample->count; a++) {
        sample->reaches[2 * a] |= 2ULL << 2 * a;
        for (uint32_t b = 0; b < sample->count; b++) {
            bool same_pipe = pipe_of(sample, a) == pipe_of(sample, b);
            bool is_barrier =
                sample->code[b].operation == OP_BARRIER && (same_pipe || sample->code[b].pipe == PIPE_ALL);
            if (a < b && same_pipe) {
                sample->reaches[2 * a] |= 1ULL << 2 * b;
                sample->reaches[2 * a + 1] |= 2ULL << 2 * b;
            }
            if ((a < b && (is_barrier || pipe_of(sample, a) == PIPE_SCALAR)) || is_pair(sample, a, b))
                sample->reaches[2 * a + 1] |= 1ULL << 2 * b;
        }
    }
    for (uint32_t via = 0; via < 2 * sample->count; via++)
        for (uint32_t node = 0; node < 2 * sample->count; node++)
            if (sample->reaches[node] >> via & 1)
                sample->reaches[node] |= sample->reaches[via];
    for (uint32_t node = 0; node < 2 * sample->count; node++)
        if (sample->reaches[node] >> node & 1)
            return false;
    return true;
}

static bool ends_before(const Sample *sample, uint32_t a, uint32_t b) {
    return sample->reaches[2 * a + 1] >> 2 * b & 1;
}

static bool conflicts(const Sample *sample, uint32_t a, uint32_t b) {
    for (uint32_t at = 0; at < BYTES; at++)
        if ((sample->writes[a][at] && (sample->reads[b][at] || sample->writes[b][at])) ||
            (sample->reads[a][at] && sample->writes[b][at]))
            return true;
    return false;
}

static bool is_race(const Sample *sample, uint32_t a, uint32_t b) {
    return pipe_of(sample, a) != pipe_of(sample, b) && !ends_before(sample, a, b) &&
           !ends_before(sample, b, a) && conflicts(sample, a, b);
}

static bool has_race(const Sample *sample) {
    for (uint32_t a = 0; a < sample->count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (is_race(sample, a, b))
                return true;
    return false;
}

static KernelModel *model_of(Arena *arena, Sample *sample) {
    Program *program = NEW(arena, Program);
    *program = (Program){.family = FAMILY_A2, .code = sample->code, .code_words = sample->count};
    Run *run = NEW(arena, Run);
    *run = (Run){.program = program,
                 .chip = chip_default(FAMILY_A2),
                 .blocks = 1,
                 .cores_per_block = {[CORE_VECTOR] = 1},
                 .ops = {sample->ops, sample->count}};
    Trace trace = {.kind = CORE_VECTOR, .first_after_assumed = NONE, .first_after_data = NONE};
    for (uint32_t i = 0; i < sample->count; i++)
        LIST_ADD(arena, trace.ops, i);
    LIST_ADD(arena, run->traces, trace);
    KernelModel *model = NEW(arena, KernelModel);
    static const KernelFile FILE_OF_NONE = {.name = "random.o"};
    static const Kernel KERNEL = {.name = "random"};
    *model = (KernelModel){.file = &FILE_OF_NONE,
                           .kernel = &KERNEL,
                           .program = program,
                           .launch = launch_new(arena),
                           .run = run};
    return model;
}

static void compare_dependency(void *user, const Step *step, const Dependency *dependency) {
    Sample *sample = user;
    CHECK(conflicts(sample, dependency->from.position, step->place.position));
    CHECK_EQUAL(dependency->is_ordered, ends_before(sample, dependency->from.position, step->place.position));
    sample->compared++;
}

static bool reports_race(Arena *arena, const Sample *sample, const KernelModel *model) {
    const Checked *checked = check_kernel(arena, model, (CheckRequest){0});
    bool found = false;
    LIST_EACH (finding, checked->findings) {
        if (finding->severity != SEVERITY_ERROR)
            continue;
        CHECK_STRING(finding->rule, "race");
        CHECK(is_race(sample, finding->addresses.items[0] / WORD_BYTES,
                      finding->addresses.items[1] / WORD_BYTES));
        found = true;
    }
    return found;
}

TEST(races_agree_with_brute_force_on_random_programs) {
    Sample *sample = NEW(arena, Sample);
    uint64_t racy = 0, clean = 0, hung = 0, compared = 0;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        Arena *scratch = arena_new(arena);
        generate(sample, seed);
        KernelModel *model = model_of(scratch, sample);
        bool ends = close_order(sample);
        DependencyVisitor visitor = {.dependency = ends ? compare_dependency : NULL, .user = sample};
        CHECK_EQUAL(dependencies_walk(scratch, model->run, block_of_trace(model->run, 0), &visitor), ends);
        if (ends) {
            CHECK_EQUAL(reports_race(scratch, sample, model), has_race(sample));
            ++*(has_race(sample) ? &racy : &clean);
        }
        hung += !ends;
        compared += sample->compared;
        arena_free(scratch);
    }
    CHECK(racy > PROGRAMS / 5 && clean > PROGRAMS / 5 && hung > PROGRAMS / 20 && compared > PROGRAMS);
}

TEST(a_race_that_rests_on_a_guess_is_no_error) {
    Sample *sample = NEW(arena, Sample);
    uint64_t seed = 0;
    do
        generate(sample, seed++);
    while (!close_order(sample) || !has_race(sample));
    KernelModel *model = model_of(arena, sample);
    CHECK(reports_race(arena, sample, model));
    model->run->traces.items[0].first_after_assumed = 0;
    CHECK(!reports_race(arena, sample, model));
    CHECK_CONTAINS(check_kernel(arena, model, (CheckRequest){0})->findings.items[0].message, "were assumed");
    model->run->traces.items[0].first_after_assumed = NONE;
    for (uint32_t i = 0; i < sample->count; i++)
        sample->ops[i].address_marks = MARK_DATA;
    CHECK(!reports_race(arena, sample, model));
    CHECK_CONTAINS(check_kernel(arena, model, (CheckRequest){0})->unchecked.items[0], "not known exactly");
}
