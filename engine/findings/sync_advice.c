// Words the edits that needless_sync.c found safe: one finding for each kind of barrier or flag.
#include "findings/needs.h"

static FindingBuilder *needless_barrier(Checks *checks, uint32_t code_index, Pipe pipe) {
    Arena *arena = checks->arena;
    const char *name = ascend_pipe_name(pipe);
    FindingBuilder *builder = finding_advice(
        checks, "needless-barrier",
        say(arena, "No data needs the barrier %s in this launch.", instruction_text(checks, code_index)),
        say(arena, "Remove PipeBarrier<PIPE_%s>() at the listed places, unless other shapes need it there.",
            name));
    finding_offer(checks, builder, pipe_name(pipe),
                  say(arena, "Without the needless barriers on %s", pipe_name(pipe)), 0);
    return builder;
}

static FindingBuilder *needless_flag(Checks *checks, uint32_t code_index, Pipe producer, Pipe consumer) {
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "needless-flag",
        say(arena, "No data needs the wait of %s for %s (%s) in this launch, given its other flags.",
            pipe_name(consumer), pipe_name(producer), instruction_text(checks, code_index)),
        say(arena, "Remove the listed SetFlag and WaitFlag in pairs, unless other shapes need them. Where a "
                   "TQue makes "
                   "them, let tensors share a queue, or use a TBuf."));
    finding_offer(checks, builder, NULL, say(arena, "Without the needless flags"), 0);
    return builder;
}

static FindingBuilder *wide_barrier(Checks *checks, uint32_t code_index, const Edit *edit) {
    Arena *arena = checks->arena;
    const char *from = pipe_name(edit->producer), *to = pipe_name(edit->consumer),
               *who = instruction_text(checks, code_index);
    FindingBuilder *builder =
        edit->producer == edit->consumer
            ? finding_advice(checks, "wide-barrier",
                             say(arena, "%s stops every pipe, where only %s needs a barrier.", who, from),
                             say(arena, "Replace PipeBarrier<PIPE_ALL>() by PipeBarrier<PIPE_%s>().",
                                 ascend_pipe_name(edit->producer)))
            : finding_advice(
                  checks, "wide-barrier",
                  say(arena, "%s stops every pipe, where only %s needs to wait for %s.", who, to, from),
                  say(arena, "Replace PipeBarrier<PIPE_ALL>() by SetFlag and WaitFlag of %s.",
                      hard_event_name(checks, edit->producer, edit->consumer)));
    finding_offer(checks, builder, format_string(arena, "%s-%s", from, to),
                  say(arena, "With all-pipe barriers narrowed from %s to %s", from, to), 0);
    return builder;
}

static uint64_t kind_key(const Instruction *instruction, const Edit *edit) {
    if (edit->kind == EDIT_NARROW_BARRIER)
        return 1U << 16 | edit->producer << 8 | edit->consumer;
    return instruction->operation == OP_BARRIER ? instruction->pipe : PIPE_COUNT;
}

static FindingBuilder *start_finding(Checks *checks, uint32_t code_index, const Edit *edit) {
    const Instruction *instruction = &checks->run->program->code[code_index];
    if (edit->kind == EDIT_NARROW_BARRIER)
        return wide_barrier(checks, code_index, edit);
    if (instruction->operation == OP_BARRIER)
        return needless_barrier(checks, code_index, (Pipe)instruction->pipe);
    return needless_flag(checks, code_index, (Pipe)instruction->type, (Pipe)instruction->variant);
}

void advise_on_syncs(Checks *checks, Indexes code_indexes, const Edit *const *edit_by_index) {
    const Run *run = checks->run;
    Map by_kind = {0};
    double *weights = NEW_ARRAY(checks->scratch, double, run->program->code_words);
    LIST_EACH (code_index, code_indexes)
        weights[*code_index] = run->program->code[*code_index].operation == OP_SET_FLAG
                                   ? 0
                                   : (double)run->executions[*code_index];
    sort_instructions(checks, code_indexes, weights);
    LIST_EACH (code_index, code_indexes) {
        if (!edit_by_index[*code_index])
            continue;
        Edit edit = *edit_by_index[*code_index];
        uint64_t key = kind_key(&run->program->code[*code_index], &edit);
        if (map_get(&by_kind, key) == NONE) {
            map_put(checks->scratch, &by_kind, key, (uint32_t)checks->builders.count);
            start_finding(checks, *code_index, &edit);
        }
        FindingBuilder *builder = checks->builders.items[map_get(&by_kind, key)];
        edit.code_index = *code_index;
        builder->finding.count += (uint64_t)weights[*code_index];
        LIST_ADD(checks->scratch, builder->code_indexes,
                 *code_index); // all of them: a set must go with its wait
        finding_add_edit(checks, builder, edit);
    }
}
