// Pseudo-instructions for variables, buffers, loops, conditions and synchronisation.
#include "isa/assembler/assembler.h"

enum { LARGEST_COMPARED = 2047, LAST_EVENT = 7, LAST_CROSS_CORE_FLAG = 15 };

// A register of its own that holds the value.
static Value keep_copy(Assembler *as, Value value) {
    Value kept = value;
    if (!value.is_scratch) {
        kept = scratch_register(as);
        kept.space = value.space;
        kept.buffer = value.buffer;
        value_move(as, kept, value);
    }
    return register_keep(as, kept);
}

static void assign(Assembler *as, const Keyword *keyword) {
    if (as->statement.options.count != 1)
        refuse_syntax(as, keyword);
    AsmOperand *given = &as->statement.options.items[0];
    given->is_used = true;
    const Definition *old = name_find(as, given->name);
    if (span_numbered(given->name, "X") < REGISTER_COUNT) {
        evaluate_into(as, given->text, name_value(as, given->name));
    } else if (old && old->kind == NAME_VALUE && old->value.in_register) {
        Value variable = evaluate_into(as, given->text, old->value);
        name_find(as, given->name)->value = variable;
    } else {
        name_define(as, given->name, NAME_VALUE, keep_copy(as, evaluate(as, given->text)), as->now.scope);
    }
}

static void take_address(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    Value label = evaluate_constant(as, operand(as, 1)), result = scratch_register(as);
    Value distance = value_of(as, label, DO_SUBTRACT, output_here(as));
    EMIT(as, "MOV", VALUE(result), WORD("PC"));
    result = value_combine(as, DO_ADD, result, distance, NULL);
    result.space = SPACE_GM;
    name_define(as, operand(as, 0), NAME_VALUE, keep_copy(as, result), as->now.scope);
}

// Room past the end of the memory is given too: the analysis reports what then overflows.
static void reserve_buffer(Assembler *as, const Keyword *keyword) {
    static const uint16_t ALIGNMENTS[SPACE_COUNT] = {
        [SPACE_UB] = 32,    [SPACE_L1] = 32,         [SPACE_L0A] = 512,           [SPACE_L0B] = 512,
        [SPACE_L0C] = 1024, [SPACE_BIAS_TABLE] = 64, [SPACE_FIXPIPE_BUFFER] = 128};
    (void)keyword;
    Space space = SPACE_UB + choose(as, operand(as, 1), "UB L1 L0A L0B L0C BT FB");
    uint64_t *end = &as->now.buffer_ends[space];
    Value address = {.number = option_count(as, "at", round_up(*end, ALIGNMENTS[space]), UINT32_MAX),
                     .space = space,
                     .buffer = as->now.buffers.count + 1};
    if (as->now.function == NONE)
        refuse(as, NULL, say(as->arena, "a buffer belongs to a kernel, so it must come after .kernel"));
    name_define(as, operand(as, 0), NAME_VALUE, address, as->now.scope);
    uint64_t bytes = evaluate_count(as, operand(as, 2), UINT32_MAX);
    *end = MAX(*end, address.number + bytes);
    LIST_ADD(as->arena, as->now.buffers,
             (DeclaredBuffer){span_string(as, operand(as, 0)), space, as->now.scope, address.number, bytes});
}

static uint32_t place_new(Assembler *as) {
    if (as->now.next_place == as->places.count)
        LIST_ADD(as->arena, as->places, 0);
    return as->now.next_place++;
}

static void place_here(Assembler *as, uint32_t place) {
    as->places.items[place] = output_offset(as);
}

static void jump(Assembler *as, const char *mnemonic, uint32_t place) {
    output_offset(as);
    Value target = output_address(as, as->now.section, as->places.items[place]);
    EMIT(as, mnemonic, VALUE(target));
}

// As it is, if an instruction can hold it; else in a register that lasts as long as the loop.
static Value loop_bound(Assembler *as, Value value) {
    return value_is_known(value) && value.number <= LARGEST_COMPARED ? value : keep_copy(as, value);
}

