// Source lines in a kernel's report, and in the details of its events.
#include "analysis/kernel/source_lines.h"

#include "base/i18n.h"

enum { REPORTED_LINES = 10 };

static void describe_assembled(Arena *arena, const Analysis *analysis, uint32_t address,
                               EventDetails *details) {
    const SourceLine **line_by_index = analysis->kernel->line_by_index;
    uint32_t code_index = program_index(analysis->kernel->program, address);
    if (code_index != NONE && line_by_index[code_index])
        details_add(arena, details, say(arena, "Source line"),
                    format_string(arena, "%s:%u", analysis->subject.input->container->name,
                                  line_by_index[code_index]->line));
}

static void report(const Analysis *analysis, Json json) {
    const SourceLines *lines = analysis->source_lines;
    if (!lines || lines->model->assembly)
        return;
    Json part = json_add_object(json, "source_lines");
    json_add_bool(part, "available", lines->info);
    json_add_string(part, "advice", lines->advice);
    if (!lines->info || !lines->model->timing)
        return;
    json_add_rounded(part, "cycles", lines->costs.cycles, 0);
    json_add_rounded(part, "unplaced_cycles", lines->costs.unplaced_cycles, 0);
    hottest_lines_to_json(lines, analysis->inputs, REPORTED_LINES, json_add_array(part, "hottest"));
}

static const char *place(Arena *arena, const DebugInfo *info, const SourceFrame *frame) {
    const char *name = base_name(dwarf_files(info)->items[frame->file].path);
    return frame->function ? format_string(arena, "%s:%u (%s)", name, frame->line, frame->function)
                           : format_string(arena, "%s:%u", name, frame->line);
}

// The addresses in a vendor's log need not be this file's, so measured events get no line.
static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details) {
    const SourceLines *lines = analysis->source_lines;
    uint32_t address = schedule->events.items[event].address;
    if (!lines || address == NONE || schedule->basis == BASIS_MEASURED)
        return;
    if (lines->model->assembly)
        describe_assembled(arena, analysis, address, details);
    if (!lines->info)
        return;
    SourceFrames frames = {0};
    dwarf_frames(arena, lines->info, address, &frames);
    const SourceFrame *charged = dwarf_charged_frame(lines->info, frames);
    if (!charged)
        return;
    details_add(arena, details, say(arena, "Source line"), place(arena, lines->info, charged));
    if (charged > frames.items && charged[-1].function)
        details_add(arena, details, say(arena, "Inlined call"), charged[-1].function);
}

const Stage source_lines_stage = {
    .analyse = analysis_add_source_lines, .report = report, .describe = describe};
