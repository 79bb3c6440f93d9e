#include "measured/launch_profile.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "measured/board.h"
#include "measured/counters.h"
#include "measured/profiled_call.h"

// The blocks over which the cycles of one kind of core are summed; 0 if they were not collected.
static uint32_t blocks_on(const LaunchRow *launch, CoreKind kind) {
    const char *core = launch->core ? launch->core : "";
    CoreKind partner = same_name(core, "MIX_AIV") ? CORE_CUBE : CORE_VECTOR;
    bool is_mixed = launch->partner_blocks || starts_with_word(core, "MIX");
    return is_mixed && kind == partner ? launch->partner_blocks : launch->blocks;
}

static const char *name_of(Arena *arena, const CoreTimes *core) {
    if (core->is_of_any_kind)
        return core->extent == EXTENT_MEAN ? say(arena, "the mean block") : say(arena, "all blocks together");
    if (core->kind == CORE_CUBE)
        return core->extent == EXTENT_MEAN ? say(arena, "the mean cube block")
                                           : say(arena, "all cube blocks together");
    return core->extent == EXTENT_MEAN ? say(arena, "the mean vector block")
                                       : say(arena, "all vector blocks together");
}

static void add_core(Arena *arena, Profile *profile, const Table *table, const LaunchRow *launch,
                     CoreKind kind, CoreExtent extent) {
    CounterColumns columns = counter_columns(table, kind);
    double cycles = table_cell(table, launch->row, columns.cycles).number;
    if (cycles <= 0)
        return;
    CoreTimes core =
        core_times_new(NULL, columns.is_of_any_kind && word_in(launch->core, "VECTOR") ? CORE_VECTOR : kind);
    core.extent = extent;
    core.is_of_any_kind = columns.is_of_any_kind;
    core.name = name_of(arena, &core);
    counters_read(table, launch->row, &columns,
                  extent == EXTENT_MEAN ? cycles / blocks_on(launch, kind) : cycles, &core.measured);
    LIST_ADD(arena, profile->cores, core);
    double microseconds = table_cell(table, launch->row, columns.microseconds).number;
    if (microseconds <= launch->microseconds) // the profiler sometimes writes nonsense here
        profile->microseconds = MAX(profile->microseconds, microseconds);
}

static CoreExtent extent_of(const Table *table, const LaunchRow *launch) {
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (table_cell(table, launch->row, counter_columns(table, kind).cycles).number > 0 &&
            !blocks_on(launch, kind))
            return EXTENT_SUM;
    return EXTENT_MEAN;
}

static void show_group(Arena *arena, Profile *profile, const Table *table, const LaunchGroup *group) {
    const LaunchRow *launch = &group->median;
    profile->shown_group = group;
    profile->launch =
        (LaunchFacts){launch->name, .blocks = launch->blocks, .task_microseconds = launch->microseconds};
    CoreExtent extent = extent_of(table, launch);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        add_core(arena, profile, table, launch, kind, extent);
    const char *note =
        !profile->cores.count ? say(arena, "%s has no cycles of a core for this operator.", table->title)
        : extent == EXTENT_SUM
            ? say(arena,
                  "%s has no block count for this launch, so the cycles shown are the sum over its blocks.",
                  table->title)
            : say(arena, "%s sums its cycles over the blocks, so the cycles shown are the mean of one block.",
                  table->title);
    LIST_ADD(arena, profile->notes, note);
    if (group->launches > 1)
        LIST_ADD(arena, profile->notes,
                 group->inputs
                     ? say(arena,
                           "Of the %u launches with these shapes and types, the one of median time is shown.",
                           group->launches)
                     : say(arena,
                           "Of the %u launches, the one of median time is shown. %s has no shapes, so they "
                           "may have done different work.",
                           group->launches, table->title));
}

// NULL unless exactly one group has this many blocks.
static const LaunchGroup *group_with_blocks(LaunchGroups groups, uint32_t blocks) {
    const LaunchGroup *found = NULL;
    LIST_EACH (group, groups) {
        if (group->median.blocks != blocks)
            continue;
        if (found)
            return NULL;
        found = group;
    }
    return found;
}

