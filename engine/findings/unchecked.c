// Lists what the other rules could not see.
#include "findings/tensors.h"

typedef struct {
    Map seen;
    uint32_t first, count;
} Instructions;

typedef struct {
    Instructions unknown, from_data;
} Blind;

static void add(Checks *checks, Instructions *code_indexes, uint32_t code_index) {
    if (map_get(&code_indexes->seen, code_index) != NONE)
        return;
    map_put(checks->scratch, &code_indexes->seen, code_index, 1);
    if (code_indexes->count++ == 0)
        code_indexes->first = code_index;
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    Blind *blind = state;
    if (!footprint->is_complete)
        add(checks, &blind->unknown, step->op->code_index);
    if (footprint->count > 0 && (step->op->address_marks | step->op->shape_marks) & MARK_DATA)
        add(checks, &blind->from_data, step->op->code_index);
}

static void note_gaps(Checks *checks) {
    const KernelModel *model = checks->model;
    Arena *arena = checks->arena;
    if (model->outcome != OUTCOME_ENDS) {
        note_incomplete(checks, say(arena, "The kernel does not reach its end, so what follows the stop was "
                                           "not checked, and there is no advice."));
        if (model->outcome == OUTCOME_LIMIT && !checks->run->endless.core &&
            checks->run->passed_instruction_limit)
            note_unchecked(
                checks,
                say(arena, "--instruction-limit, or the setup's \"instruction_limit\", lets it run longer."));
    } else if (model->timing && model->timing->unknown_ops) {
        note_incomplete(checks, say(arena,
                                    "Some operations could not be followed, so neither their length nor "
                                    "their bytes are known (in all: %s).",
                                    grouped(arena, model->timing->unknown_ops)));
    } else if (!kernel_did_work(model)) {
        note_incomplete(
            checks,
            model->launch->assumptions.count
                ? say(arena,
                      "With the arguments that were assumed, the kernel writes no output, so its real work "
                      "was not checked. Give it a launch.")
                : say(arena, "With this launch the kernel finds no work to do and writes no output, so its "
                             "real work "
                             "was not checked."));
    }
}

static void add_name(Text *names, const char *name) {
    enum { LONGEST = 120 };
    if (names->count < LONGEST)
        text_printf(names, "%s%s", names->count ? ", " : "", name);
    else if (!ends_with_word(text_string(names), "..."))
        text_add(names, ", ...");
}

// Tiling data and tables come with their bytes, and are no tensors.
static void note_buffers(Checks *checks) {
    const Run *run = checks->run;
    const Launch *launch = checks->model->launch;
    Text unsized = text_new(checks->arena), roleless = text_new(checks->arena);
    bool is_guessed = is_guesswork(checks, launch_marks(checks));
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Tensor *buffer = &run->buffers.items[i];
        const BufferUse *use = &checks->global->uses.buffers[i];
        uint64_t size;
        bool is_given = !use->writes.is_used && launch->areas.items[ARGUMENT_BLOCK + 1 + i].bytes.count > 0;
        if (is_given || !(use->reads.is_used || use->writes.is_used || buffer->role == ROLE_OUTPUT))
            continue;
        if (is_guessed || !tensor_size(buffer, &size))
            add_name(&unsized, buffer->name);
        else if (use->writes.is_used && (!buffer->role || run->is_call))
            add_name(&roleless, buffer->name);
    }
    if (unsized.count)
        note_unchecked(checks, say(checks->arena,
                                   "Bounds and coverage need each buffer's dtype and shape, in a launch that "
                                   "is given. Not checked: %s.",
                                   text_string(&unsized)));
    if (roleless.count)
        note_unchecked(
            checks,
            say(checks->arena,
                "Only the outputs of a whole launch must be written in full. Not checked for gaps: %s.",
                text_string(&roleless)));
}

static void finish(Checks *checks, void *state) {
    const Blind *blind = state;
    const Run *run = checks->run;
    Arena *arena = checks->arena;
    note_gaps(checks);
    if (checks->model->launch->assumptions.count > 0)
        note_unchecked(
            checks,
            say(arena,
                "Part of the launch was assumed. The real one may take other paths and use other sizes."));
    if (run->data_branches.count > 0)
        note_unchecked(
            checks,
            say(arena, "Branches on tensor contents were followed one way only, such as %s (in all: %zu).",
                instruction_text(checks, run->data_branches.items[0].code_index), run->data_branches.count));
    if (blind->unknown.count > 0)
        note_unchecked(
            checks,
            say(arena, "The bytes that some instructions touch are not all known, such as %s (in all: %u).",
                instruction_text(checks, blind->unknown.first), blind->unknown.count));
    if (blind->from_data.count > 0)
        note_unchecked(
            checks,
            say(arena,
                "Some instructions take an address or a size from tensor contents, such as %s (in all: %u).",
                instruction_text(checks, blind->from_data.first), blind->from_data.count));
    note_buffers(checks);
}

const Rule UNCHECKED_RULE = {sizeof(Blind), .step = on_step, .only_accesses = true, .finish = finish};