static void open_loop(Assembler *as, const Keyword *keyword) {
    AsmSpan all = operand(as, 0), name = {all.start, skip_name(all.start, all.end)};
    AsmSpan range = span_trimmed((AsmSpan){name.end, all.end});
    const char *first = range.start, *dots;
    while (first < range.end && is_name_start(*first))
        first++;
    for (dots = first; dots + 1 < all.end && (dots[0] != '.' || dots[1] != '.');)
        dots++;
    if (!span_is((AsmSpan){range.start, first}, "in") || dots + 1 >= all.end)
        refuse_syntax(as, keyword);
    Value start = evaluate(as, (AsmSpan){first, dots}), limit = evaluate(as, (AsmSpan){dots + 2, all.end});
    Value step = option_value(as, "step", constant(1));
    if (value_is_known(step) && (int64_t)step.number < 1)
        refuse(as, option(as, "step").start, say(as->arena, "a loop's step must be at least 1"));
    AsmBlock block = {.where = as->statement.mnemonic.start, .is_loop = true};
    Value counter = keep_copy(as, start);
    block.again = place_new(as);
    block.past = place_new(as);
    block.limit = loop_bound(as, limit);
    block.step = loop_bound(as, step);
    block.counter = name_define(as, name, NAME_VALUE, counter, as->now.scope);
    if (!value_is_known(start) || !value_is_known(limit) || (int64_t)start.number >= (int64_t)limit.number) {
        EMIT(as, "CMP.GE", VALUE(counter), VALUE(block.limit));
        jump(as, "JUMPC", block.past);
    }
    place_here(as, block.again);
    LIST_ADD(as->arena, as->now.open_blocks, block);
}

static AsmBlock *innermost(Assembler *as, bool is_loop) {
    if (!as->now.open_blocks.count || LIST_LAST(as->now.open_blocks).is_loop != is_loop)
        refuse(as, NULL,
               is_loop ? say(as->arena, "no for is open here") : say(as->arena, "no if is open here"));
    return &LIST_LAST(as->now.open_blocks);
}

static void close_loop(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    const AsmBlock *block = innermost(as, true);
    Value counter = as->definitions.items[block->counter].value;
    EMIT(as, "ADD", VALUE(counter), VALUE(counter), VALUE(block->step));
    EMIT(as, "CMP.LT", VALUE(counter), VALUE(block->limit));
    jump(as, "JUMPC", block->again);
    place_here(as, block->past);
    register_release(as, counter);
    register_release(as, block->limit);
    register_release(as, block->step);
    as->definitions.items[block->counter].kind = NAME_FREE;
    as->now.open_blocks.count--;
}

static void open_condition(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    AsmBlock block = {.where = as->statement.mnemonic.start, .past = place_new(as)};
    Value truth = evaluate(as, operand(as, 0));
    if (!value_is_known(truth)) {
        truth = value_in_register(as, truth);
        EMIT(as, "CMP.EQ", VALUE(truth), NUMBER(0));
        jump(as, "JUMPC", block.past);
    } else if (!truth.number) {
        jump(as, "JUMP", block.past);
    }
    LIST_ADD(as->arena, as->now.open_blocks, block);
}

static void open_alternative(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    AsmBlock *block = innermost(as, false);
    if (block->has_else)
        refuse(as, NULL, say(as->arena, "this if has an else already"));
    uint32_t past = place_new(as);
    jump(as, "JUMP", past);
    place_here(as, block->past);
    block->past = past;
    block->has_else = true;
}

static void close_condition(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    place_here(as, innermost(as, false)->past);
    as->now.open_blocks.count--;
}

// As mnemonics write it. Operands may also use the names of the timeline's lanes.
static const char *pipe_operand(const Assembler *as, size_t index) {
    static const char *const SUFFIXES[] = {"S",   "V", "M", "MTE1", "MTE2", "MTE3", "F",
                                           "ALL", "S", "V", "M",    "F",    "F"};
    return SUFFIXES[choose(as, operand(as, index), "SCALAR VECTOR CUBE MTE1 MTE2 MTE3 FIXP ALL S V M F FIX")];
}

