// Adds findings to the analysis of a kernel, and a second schedule for the what-ifs that the setup names.
#include "analysis/kernel/source_lines.h"
#include "analysis/kernel/tensors.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "report/checks_json.h"

#include <string.h>

static const char HANG_GRAPH[] = "deadlock";

typedef struct KernelChecks {
    const Checked *checked;
    LIST(const WhatIf *) applied;
    Edits edits;           // of all those
    const Timing *what_if; // NULL if none is applied
} KernelChecks;

static void choose_what_if(Analysis *analysis, KernelChecks *state, const cJSON *id) {
    Arena *arena = analysis->arena;
    if (!cJSON_IsString(id))
        fail(arena, "setup: \"what_if\" must be the id of a what-if, or a list of them");
    if (!what_if_is_possible(id->valuestring))
        fail(arena, "there is no what-if named \"%s\"; `pipescope what-if FILE` lists them", id->valuestring);
    const WhatIf *what_if = what_if_named(state->checked, id->valuestring);
    if (!what_if) {
        // No failure: it may have applied until the launch was edited.
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The what-if \"%s\" does not apply to this launch.", id->valuestring));
        return;
    }
    LIST_EACH (applied, state->applied)
        if (*applied == what_if)
            return;
    LIST_ADD(arena, state->applied, what_if);
}

static void apply_what_ifs(Analysis *analysis, const KernelModel *model, KernelChecks *state) {
    Arena *arena = analysis->arena;
    const cJSON *chosen = json_get(analysis->setup, "what_if");
    if (chosen && !cJSON_IsArray(chosen))
        choose_what_if(analysis, state, chosen);
    else
        JSON_EACH (id, chosen)
            choose_what_if(analysis, state, id);
    if (state->applied.count == 0)
        return;
    LIST_EACH (what_if, state->applied)
        LIST_EACH (edit, (*what_if)->edits)
            LIST_ADD(arena, state->edits, *edit);
    state->what_if = time_with_edits(arena, model, state->edits, true);
    Schedule *schedule = state->what_if->schedule;
    schedule->id = "what-if";
    schedule->title = state->applied.count == 1 ? state->applied.items[0]->title
                                                : say(arena, "With %zu what-ifs", state->applied.count);
    LIST_ADD(arena, analysis->schedules, schedule);
}

SourcePlace analysis_quote_source(Arena *arena, const Analysis *analysis, SourcePlace source) {
    const Input *input = !source.file                 ? NULL
                         : analysis->kernel->assembly ? analysis->subject.input->container
                                                      : source_input_for(analysis->inputs, source.file);
    if (input && analysis->kernel->assembly)
        source.file = input->name;
    if (input)
        source.text = quote_line(arena, input->text, source.line);
    return source;
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const KernelModel *model = analysis->kernel;
    if (analysis->subject.source == &measured_source)
        LIST_ADD(arena, analysis->incomplete,
                 say(arena, "A profile holds times alone, so nothing was checked. Add its kernel."));
    if (!model)
        return;
    const char *depth = json_string_or(arena, "setup", analysis->setup, "checks", "default");
    if (same_word(depth, "off")) {
        LIST_ADD(arena, analysis->incomplete, say(arena, "The setup turns the checks off."));
        return;
    }
    if (!MATCHES_ANY(same_word, depth, "default", "thorough", "faults"))
        fail(arena, "setup: \"checks\" must be \"default\", \"thorough\", \"faults\" or \"off\", not \"%s\"",
             depth);
    KernelChecks *state = NEW(arena, KernelChecks);
    state->checked = check_kernel(arena, model,
                                  (CheckRequest){analysis->source_lines->info, analysis->floor,
                                                 same_word(depth, "thorough"), !same_word(depth, "faults")});
    LIST_EACH (finding, state->checked->findings) {
        LIST_ADD(arena, analysis->findings, *finding);
        LIST_LAST(analysis->findings).source = analysis_quote_source(arena, analysis, finding->source);
    }
    LIST_EACH (sentence, state->checked->incomplete)
        LIST_ADD(arena, analysis->incomplete, *sentence);
    apply_what_ifs(analysis, model, state);
    analysis->checks = state;
}

const GlobalCheck *analysis_global_check(const Analysis *analysis) {
    return analysis->checks ? analysis->checks->checked->global : NULL;
}

static void report_what_if(const KernelChecks *state, double without, double cycles, Json json) {
    Json ids = json_add_array(json, "ids");
    LIST_EACH (what_if, state->applied)
        json_add_string(ids, NULL, (*what_if)->id);
    json_add_string(json, "title", state->what_if->schedule->title);
    json_add_rounded(json, "cycles", cycles, 0);
    json_add_rounded(json, "gain_cycles", without - cycles, 0);
}

void retime_what_if(const Analysis *analysis, TimingOptions options, double without, Json json) {
    const KernelChecks *state = analysis->checks;
    if (!state || !state->what_if)
        return;
    options.edits = state->edits;
    double cycles = timing_run(json.arena, analysis->kernel->run, &options)->schedule->cycles;
    report_what_if(state, without, cycles, json_add_object(json, "what_if"));
}

static void report(const Analysis *analysis, Json json) {
    const KernelChecks *state = analysis->checks;
    if (!state)
        return;
    checks_to_json(state->checked, json_add_object(json, "checks"));
    if (state->what_if)
        report_what_if(state, analysis->kernel->timing->schedule->cycles, state->what_if->schedule->cycles,
                       json_add_object(json, "what_if"));
    if (state->checked->hang.waiters.count > 0)
        report_offer_graph(json, HANG_GRAPH, say(json.arena, "Who waits for whom"));
}

static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details) {
    const KernelChecks *state = analysis->checks;
    if (!state || !state->checked->necessity || schedule != analysis->kernel->timing->schedule)
        return;
    uint32_t code_index = program_index(analysis->kernel->program, schedule->events.items[event].address);
    if (code_index != NONE && state->checked->necessity[code_index])
        details_add(arena, details, say(arena, "Needed?"), state->checked->necessity[code_index]);
}

static const Graph *graph(Arena *arena, Analysis *analysis, const char *name, Strings open) {
    (void)open;
    const KernelChecks *state = analysis->checks;
    bool hangs = state && state->checked->hang.waiters.count > 0;
    return hangs && strcmp(name, HANG_GRAPH) == 0 ? hang_graph(arena, &state->checked->hang) : NULL;
}

const Stage findings_stage = {.analyse = analyse, .report = report, .describe = describe, .graph = graph};