// Also gives each group its `shapes`. Of those with the call's tensors: the one that is asked for, else the
// first with the model's blocks, else the first.
static const LaunchGroup *group_of_call(Arena *arena, const Table *table, LaunchGroups groups,
                                        const ProfileChoice *choice) {
    const LaunchGroup *best = NULL;
    int best_fit = 0;
    LIST_EACH (group, groups) {
        Arena *scratch = arena_new(arena);
        const HostCall *call = profiled_call(scratch, table, group->median.row, choice->call->definition);
        bool is_asked_for = group - groups.items + 1 == (int64_t)choice->launch_group;
        bool may_be = call ? profiled_call_matches(call, choice->call) : is_asked_for && !group->inputs;
        int fit = !may_be ? 0 : is_asked_for ? 3 : group->median.blocks == choice->blocks ? 2 : 1;
        group->shapes = call ? profiled_call_shapes(arena, call) : NULL;
        best = fit > best_fit ? group : best;
        best_fit = MAX(fit, best_fit);
        arena_free(scratch);
    }
    return best;
}

// Beside a model, a group that may be of other work than the model's would mislead, so then it is NULL.
static const LaunchGroup *choose_group(Arena *arena, const Table *table, LaunchGroups groups,
                                       const ProfileChoice *choice) {
    if (choice->launch_group > groups.count)
        fail(arena, "\"launch_group\" must be at most %zu for this operator of %s", groups.count,
             table->path);
    if (choice->call)
        return group_of_call(arena, table, groups, choice);
    if (choice->launch_group)
        return &LIST_AT(groups, choice->launch_group - 1);
    return choice->kernel && groups.count > 1 ? group_with_blocks(groups, choice->blocks) : groups.items;
}

static void show_operator(Arena *arena, Profile *profile, const Table *table, LaunchRows launches,
                          const ProfileChoice *choice) {
    profile->launch_groups = launch_groups(arena, table, launches);
    const LaunchGroup *group = choose_group(arena, table, profile->launch_groups, choice);
    if (group) {
        show_group(arena, profile, table, group);
        return;
    }
    profile->launch.kernel = LIST_AT(launches, 0).name;
    LIST_ADD(
        arena, profile->notes,
        choice->call
            ? say(arena,
                  "%s has no launch that is known to have these shapes and types. Choose a group of launches "
                  "to model it.",
                  table->title)
            : say(arena,
                  "%s has this kernel with different shapes, types or blocks. Choose a group of launches to "
                  "lay it beside the model.",
                  table->title));
}

static bool is_chosen(const LaunchRow *launch, const ProfileChoice *choice) {
    if (choice->call && names_kernel(choice->kernel, launch->name))
        return true;
    if (choice->kernel)
        return names_kernel(launch->name, choice->kernel) ||
               (launch->type && names_kernel(launch->type, choice->kernel));
    return !choice->operator_name ||
           text_equals(launch_key(launch, choice->operator_key), choice->operator_name);
}

static void add_rankings(Arena *arena, Profile *profile, const Table *table, LaunchRows launches) {
    LIST_ADD(arena, profile->tables, launches_ranking_table(arena, table, launches, OPERATOR_NAME));
    if (launches_have_own_types(launches))
        LIST_ADD(arena, profile->tables, launches_ranking_table(arena, table, launches, OPERATOR_TYPE));
}

void launch_profile_read(Arena *arena, Profile *profile, const Table *table, const ProfileChoice *choice) {
    LaunchRows all = launches_read(arena, table), chosen = {0};
    LIST_EACH (launch, all)
        if (is_chosen(launch, choice))
            LIST_ADD(arena, chosen, *launch);
    profile->launches = (uint32_t)chosen.count;
    profile->launches_microseconds = launches_microseconds(chosen);
    if (all.count < table_rows(table))
        LIST_ADD(arena, profile->notes,
                 say(arena, "Rows of %s with no name or no duration count for no operator: %s.", table->title,
                     grouped(arena, table_rows(table) - all.count)));
    ProfiledOperators operators = launches_rank(arena, chosen, OPERATOR_NAME);
    if (operators.count > 1 && !choice->kernel && !choice->operator_name) {
        profile->operators = operators;
        add_rankings(arena, profile, table, chosen);
    } else if (chosen.count) {
        show_operator(arena, profile, table, chosen, choice);
    }
}
