#include "base/i18n.h"
#include "explain/diagram.h"

static bool run_same_instructions(const Run *run, const Trace *a, const Trace *b) {
    if (a->kind != b->kind || a->ops.count != b->ops.count)
        return false;
    for (size_t i = 0; i < a->ops.count; i++)
        if (run->ops.items[a->ops.items[i]].code_index != run->ops.items[b->ops.items[i]].code_index)
            return false;
    return true;
}

static void read_core(Diagram *diagram, DiagramCore *core) {
    Arena *arena = diagram->arena;
    const Run *run = diagram->subject->run;
    core->outline = trace_outline(arena, run, &run->traces.items[core->trace]);
    core->words = NEW_ARRAY(arena, SiteText, core->outline.sites.count);
    for (size_t i = 0; i < core->outline.sites.count; i++)
        core->words[i] = site_text(arena, run, &core->outline.sites.items[i]);
    core->folding = fold_outline(arena, &core->outline, core->words);
}

static uint32_t add_core_frame(Diagram *diagram, uint32_t index) {
    Arena *arena = diagram->arena;
    const Trace *trace = &diagram->subject->run->traces.items[diagram->cores[index].trace];
    const char *label = say(arena, "Vector core %u", trace->sub_block);
    if (trace->kind == CORE_CUBE)
        label = say(arena, "Cube core");
    else if (index + 1 < BLOCK_CORES && diagram->cores[index + 1].twin)
        label = say(arena, "Each of the two vector cores");
    LIST_ADD(arena, diagram->graph->groups, (GraphGroup){format_string(arena, "core%u", index), label, NONE});
    return (uint32_t)diagram->graph->groups.count - 1;
}

static const char *note_for(const Diagram *diagram) {
    bool is_cut = diagram->edges_are_cut;
    for (uint32_t i = 0; i < diagram->subject->block.count; i++)
        is_cut |= diagram->cores[i].outline.is_cut;
    if (is_cut)
        return say(
            diagram->arena,
            "The run is long, and only its start was followed: later work may lack edges or be missing.");
    if (diagram->facts.count == 0)
        return say(diagram->arena, "This block gives no work to any pipe.");
    return NULL;
}

Graph *dependency_graph(Arena *arena, const GraphSubject *subject) {
    Diagram diagram = {arena, subject, NEW(arena, Graph)};
    const Trace *traces = &subject->run->traces.items[subject->block.first];
    for (uint32_t i = 0; i < subject->block.count; i++) {
        diagram.cores[i].trace = subject->block.first + i;
        if (i > 0 && run_same_instructions(subject->run, &traces[i - 1], &traces[i]))
            diagram.cores[i].twin = &diagram.cores[i - 1];
    }
    for (uint32_t i = 0; i < subject->block.count; i++) {
        DiagramCore *core = &diagram.cores[i];
        if (core->twin)
            continue;
        read_core(&diagram, core);
        core->group = subject->block.count > 1 ? add_core_frame(&diagram, i) : NONE;
        diagram_add_nodes(&diagram, core);
    }
    diagram_add_edges(&diagram);
    diagram_describe_nodes(&diagram);
    diagram_mark(&diagram);
    diagram.graph->title = subject->title;
    diagram.graph->note = note_for(&diagram);
    return diagram.graph;
}

static bool are_alike(const Run *run, Block a, Block b) {
    return blocks_work_alike(run, run->traces.items[a.first].block, run->traces.items[b.first].block);
}

static Blocks blocks_of_distinct_work(Arena *arena, const Run *run) {
    Blocks blocks = distinct_blocks(arena, run);
    Map by_work = {0};
    size_t kept = 0;
    LIST_EACH (block, blocks) {
        uint64_t work = 0;
        for (uint32_t i = 0; i < block->count; i++)
            work = hash_mix(work, run->traces.items[block->first + i].workload);
        uint32_t index = map_number(arena, &by_work, work);
        if (index == kept)
            blocks.items[kept++] = *block;
        else
            blocks.items[index].copies += block->copies;
    }
    blocks.count = kept;
    return blocks;
}

Blocks blocks_by_interest(Arena *arena, const Run *run, const Timing *timing) {
    Blocks blocks = blocks_of_distinct_work(arena, run);
    if (blocks.count == 0)
        return blocks;
    Block telling = block_of_trace(run, timing_deciding_trace(run, timing));
    LIST_EACH (block, blocks) {
        if (!are_alike(run, *block, telling))
            continue;
        Block first = blocks.items[0];
        blocks.items[0] = *block;
        *block = first;
        break;
    }
    return blocks;
}
