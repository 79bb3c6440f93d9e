// Words the edits that needless_sync.c found safe: one finding for each kind of barrier or flag.
#include "findings/needs.h"

static FindingBuilder *needless_barrier(Checks *checks, uint32_t slot, Pipe pipe) {
    Arena *arena = checks->arena;
    const char *name = ascend_pipe_name(pipe);
    FindingBuilder *builder = finding_advice(
        checks, "needless-barrier",
        say(arena, "No data needs the barrier %s in this launch.", slot_words(checks, slot)),
        say(arena, "Remove PipeBarrier<PIPE_%s>() at the listed places, unless other shapes need it there.",
            name));
    finding_offer(checks, builder, pipe_name(pipe),
                  say(arena, "Without the needless barriers on %s", pipe_name(pipe)), 0);
    return builder;
}

static FindingBuilder *needless_flag(Checks *checks, uint32_t slot, Pipe producer, Pipe consumer) {
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "needless-flag",
        say(arena, "No data needs the wait of %s for %s (%s) in this launch, given its other flags.",
            pipe_name(consumer), pipe_name(producer), slot_words(checks, slot)),
        say(arena, "Remove the listed SetFlag and WaitFlag in pairs, unless other shapes need them. Where a "
                   "TQue makes "
                   "them, let tensors share a queue, or use a TBuf."));
    finding_offer(checks, builder, NULL, say(arena, "Without the needless flags"), 0);
    return builder;
}

static FindingBuilder *wide_barrier(Checks *checks, uint32_t slot, const Edit *edit) {
    Arena *arena = checks->arena;
    const char *from = pipe_name(edit->producer), *to = pipe_name(edit->consumer),
               *who = slot_words(checks, slot);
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

static FindingBuilder *start_finding(Checks *checks, uint32_t slot, const Edit *edit) {
    const Instruction *instruction = &checks->run->program->code[slot];
    if (edit->kind == EDIT_NARROW_BARRIER)
        return wide_barrier(checks, slot, edit);
    if (instruction->operation == OP_BARRIER)
        return needless_barrier(checks, slot, (Pipe)instruction->pipe);
    return needless_flag(checks, slot, (Pipe)instruction->type, (Pipe)instruction->variant);
}

void advise_on_syncs(Checks *checks, Indexes slots, const Edit *const *edit_of_slot) {
    const Run *run = checks->run;
    Map by_kind = {0};
    double *weights = NEW_ARRAY(checks->scratch, double, run->program->slots);
    LIST_EACH (slot, slots)
        weights[*slot] =
            run->program->code[*slot].operation == OP_SET_FLAG ? 0 : (double)run->executions[*slot];
    sort_slots(checks, slots, weights);
    LIST_EACH (slot, slots) {
        if (!edit_of_slot[*slot])
            continue;
        Edit edit = *edit_of_slot[*slot];
        uint64_t key = kind_key(&run->program->code[*slot], &edit);
        if (map_get(&by_kind, key) == NONE) {
            map_put(checks->scratch, &by_kind, key, (uint32_t)checks->builders.count);
            start_finding(checks, *slot, &edit);
        }
        FindingBuilder *builder = checks->builders.items[map_get(&by_kind, key)];
        edit.slot = *slot;
        builder->finding.count += (uint64_t)weights[*slot];
        LIST_ADD(checks->scratch, builder->slots, *slot); // all of them: a set must go with its wait
        finding_add_edit(checks, builder, edit);
    }
}
