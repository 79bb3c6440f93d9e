// A kernel's graphs: "dependencies", "dependencies:BLOCK" and "control-flow:FUNCTION".
#include "analysis/kernel/kernel.h"
#include "base/i18n.h"
#include "explain/control_flow.h"
#include "explain/dependency_graph.h"

#include <string.h>

enum { BLOCKS_OFFERED = 8 };

#define DEPENDENCIES "dependencies"
#define CONTROL_FLOW "control-flow"

static const char *block_title(Arena *arena, const Run *run, Block block) {
    uint32_t number = run->traces.items[block.first].block;
    if (run->blocks == 1)
        return say(arena, "Dependencies");
    if (block.copies == run->blocks)
        return say(arena, "Dependencies in each of the %u blocks", run->blocks);
    if (block.copies == 2)
        return say(arena, "Dependencies in block %u and one like it", number);
    if (block.copies > 1)
        return say(arena, "Dependencies in block %u and %u like it", number, block.copies - 1);
    return say(arena, "Dependencies in block %u", number);
}

static const char *flow_title(Arena *arena, const Function *function) {
    return say(arena, "Control flow of %s", function_text(arena, function));
}

static bool was_entered(const KernelModel *model, const Function *function) {
    uint32_t code_index = program_index(model->program, function->address);
    return model->run && code_index != NONE && model->run->executions[code_index];
}

static void offer_functions(const KernelModel *model, bool entered, Json report) {
    LIST_EACH (function, model->file->functions)
        if (was_entered(model, function) == entered)
            report_offer_graph(report,
                               format_string(report.arena, CONTROL_FLOW ":0x%x", (uint32_t)function->address),
                               flow_title(report.arena, function));
}

static void offer_graphs(const Analysis *analysis, Json report) {
    const KernelModel *model = analysis->kernel;
    if (!model)
        return;
    Blocks blocks = model->run ? blocks_by_interest(report.arena, model->run, model->timing) : (Blocks){0};
    for (size_t i = 0; i < MIN(blocks.count, BLOCKS_OFFERED); i++) {
        uint32_t number = model->run->traces.items[blocks.items[i].first].block;
        report_offer_graph(report, i ? format_string(report.arena, DEPENDENCIES ":%u", number) : DEPENDENCIES,
                           block_title(report.arena, model->run, blocks.items[i]));
    }
    offer_functions(model, true, report);
    offer_functions(model, false, report);
}

// `choice` is a block's number, or NULL.
static const Graph *draw_dependencies(Arena *arena, const Analysis *analysis, const char *choice,
                                      Strings open) {
    const KernelModel *model = analysis->kernel;
    const Run *run = model->run;
    uint64_t number = 0;
    if (!run || run->traces.count == 0 || (choice && !parse_integer(choice, &number)))
        return NULL;
    Blocks blocks = blocks_by_interest(arena, run, model->timing);
    Block block = choice ? (Block){0} : blocks.items[0];
    for (uint32_t trace = 0; !block.count && trace < run->traces.count; trace++)
        if (run->traces.items[trace].block == number)
            block = block_of_trace(run, trace);
    if (!block.count)
        return NULL;
    LIST_EACH (distinct, blocks)
        if (distinct->first == block.first)
            block = *distinct;
    GraphSubject subject = {
        run,
        model->timing,
        analysis->findings,
        block,
        format_string(arena, "%s · %s", block_title(arena, run, block), analysis->subject.title),
        open};
    return dependency_graph(arena, &subject);
}

// `choice` is a function's name or address.
static const Graph *draw_control_flow(Arena *arena, const KernelModel *model, const char *choice,
                                      Strings open) {
    uint64_t address;
    const Function *function = parse_integer(choice, &address) ? elf_function_at(model->file, address) : NULL;
    LIST_EACH (candidate, model->file->functions)
        if (!function &&
            (strcmp(candidate->name, choice) == 0 || strcmp(function_text(arena, candidate), choice) == 0))
            function = candidate;
    if (!function)
        return NULL;
    FlowSubject subject = {
        model->program, function, model->run, model->timing, flow_title(arena, function), open};
    return control_flow_graph(arena, &subject);
}

static const Graph *draw_graph(Arena *arena, Analysis *analysis, const char *name, Strings open) {
    const KernelModel *model = analysis->kernel;
    if (model && strcmp(name, DEPENDENCIES) == 0)
        return draw_dependencies(arena, analysis, NULL, open);
    if (model && starts_with_word(name, DEPENDENCIES ":"))
        return draw_dependencies(arena, analysis, strchr(name, ':') + 1, open);
    if (model && starts_with_word(name, CONTROL_FLOW ":"))
        return draw_control_flow(arena, model, strchr(name, ':') + 1, open);
    return NULL;
}

const Stage kernel_graphs_stage = {.report = offer_graphs, .graph = draw_graph};
