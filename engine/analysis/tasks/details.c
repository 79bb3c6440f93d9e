#include "analysis/tasks/tasks.h"
#include "base/i18n.h"
#include "base/text.h"

#include <inttypes.h>

enum { MAX_LISTED = 8 };

const char *leaf_opens_operations(Arena *arena, const Leaf *leaf) {
    return leaf->function ? format_string(arena, "{\"leaf\":\"%s\"}", leaf_id_text(arena, leaf)) : NULL;
}

const char *leaf_opens(LeafOpener *opener, const Leaf *leaf) {
    Arena *arena = opener->arena;
    if (!leaf->object)
        return leaf_opens_operations(arena, leaf);
    if (!opener->subjects.count)
        opener->subjects = subjects_list(arena, opener->analysis->inputs);
    LIST_EACH (subject, opener->subjects) {
        if (subject->input->parsed == leaf->object->file) {
            Json opens = json_new_object(arena);
            json_add_string(opens, "subject", subject->id);
            return json_print(arena, opens.node, false);
        }
    }
    return leaf_opens_operations(arena, leaf);
}

static const char *cycles_text(Arena *arena, double cycles) {
    return say(arena, "%s cycles", grouped(arena, (uint64_t)MAX(cycles, 0)));
}

static void describe_step(Arena *arena, const LeafTiming *timing, uint32_t index, EventDetails *details) {
    const TileFunction *function = timing->function;
    if (index >= function->ops.count) {
        details_add(arena, details, say(arena, "Tile"),
                    tile_text(arena, &function->tiles.items[index - function->ops.count]));
        return;
    }
    const TileOp *op = &function->ops.items[index];
    const LeafStep *step = &timing->steps[index];
    details_add(arena, details, say(arena, "Operation"), format_string(arena, "%" PRIu64, op->id));
    for (size_t i = 0; i < MIN(op->operands.count, MAX_LISTED); i++)
        details_add(arena, details, i < op->input_count ? say(arena, "Reads") : say(arena, "Writes"),
                    tile_text(arena, &function->tiles.items[op->operands.items[i]]));
    details_add(arena, details, say(arena, "Formula"),
                step->is_unknown       ? say(arena, "none; its time is unknown")
                : step->cost.is_fitted ? say(arena, "fitted")
                                       : say(arena, "generic"));
    if (op->label)
        details_add(arena, details, say(arena, "Label"), op->label);
    if (op->place)
        details_add(arena, details, say(arena, "Source"), op->place);
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (step->cost.quirks >> quirk & 1)
            details_add(arena, details, say(arena, "Quirk"), quirk_text(arena, quirk));
}

static const char *successors_text(Arena *arena, const TaskGraph *graph, uint32_t task) {
    Text text = text_new(arena);
    uint32_t listed = 0, count = dag_out_degree(&graph->successors, task);
    DAG_EACH (successor, &graph->successors, task)
        if (listed++ < MAX_LISTED)
            text_printf(&text, "%s%s", listed > 1 ? ", " : "",
                        task_id_text(arena, &graph->tasks.items[*successor]));
    return count > MAX_LISTED ? say(arena, "%s and %u more", text_string(&text), count - MAX_LISTED)
           : count            ? text_string(&text)
                              : say(arena, "none");
}

static void describe_leaf(Arena *arena, const Leaf *leaf, EventDetails *details) {
    details_add(arena, details, say(arena, "Leaf"), leaf->name);
    if (leaf->hash)
        details_add(arena, details, say(arena, "Leaf hash"), leaf_id_text(arena, leaf));
    if (leaf->mean_cycles >= 0)
        details_add(arena, details, say(arena, "Measured mean of its leaf"),
                    cycles_text(arena, leaf->mean_cycles));
    if (leaf->executed_cycles >= 0)
        details_add(arena, details, say(arena, "Our execution of its .o"),
                    cycles_text(arena, leaf->executed_cycles));
    if (leaf->timing)
        details_add(arena, details, say(arena, "Tile-op model"),
                    cycles_text(arena, (double)leaf->timing->cycles));
    if (leaf->object)
        details_add(arena, details, say(arena, "Object file"), base_name(leaf->object->path));
}

void describe_task_event(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t index,
                         EventDetails *details) {
    const TaskModel *model = analysis->tasks;
    const Event *event = &schedule->events.items[index];
    if (schedule == model->leaf_schedule) {
        describe_step(arena, model->cache.leaves.items[model->focus].timing, event->subject, details);
        return;
    }
    const TaskTimeline *timeline = NULL, *timelines[] = {model->measured, model->modelled, model->simulated};
    for (size_t i = 0; i < COUNT_OF(timelines); i++)
        timeline = timelines[i] && timelines[i]->schedule == schedule ? timelines[i] : timeline;
    if (!timeline || event->owner == NONE)
        return;
    const TimedTask *task = &model->tasks[event->owner];
    const Leaf *leaf =
        &model->cache.leaves
             .items[event->subject == NONE ? task->leaf : timeline->runs.items[event->subject].leaf];
    TimeSource source = timeline == model->measured    ? TIME_MEASURED
                        : timeline == model->simulated ? TIME_SIMULATED
                                                       : task->source;
    details_add(arena, details, say(arena, "Task"),
                task_id_text(arena, &model->graph->tasks.items[event->owner]));
    details_add(arena, details, say(arena, "Source of its time"), time_source_text(arena, source));
    if (event->subject != NONE && dag_link_count(&model->graph->successors))
        details_add(arena, details, say(arena, "Waited once ready"),
                    cycles_text(arena, event->start - timeline->waits[event->subject].ready));
    describe_leaf(arena, leaf, details);
    details_add(arena, details, say(arena, "Successors"), successors_text(arena, model->graph, event->owner));
    details->opens = leaf_opens(&(LeafOpener){arena, analysis}, leaf);
}
