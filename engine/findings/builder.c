#include "findings/rule.h"

enum { MAX_INSTRUCTIONS = 200 };

static const char *doubt_text(Arena *arena, uint8_t marks) {
    if (marks & MARK_ASSUMED)
        return say(arena, "This rests on arguments that were assumed; give the real launch to be sure.");
    if (marks & MARK_DATA)
        return say(arena, "This rests on tensor contents, which are not known.");
    return say(arena, "This rests on an instruction whose effect is not known exactly.");
}

static FindingBuilder *finding_new(Checks *checks, Finding finding) {
    FindingBuilder *builder = NEW(checks->scratch, FindingBuilder);
    builder->finding = finding;
    LIST_ADD(checks->scratch, checks->builders, builder);
    return builder;
}

FindingBuilder *finding_warning(Checks *checks, const char *rule, uint8_t marks, const char *message,
                                const char *remedy) {
    if (marks)
        message = format_string(checks->arena, "%s %s", message, doubt_text(checks->arena, marks));
    return finding_new(checks, (Finding){rule, SEVERITY_WARNING, message, remedy});
}

FindingBuilder *finding_fault(Checks *checks, const char *rule, uint8_t marks, const char *message,
                              const char *remedy) {
    FindingBuilder *builder = finding_warning(checks, rule, marks, message, remedy);
    builder->finding.severity = marks ? SEVERITY_WARNING : SEVERITY_ERROR;
    builder->finding.is_suspected_error = marks & MARK_ASSUMED;
    return builder;
}

FindingBuilder *finding_advice(Checks *checks, const char *rule, const char *message, const char *remedy) {
    return finding_new(checks, (Finding){rule, SEVERITY_ADVICE, message, remedy});
}

void finding_add_instruction(Checks *checks, FindingBuilder *builder, uint32_t code_index) {
    if (builder->code_indexes.count >= MAX_INSTRUCTIONS)
        return;
    LIST_EACH (listed, builder->code_indexes)
        if (*listed == code_index)
            return;
    LIST_ADD(checks->scratch, builder->code_indexes, code_index);
}

void finding_add_place(Checks *checks, FindingBuilder *builder, Place place) {
    LIST_ADD(checks->scratch, builder->places, place);
    finding_add_instruction(checks, builder, place_op(checks->run, place)->code_index);
}

void finding_offer(Checks *checks, FindingBuilder *builder, const char *variant, const char *title,
                   double least_gain) {
    const char *rule = builder->finding.rule;
    builder->what_if.id = variant ? format_string(checks->arena, "%s:%s", rule, variant) : rule;
    builder->what_if.title = title;
    builder->least_gain = least_gain;
}

void finding_add_edit(Checks *checks, FindingBuilder *builder, Edit edit) {
    LIST_ADD(checks->arena, builder->what_if.edits, edit);
}

typedef struct {
    uint32_t code_index;
    double weight;
} Weighted;

static int compare_heaviest_first(const void *a, const void *b) {
    return COMPARE(((const Weighted *)b)->weight, ((const Weighted *)a)->weight);
}

void sort_instructions(Checks *checks, Indexes code_indexes, const double *weight_by_index) {
    Weighted *weighted = NEW_ARRAY(checks->scratch, Weighted, code_indexes.count);
    for (size_t i = 0; i < code_indexes.count; i++)
        weighted[i] = (Weighted){code_indexes.items[i], weight_by_index[code_indexes.items[i]]};
    sort_stable(checks->scratch, weighted, code_indexes.count, sizeof *weighted, compare_heaviest_first);
    for (size_t i = 0; i < code_indexes.count; i++)
        code_indexes.items[i] = weighted[i].code_index;
}

void note_unchecked(Checks *checks, const char *sentence) {
    LIST_ADD(checks->arena, checks->checked->unchecked, sentence);
}

void note_incomplete(Checks *checks, const char *sentence) {
    note_unchecked(checks, sentence);
    LIST_ADD(checks->arena, checks->checked->incomplete, sentence);
}

bool tally_count(Checks *checks, Tally *tally, uint32_t group, uint64_t key, uint32_t code_index) {
    uint32_t index = map_get(&tally->by_key, hash_mix(group, key));
    if (index == NONE && tally->builders.count >= MAX_TALLIED)
        index = map_get(&tally->first_of_group, group);
    if (index == NONE)
        return false;
    FindingBuilder *builder = tally->builders.items[index];
    builder->finding.count += checks->copies;
    finding_add_instruction(checks, builder, code_index);
    return true;
}

void tally_start(Checks *checks, Tally *tally, uint32_t group, uint64_t key, FindingBuilder *builder) {
    map_put(checks->scratch, &tally->by_key, hash_mix(group, key), (uint32_t)tally->builders.count);
    if (map_get(&tally->first_of_group, group) == NONE)
        map_put(checks->scratch, &tally->first_of_group, group, (uint32_t)tally->builders.count);
    LIST_ADD(checks->scratch, tally->builders, builder);
    builder->finding.count = checks->copies;
}

const char *instruction_text(Checks *checks, uint32_t code_index) {
    const Program *program = checks->run->program;
    return say(checks->arena, "%s at 0x%x",
               instruction_name(checks->scratch, program->family, &program->code[code_index]),
               (uint32_t)program_address(program, code_index));
}

const char *place_text(Checks *checks, Place place) {
    const Run *run = checks->run;
    return say(checks->arena, "%s on %s", instruction_text(checks, place_op(run, place)->code_index),
               trace_name(checks->arena, run, &run->traces.items[place.trace]));
}

const char *ascend_pipe_name(Pipe pipe) {
    switch (pipe) {
    case PIPE_SCALAR: return "S";
    case PIPE_VECTOR: return "V";
    case PIPE_CUBE: return "M";
    case PIPE_FIXP: return "FIX";
    default: return pipe_name(pipe);
    }
}

const char *hard_event_name(Checks *checks, Pipe producer, Pipe consumer) {
    return format_string(checks->scratch, "HardEvent::%s_%s", ascend_pipe_name(producer),
                         ascend_pipe_name(consumer));
}
