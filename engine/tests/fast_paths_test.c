// The fast paths of executing and timing must give what the general paths give.
#include "run/run.h"
#include "tests/support/kernels.h"
#include "tests/support/random.h"

#include <string.h>

enum { PROGRAMS = 120, VALUE_REGISTERS = 7 };

// Each letter after a $ is chosen anew: a register to write or read, an integer or any type, a condition, an
// access's bits, a byte, a count below 32, or a place in the stack.
static const char *const LINES[] = {
    "ADD.$t $w, $r, $r",
    "SUB.$t $w, $r, $r",
    "MUL.$t $w, $r, $r",
    "DIV.$t $w, $r, $r",
    "MAX.$t $w, $r, $r",
    "MIN.$t $w, $r, $r",
    "MADD.$t $w, $r, $r",
    "NEG.$t $w, $r",
    "ADD $w, $r, $b; SUB $w, $r, $b; MUL $w, $r, $b",
    "AND $w, $r, $r",
    "OR $w, $r, $r",
    "XOR $w, $r, $r",
    "NOT.b64 $w, $r",
    "MOV $w, $r",
    "MOV $w, $b",
    "MOVK $w, 0x80$b, lane=3",
    "INSERT $w, $r, at=$k, width=9",
    "INSERT $w, $b, at=$k, byte=1",
    "SHL $w, $k; SHL $w, $r",
    "SHR.$i $w, $k; SHR.$i $w, $r",
    "SBITSET0 $w, $r; SBITSET1 $w, $r",
    "SFF0 $w, $r; SFF1 $w, $r",
    "SIGNEXT.s8 $w, $r; SIGNEXT.s32 $w, $r; ZEROEXT.u16 $w, $r",
    "CMP.$c.$t $r, $r; SEL $w, $r, $r",
    "CMP.$c.s64 $r, -$b; JUMPC . + 8; ADD $w, $r, 1",
    "JUMPCMP.$c.$i $r, $r, . + 8; ADD $w, $r, 1",
    "JUMP . + 8; TRAP; NOP",
    "LD.b$s $w, [X23, $p]",
    "LD.b$s $w, [X23, $p]; LD.b$s $w, [X23, X24]",
    "ST.b$s $r, [X23, $p]",
    "ST.b$s $r, [X23, X24]; STI.b$s -1, [X23, $p]",
    "LDP.b$s $w, $w, [X23, $k]",
    "STP.b$s $r, $r, [X23, $k]",
    "LD.b8 $w, [X20, $p]",
    "ST.b$s $r, [X22, $p]; LD.b$s $w, [X22, $p]",
    "ADD X25, X23, 0x800; ADD X25, X25, X24; ST.b64 X8, [X25, 0x7f8]; LD.b$s $w, [X25, 0x7fc]",
    "MOV X25, i; SHL X25, 6; SUB X25, X23, X25; ST.b64 $r, [X25, 0]; ST.b64 $r, [X25, -0x400]",
    "MOV CTRL, $r; MOV $w, CTRL; MOV CTRL, X27",
    "ZEROEXT.u8 X25, $r; MOVEMASK X25; vec_exp.f32 UB(0), UB(256), 64; MOVEMASK X26",
    "vec_exp.f32 UB((i & 3) * 256), UB(0), 64",
    "vec_adds.f32 UB(0), UB(256), $r, 64 + (i & 1)",
    "vec_fill.f32 UB(0), $r, 64",
    "copy UB(0), x + i * 512, 512; sync MTE2, VECTOR, i & 3",
    "sync VECTOR, MTE3; copy y + i * 512, UB(0), 512",
    "LD.b8 X25, [X20, 0]; STP.b64 X25, X25, [X23, 0]; STP.b64 X8, X9, [X23, 0]; LD.b64 $w, [X23, 8]",
    "LD.b8 X25, [X20, 0]; MOV CTRL, X25; MOV X25, 0; MOV X25, CTRL; MOV CTRL, X27; MOV $w, X25",
    "LD.b64 $w, [X23, 0]; ADD X25, X8, 1; sync SCALAR, VECTOR",
    "MOVEMASK X26; sync VECTOR, SCALAR",
    "barrier VECTOR",
    "barrier ALL",
};

static void add_choice(Text *text, char letter, uint64_t *seed) {
    static const char *const TYPES[] = {"s64", "u64", "f32"};
    static const char *const CONDITIONS[] = {"EQ", "NE", "LT", "GT", "GE", "LE"};
    switch (letter) {
    case 'w': text_printf(text, "X%u", 1 + pick(seed, VALUE_REGISTERS)); break;
    case 'r': text_printf(text, "X%u", 1 + pick(seed, VALUE_REGISTERS + 2)); break;
    case 'i': text_add(text, TYPES[pick(seed, 2)]); break;
    case 't': text_add(text, TYPES[pick(seed, 3)]); break;
    case 'c': text_add(text, CONDITIONS[pick(seed, 6)]); break;
    case 's': text_printf(text, "%u", 8U << pick(seed, 4)); break;
    case 'b': text_printf(text, "%u", pick(seed, 100)); break;
    case 'k': text_printf(text, "%u", pick(seed, 32)); break;
    default: text_printf(text, "%u", pick(seed, 3) * 60 + pick(seed, 12)); break;
    }
}