static Value flag_operand(Assembler *as, size_t index, uint64_t last) {
    Value number = index < as->statement.operands.count ? evaluate(as, operand(as, index)) : constant(0);
    if (!number.in_register && number.number > last)
        refuse(as, operand(as, index).start,
               say(as->arena, "a number from 0 to %s is needed here", grouped(as->arena, last)));
    return number;
}

static void emit_flag(Assembler *as, bool is_set, Value event) {
    const char *from = pipe_operand(as, 0), *to = pipe_operand(as, 1);
    const char *name = is_set ? "SET_FLAG" : "WAIT_FLAG";
    EMIT(as, format_string(as->arena, "%s.%s.%s", name, from, to), VALUE(event));
}

static void use_flag(Assembler *as, const Keyword *keyword) {
    Value event = flag_operand(as, 2, LAST_EVENT);
    if (!same_word(keyword->name, "wait_flag"))
        emit_flag(as, true, event);
    if (!same_word(keyword->name, "set_flag"))
        emit_flag(as, false, event);
}

static void barrier(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    encode(as, span_of(format_string(as->arena, "BAR.%s", pipe_operand(as, 0))), NULL, 0);
}

static void set_cross_core(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    const char *mnemonic = format_string(as->arena, "SET_CROSS_CORE.%s", pipe_operand(as, 0));
    Value flag = flag_operand(as, 1, LAST_CROSS_CORE_FLAG), mode = constant(option_count(as, "mode", 2, 2));
    Value message = PACK(as, {constant(1), 0, 0}, {mode, 5, 4}, {flag, 11, 8});
    EMIT(as, mnemonic, VALUE(message));
}

static void wait_cross_core(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    Value flag = flag_operand(as, 0, LAST_CROSS_CORE_FLAG);
    const char *pipe = as->now.chip->family == FAMILY_A5 ? ".S" : "";
    EMIT(as, format_string(as->arena, "WAIT_FLAG_DEV%s%s", flag.in_register ? "" : "I", pipe), VALUE(flag));
}

const Keyword CONTROL_KEYWORDS[] = {
    {".buffer", ".buffer name, UB|L1|L0A|L0B|L0C|BT|FB, bytes, at=address",
     N_("Names the next free room in a memory of the core."), reserve_buffer, 3, 3},
    {"let", "let name = expression", N_("Computes a value on the scalar unit and keeps it in a register."),
     assign, 0, 0},
    {"address_of", "address_of name, label",
     N_("Makes a variable that points to a label, wherever the kernel is loaded."), take_address, 2, 2},
    {"for", "for name in first..limit, step=N",
     N_("Repeats up to endfor, counting from the first value to just below the limit."), open_loop, 1, 1},
    {"endfor", "endfor", N_("Ends a for."), close_loop, 0, 0},
    {"if", "if expression", N_("Runs what follows only if the value is not 0."), open_condition, 1, 1},
    {"else", "else", N_("Runs what follows only if the value of the if was 0."), open_alternative, 0, 0},
    {"endif", "endif", N_("Ends an if."), close_condition, 0, 0},
    {"set_flag", "set_flag from_pipe, to_pipe, event",
     N_("Sets a flag once the first pipe has finished its earlier work."), use_flag, 2, 3},
    {"wait_flag", "wait_flag from_pipe, to_pipe, event",
     N_("Holds the second pipe until that flag is set, and clears it."), use_flag, 2, 3},
    {"sync", "sync from_pipe, to_pipe, event",
     N_("Sets a flag and waits for it, so that the second pipe waits for the first."), use_flag, 2, 3},
    {"barrier", "barrier pipe", N_("Holds a pipe, or ALL of them, until its earlier work has finished."),
     barrier, 1, 1},
    {"cross_set", "cross_set pipe, flag, mode=0|1|2",
     N_("Signals other cores once a pipe has finished its earlier work. Mode 2, the default, joins a cube "
        "core and its two vector cores."),
     set_cross_core, 2, 2},
    {"cross_wait", "cross_wait flag", N_("Stops the scalar unit until other cores have signalled this flag."),
     wait_cross_core, 1, 1},
    {0},
};
