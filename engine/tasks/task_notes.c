#include "base/i18n.h"
#include "base/text.h"
#include "tasks/model.h"

#include <inttypes.h>
#include <string.h>

static const char *on_unknown_times(Arena *arena, const TaskModel *model) {
    uint32_t task = 0;
    if (!model->source_counts[TIME_UNKNOWN])
        return NULL;
    while (model->tasks[task].source != TIME_UNKNOWN)
        task++;
    const Leaf *leaf = &model->cache.leaves.items[model->tasks[task].leaf];
    const char *count = grouped(arena, model->source_counts[TIME_UNKNOWN]);
    if (model->graph->origin == GRAPH_PYPTO3)
        return say(arena,
                   "Tasks with no time: %s, such as those of %s. Add l2_swimlane_records.json, or the "
                   "kernels folder with its .o files.",
                   count, leaf->name);
    if (!leaf->hash)
        return say(arena,
                   "Tasks with no time: %s, such as those of %s. Add the run's program.json or "
                   "tilefwk_L1_prof_data.json.",
                   count, leaf->name);
    return say(arena,
               "Tasks with no time: %s, such as those of the leaf with hash %s. Add the run's program.json, "
               "the pass dump whose name ends in that hash, or tilefwk_L1_prof_data.json.",
               count, format_string(arena, "%" PRIu64, leaf->hash));
}

static const char *on_missing_companion(Arena *arena, const TaskModel *model) {
    const TaskFiles *files = model->files;
    const TaskGraph *graph = model->graph;
    if (graph->origin == GRAPH_FROM_PROFILE && !dag_link_count(&graph->successors))
        return files->measured && files->measured->cores[CORE_CUBE]
                   ? say(arena, "The records hold no edges or names. Add deps.json and name_map.json.")
                   : say(arena, "The profile holds no edges. Add the run's dyn_topo.txt, topo.json or "
                                "program.json to see what each task waited for.");
    if (graph->origin == GRAPH_PYPTO3 && !files->leaves.facts.count)
        return say(
            arena,
            "The kernels have no names. Add name_map.json, which also pairs them with their .o files.");
    if (graph->origin == GRAPH_STATIC && (files->program->graphs.count > 1 || strstr(graph->name, "_PATH")))
        return say(arena, "This root function may be one loop body of a dynamic kernel. Add dyn_topo.txt to "
                          "see the whole run.");
    if (model->source_counts[TIME_UNKNOWN])
        return NULL;
    LIST_EACH (leaf, model->cache.leaves) {
        if (leaf->function || leaf->object || task_core_is_hub(leaf->core) || leaf->core == TASK_CORE_UNKNOWN)
            continue;
        return graph->origin == GRAPH_PYPTO3
                   ? say(arena, "Add the kernels' .o files, such as %s.o, to look inside their tasks.",
                         leaf->name)
                   : say(arena, "Add the run's program.json to look inside leaves such as %s.", leaf->name);
    }
    return NULL;
}

static const char *on_leaves_alone(Arena *arena, const TaskModel *model) {
    if (model->files->graph)
        return NULL;
    if (model->focus == NONE)
        return model->cache.leaves.count && model->cache.leaves.items[0].hash
                   ? say(arena, "This file only gives the times of leaves. Add the run's dyn_topo.txt.")
                   : say(arena, "This file only names kernels. Add deps.json and l2_swimlane_records.json.");
    if (!model->leaf_schedule)
        return say(arena, "This function is not a leaf, so it has an op graph but no time. Add program.json, "
                          "or the LEAF dumps of the last pass.");
    return say(arena, "These functions come with no task graph. Add dyn_topo.txt, or the program.json or "
                      "ROOT dump that calls them.");
}

static const char *on_unknown_ops(Arena *arena, const TaskModel *model) {
    uint64_t count = 0;
    const char *example = NULL;
    for (uint32_t i = 0; i < model->cache.leaves.count; i++) {
        const LeafTiming *timing = model->cache.leaves.items[i].timing;
        if (!timing || (model->focus != NONE && model->focus != i))
            continue;
        count += timing->unknown_ops;
        for (size_t op = 0; timing->unknown_ops && !example; op++)
            example = timing->steps[op].is_unknown ? timing->function->ops.items[op].opcode : NULL;
    }
    return count ? say(arena,
                       "Operations that the tile-op model cannot cost: %s, such as %s. Each is given one "
                       "cycle.",
                       grouped(arena, count), example)
                 : NULL;
}

void task_notes(Arena *arena, const TaskModel *model, Strings *notes) {
    strings_add(arena, notes, on_unknown_ops(arena, model));
    if (!model->graph) {
        strings_add(arena, notes, on_leaves_alone(arena, model));
        return;
    }
    strings_add(arena, notes, on_unknown_times(arena, model));
    strings_add(arena, notes, on_missing_companion(arena, model));
    // With no modelled time to carry them, the assumptions go here.
    if (!model->modelled && !model->simulated)
        strings_add_all(arena, notes, model->settings.assumptions);
    if (model->unmatched_runs)
        strings_add(
            arena, notes,
            say(arena,
                "Records of tasks that are not in the graph are left out: %s. The profile may be of another "
                "run.",
                grouped(arena, model->unmatched_runs)));

    LIST_EACH (leaf, model->cache.leaves) {
        if (leaf->was_executed && leaf->executed_cycles < 0) {
            strings_add(
                arena, notes,
                say(arena,
                    "Some object files did not run to their end, such as %s, so their tasks take the next "
                    "best time.",
                    base_name(leaf->object->path)));
            break;
        }
    }
}