// X8 and X9 change with each iteration. X20 points to a tensor, X22 to UB, and X23 to 4 KiB below the stack's
// end. Each iteration ends by setting flags with the registers as their numbers, so that the trace shows
// every value.
static const KernelModel *random_loop(Arena *arena, uint64_t seed) {
    Text text = text_new(arena);
    text_printf(&text,
                ".chip Ascend910B2; .arg x; .arg y; .blocks %u; MOV X20, PARA_BASE; LD.b64 X20, [X20, 0];"
                "MOV X22, 0; MOVK X22, 8, lane=1; MOV X23, COREID; SHL X23, 15; MOV X25, 0x7000;"
                "MOVK X25, 0x10, lane=1; ADD X23, X23, X25; MOV X26, 0; NOT X26, X26; MOV X27, CTRL;"
                "for i in 0..%u; let mixed = (i + %u) * 0x1e3779b97f4a7c15; let small = i & 7;"
                "MOV X8, mixed; MOV X9, small; MOV X24, small;",
                1 + pick(&seed, 2), 32 + pick(&seed, 40), pick(&seed, 1000));
    for (uint32_t lines = 4 + pick(&seed, 40); lines > 0; lines--) {
        for (const char *next = LINES[pick(&seed, COUNT_OF(LINES))]; *next; next++)
            if (*next == '$')
                add_choice(&text, *++next, &seed);
            else
                text_printf(&text, "%c", *next);
        text_add(&text, ";");
    }
    for (unsigned index = 1; index <= VALUE_REGISTERS; index++)
        text_printf(&text, "SET_FLAG.MTE3.MTE2 X%u;", index);
    text_add(&text, "endfor; END");
    return model_of_text(arena, text_string(&text), NULL);
}

#define CHECK_SAME_ITEMS(a, b, count) CHECK((count) == 0 || memcmp((a), (b), (count) * sizeof *(a)) == 0)
#define CHECK_SAME_LISTS(a, b)                                                                               \
    (CHECK_EQUAL((a).count, (b).count), CHECK_SAME_ITEMS((a).items, (b).items, (a).count))

static bool go_on(void *user, Core *core, const Instruction *instruction) {
    (void)user, (void)core, (void)instruction;
    return true;
}

// Hooks turn the fast path off.
static void check_execution(Arena *arena, const KernelModel *model, uint64_t instruction_limit) {
    RunOptions options = {.instruction_limit = instruction_limit};
    const Run *fast = run_launch(arena, model->program, model->kernel, model->chip, model->launch, &options);
    options.hooks = &(RunHooks){.step = go_on};
    const Run *general =
        run_launch(arena, model->program, model->kernel, model->chip, model->launch, &options);
    CHECK_EQUAL(fast->outcome, general->outcome);
    CHECK_EQUAL(fast->instructions, general->instructions);
    CHECK_SAME_ITEMS(fast->executions, general->executions, model->program->code_words);
    CHECK_SAME_LISTS(fast->ops, general->ops);
    for (size_t i = 0; i < general->traces.count; i++) {
        CHECK_SAME_LISTS(fast->traces.items[i].ops, general->traces.items[i].ops);
        CHECK_SAME_LISTS(fast->traces.items[i].path, general->traces.items[i].path);
        CHECK_EQUAL(fast->traces.items[i].first_after_data, general->traces.items[i].first_after_data);
    }
}

TEST(the_fast_path_leaves_the_traces_that_single_instructions_leave) {
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        Arena *scratch = arena_new(arena);
        const KernelModel *model = random_loop(scratch, seed);
        CHECK_EQUAL(model->outcome, OUTCOME_ENDS);
        check_execution(scratch, model, 0);
        check_execution(scratch, model, model->run->instructions * 2 / 3);
        arena_free(scratch);
    }
}

static void check_same_times(const Run *run, const Timing *fast, const Timing *general) {
    CHECK_EQUAL(fast->schedule->cycles, general->schedule->cycles);
    CHECK_EQUAL(fast->work.gm_read_bytes, general->work.gm_read_bytes);
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++)
        CHECK_EQUAL(fast->instruction_cycles[code_index], general->instruction_cycles[code_index]);
    for (size_t i = 0; i < run->traces.count; i++)
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            CHECK_EQUAL(fast->traces[i].busy[pipe], general->traces[i].busy[pipe]);
}

// A listener turns the timing of superblocks off.
static void check_timing(Arena *arena, const Run *run, TimingOptions options) {
    TimingOptions heard = options, totals_only = options;
    heard.on_issue.call = ignore_issue;
    totals_only.event_budget = 0;
    const Timing *general = timing_run(arena, run, &heard), *fast = timing_run(arena, run, &options);
    check_same_times(run, fast, general);
    check_same_times(run, timing_run(arena, run, &totals_only), general);
    CHECK_EQUAL(fast->schedule->events.count, general->schedule->events.count);
}

TEST(superblocks_take_the_times_that_single_steps_take_under_any_constants) {
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        Arena *scratch = arena_new(arena);
        const KernelModel *model = random_loop(scratch, seed);
        TimingOptions options = model->options;
        check_timing(scratch, model->run, options);
        Constants other = *options.constants;
        other.issue_width = (double)(1 + seed % 5);
        other.load_latency = (double)(seed % 9);
        other.store_buffer_lines = other.store_backlog_queue = 1;
        other.code_prefetch_bytes = other.code_batch_bytes = 128;
        options.constants = &other;
        RunOptions cut_short = {.instruction_limit = model->run->instructions * 9 / 10};
        check_timing(
            scratch,
            run_launch(scratch, model->program, model->kernel, model->chip, model->launch, &cut_short),
            options);
        arena_free(scratch);
    }
}
