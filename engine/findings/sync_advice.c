// Words the edits that needless_sync.c found safe: one finding for each kind of barrier or flag.
#include "findings/needs.h"

static const double ENOUGH_OF_GAIN = 0.95;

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
        say(arena, "Remove the listed SetFlag and WaitFlag in pairs, unless other shapes need them."));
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

// Waits first: they are what takes the time.
static void add_group(Checks *checks, FindingBuilder *builder, Indexes members, Edit edit) {
    for (unsigned pass = 0; pass < 2; pass++) {
        LIST_EACH (member, members) {
            if ((checks->run->program->code[*member].operation == OP_SET_FLAG) != pass)
                continue;
            edit.code_index = *member;
            builder->finding.count += pass ? 0 : checks->run->executions[*member];
            LIST_ADD(checks->scratch, builder->code_indexes, *member); // all: a set must go with its wait
            finding_add_edit(checks, builder, edit);
        }
    }
}

// Those off the critical path are listed only where they would take the place of those on it.
static void advise_on_kind(Checks *checks, SyncGroups groups, const Edit *const *edit_by_index) {
    const Edit *edit = edit_by_index[groups.items[0].members.items[0]];
    FindingBuilder *builder = start_finding(checks, groups.items[0].members.items[0], edit), on_path = {0};
    builder->finding.remedy = sync_remedy_text(checks->arena, checks->authorship,
                                               groups.items[0].members.items[0], builder->finding.remedy);
    builder->what_if.is_simulated = true;
    LIST_EACH (group, groups) {
        add_group(checks, builder, group->members, *edit);
        if (group->is_on_path)
            add_group(checks, &on_path, group->members, *edit);
    }
    if (!groups.items[0]
             .is_authors) // with no gain it is not advised, but a stored setup may name its what-if
        return;
    double gain = builder->finding.gain_cycles = gain_of_edits(checks, builder->what_if.edits);
    if (gain < MIN_ADVICE_GAIN * checks->model->timing->schedule->cycles || LIST_LAST(groups).is_on_path)
        return;
    double of_path = gain_of_edits(checks, on_path.what_if.edits);
    if (of_path < ENOUGH_OF_GAIN * gain)
        return;
    builder->finding.gain_cycles = of_path;
    builder->finding.count = on_path.finding.count;
    builder->code_indexes.count = on_path.code_indexes.count;
    builder->what_if.edits.count = on_path.what_if.edits.count;
}

void advise_on_syncs(Checks *checks, SyncGroups groups, const Edit *const *edit_by_index) {
    Map by_kind = {0};
    LIST(SyncGroups) kinds = {0};
    LIST_EACH (group, groups) {
        uint32_t first = group->members.items[0];
        if (!edit_by_index[first])
            continue;
        uint32_t kind = map_number(checks->scratch, &by_kind,
                                   kind_key(&checks->run->program->code[first], edit_by_index[first]) << 1 |
                                       group->is_authors);
        if (kind == kinds.count)
            LIST_ADD(checks->scratch, kinds, (SyncGroups){0});
        LIST_ADD(checks->scratch, LIST_AT(kinds, kind), *group);
    }
    LIST_EACH (kind, kinds)
        advise_on_kind(checks, *kind, edit_by_index);
}
