// Which shapes a hunt tries.
#include "analysis/hunt/hunt.h"
#include "analysis/kernel/kernel.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "check/touches.h"
#include "chip/units.h"

#include <string.h>

enum { MAX_TRIALS = 1000, MAX_TRIAL_BYTES = 64 << 20, MAX_COMBINATIONS = 64 };

static size_t tensor_count(const OperatorRun *run) {
    return run->call.inputs.count + run->call.outputs.count;
}

static const HostTensor *tensor_at(const OperatorRun *run, size_t index) {
    size_t inputs = run->call.inputs.count;
    return index < inputs ? &run->call.inputs.items[index] : &run->call.outputs.items[index - inputs];
}

static const OperatorPort *port_at(const OperatorRun *run, size_t index) {
    const OperatorPorts *ports =
        index < run->call.inputs.count ? &run->definition->inputs : &run->definition->outputs;
    return &ports->items[tensor_at(run, index)->port];
}

// Other outputs are inferred anew for each trial.
static bool is_stated(const OperatorRun *run, size_t index) {
    return index < run->call.inputs.count || tensor_at(run, index)->tensor.shape_source == SHAPE_GIVEN;
}

static bool may_move(const OperatorRun *run, size_t index) {
    return is_stated(run, index) && !tensor_at(run, index)->values;
}

static DataType type_at(const OperatorRun *run, size_t index, uint32_t combination) {
    const OperatorPort *port = port_at(run, index);
    return combination == NONE || !port->types.count
               ? tensor_at(run, index)->tensor.type
               : port->types.items[MIN(combination, port->types.count - 1)];
}

// --- What moves together

// Otherwise any two sizes that are equal may have to be, as those of a product of matrices do.
static bool has_free_dimensions(const Analysis *analysis) {
    const OperatorRun *run = analysis->operator_run;
    const Shape *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < tensor_count(run); i++) {
        const Shape *shape = &tensor_at(run, i)->tensor.shape;
        if (!may_move(run, i))
            continue;
        first = count++ ? first : shape;
        if (shape->rank != first->rank || memcmp(shape->sizes, first->sizes, sizeof shape->sizes) != 0)
            return false;
    }
    const KernelModel *model = analysis->kernel;
    return count == 1 || !model || model->kernel->entries[CORE_CUBE] == NONE;
}

static uint32_t group_of_size(const Hunt *hunt, int64_t size) {
    for (uint32_t group = 0; group < hunt->group_count; group++)
        if (hunt->usual[group] == size)
            return group;
    return NONE;
}

static void find_groups(Hunt *hunt) {
    const OperatorRun *run = hunt->analysis->operator_run;
    bool is_free = has_free_dimensions(hunt->analysis);
    for (size_t i = 0; i < tensor_count(run); i++) {
        const Shape *shape = &tensor_at(run, i)->tensor.shape;
        for (uint32_t d = 0; d < MAX_DIMENSIONS; d++) {
            uint32_t *group = &hunt->tensors[i].groups[d];
            *group = NONE;
            // Among other shapes a 1 is broadcast.
            if (d >= shape->rank || !may_move(run, i) || (!is_free && shape->sizes[d] == 1))
                continue;
            *group = !is_free ? group_of_size(hunt, shape->sizes[d]) : d < hunt->group_count ? d : NONE;
            if (*group == NONE && i < run->call.inputs.count && hunt->group_count < MAX_HUNTED_GROUPS) {
                *group = hunt->group_count++;
                hunt->usual[*group] = shape->sizes[d];
            }
        }
    }
}

// A given output with a size that no input has comes from a formula that we do not know. Only the groups that
// it shares can then move. One bit for each group.
static uint32_t movable_groups(Arena *arena, Hunt *hunt) {
    const OperatorRun *run = hunt->analysis->operator_run;
    uint32_t movable = (1u << hunt->group_count) - 1;
    for (size_t i = run->call.inputs.count; i < tensor_count(run); i++) {
        const Tensor *tensor = &tensor_at(run, i)->tensor;
        uint32_t shared = 0;
        bool is_derived = false;
        for (uint32_t d = 0; is_stated(run, i) && d < tensor->shape.rank; d++) {
            uint32_t group = hunt->tensors[i].groups[d];
            shared |= group == NONE ? 0 : 1u << group;
            is_derived |= group == NONE && tensor->shape.sizes[d] != 1;
        }
        if (!is_derived)
            continue;
        movable &= shared;
        LIST_ADD(arena, hunt->notes,
                 say(arena,
                     "%s is given a size that no input has, so only the sizes that it shares with them vary.",
                     tensor->name));
    }
    return movable;
}

// --- Types

static bool gives_type(const cJSON *tensors) {
    JSON_EACH (entry, tensors)
        if (json_get(cJSON_IsArray(entry) ? entry->child : entry, "dtype"))
            return true;
    return false;
}

static bool have_same_types(const OperatorRun *run, size_t tensors, uint32_t a, uint32_t b) {
    for (size_t i = 0; i < tensors; i++)
        if (type_at(run, i, a) != type_at(run, i, b))
            return false;
    return true;
}

// Whether an earlier combination is alike in its first so many tensors.
static bool is_repeated(const OperatorRun *run, size_t tensors, uint32_t combination) {
    for (uint32_t earlier = 0; combination != NONE && earlier < combination; earlier++)
        if (have_same_types(run, tensors, earlier, combination))
            return true;
    return false;
}

static Indexes combinations_of(Arena *arena, const OperatorRun *run) {
    Indexes combinations = {0};
    size_t count = 0;
    bool is_given = false;
    for (int side = 0; side < 2; side++) {
        const char *key = side ? "outputs" : "inputs";
        is_given |=
            gives_type(json_get(run->overrides, key)) || gives_type(json_get(run->conditions->shapes, key));
    }
    for (size_t i = 0; !is_given && i < tensor_count(run); i++)
        count = MAX(count, port_at(run, i)->types.count);
    for (uint32_t k = 0; k < MIN(count, MAX_COMBINATIONS); k++)
        if (!is_repeated(run, tensor_count(run), k))
            LIST_ADD(arena, combinations, k);
    if (!combinations.count)
        LIST_ADD(arena, combinations, NONE);
    return combinations;
}

// --- Sizes

// What the launch in hand shows of how the operator divides its work. Each is at least 1.
typedef struct {
    int64_t cores, blocks, tile, share; // the last two in elements
} Division;

static Division learn_division(const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    const Chip *chip = analysis->operator_run->call.chip;
    bool is_cube = model && model->kernel->entries[CORE_CUBE] != NONE;
    Division division = {MAX(chip->cores[is_cube ? CORE_CUBE : CORE_VECTOR], 1), 1, 1, 1};
    const Run *run = model ? model->run : NULL;
    if (!run || !run->traces.count)
        return division;
    division.blocks = MAX(run->blocks, 1);
    const Tensor *moved = NULL;
    uint64_t reach = 0;
    LIST_EACH (op, run->traces.items[0].ops) {
        Region region;
        const Tensor *tensor =
            op_global_region(run, &run->ops.items[*op], &region) ? run_buffer_at(run, region.base) : NULL;
        if (!tensor || !type_bytes(tensor->type) || tensor->role == ROLE_WORKSPACE ||
            (moved && tensor != moved))
            continue;
        moved = tensor;
        reach = MAX(reach, region_extent(&region).end - tensor->address);
        region = region_merged(region);
        division.tile =
            MAX(division.tile, (int64_t)MIN(region.length / type_bytes(tensor->type), MAX_TRIAL_BYTES));
        division.share = MAX(1, (int64_t)MIN(reach / type_bytes(tensor->type), MAX_TRIAL_BYTES));
    }
    return division;
}

static Shape shape_at(const Hunt *hunt, const HuntTrial *trial, size_t index) {
    Shape shape = tensor_at(hunt->analysis->operator_run, index)->tensor.shape;
    for (uint32_t d = 0; d < shape.rank; d++)
        if (hunt->tensors[index].groups[d] != NONE)
            shape.sizes[d] = trial->sizes[hunt->tensors[index].groups[d]];
    return shape;
}

static void add_trial(Arena *arena, Hunt *hunt, HuntTrial trial) {
    const OperatorRun *run = hunt->analysis->operator_run;
    for (size_t i = 0; i < run->call.inputs.count; i++) {
        Shape shape = shape_at(hunt, &trial, i);
        double bytes = type_bits(type_at(run, i, trial.combination)) / 8.0;
        for (uint32_t d = 0; d < shape.rank; d++)
            bytes *= (double)shape.sizes[d];
        trial.bytes += bytes;
    }
    if (trial.bytes > MAX_TRIAL_BYTES && memcmp(trial.sizes, hunt->usual, sizeof trial.sizes) != 0)
        return;
    for (size_t i = hunt->trials.count; i-- > 0 && hunt->trials.items[i].combination == trial.combination;)
        if (memcmp(hunt->trials.items[i].sizes, trial.sizes, sizeof trial.sizes) == 0)
            return;
    LIST_ADD(arena, hunt->trials, trial);
}

// The other groups that may move get `others`, or stay if that is 0.
static void add_sizes(Arena *arena, Hunt *hunt, uint32_t combination, uint32_t movable, uint32_t group,
                      int64_t others, const int64_t *sizes, size_t count) {
    HuntTrial trial = {combination};
    for (uint32_t g = 0; g < hunt->group_count; g++)
        trial.sizes[g] = others && movable >> g & 1 ? others : hunt->usual[g];
    for (size_t i = 0; i < count; i++) {
        trial.sizes[group] = sizes[i];
        if (sizes[i] > 0)
            add_trial(arena, hunt, trial);
    }
}

#define AROUND(size) (size) - 1, (size), (size) + 1

static void add_trials(Arena *arena, Hunt *hunt, uint32_t combination, uint32_t movable, Division by) {
    const OperatorRun *run = hunt->analysis->operator_run;
    int64_t unit = BLOCK_BYTES * 8 / MAX(type_bits(type_at(run, 0, combination)), 4u);
    int64_t round = by.tile * by.blocks;
    // A kernel that is only meant for whole units of 32 bytes may still divide them wrongly.
    const int64_t lengths[] = {1,
                               2,
                               3,
                               7,
                               AROUND(unit),
                               2 * unit + 1,
                               3 * unit,
                               AROUND(by.cores),
                               AROUND(by.blocks),
                               AROUND(unit * by.blocks),
                               unit * (by.blocks + 1),
                               AROUND(unit * by.cores),
                               unit * (by.cores + 1),
                               AROUND(by.tile),
                               by.tile + unit,
                               2 * by.tile + 1,
                               3 * by.tile,
                               AROUND(by.share),
                               AROUND(round),
                               round + unit,
                               round + unit * by.blocks,
                               2 * round + 1,
                               by.tile * by.cores + 1};
    const int64_t counts[] = {1, 3, unit - 1, unit + 1, by.cores - 1, by.cores + 1, by.blocks + 1};
    HuntTrial usual = {combination};
    memcpy(usual.sizes, hunt->usual, sizeof usual.sizes);
    add_trial(arena, hunt, usual);
    for (uint32_t group = 0; group < hunt->group_count; group++) {
        if (!(movable >> group & 1))
            continue;
        const int64_t near[] = {1, unit + 1, hunt->usual[group] - 1, hunt->usual[group] + 1};
        bool is_last = movable >> group == 1;
        add_sizes(arena, hunt, combination, movable, group, 1, is_last ? lengths : counts,
                  is_last ? COUNT_OF(lengths) : COUNT_OF(counts));
        add_sizes(arena, hunt, combination, movable, group, is_last ? 3 : unit, counts, COUNT_OF(counts));
        add_sizes(arena, hunt, combination, movable, group, 0, near, COUNT_OF(near));
    }
}

static int compare_bytes(const void *a, const void *b) {
    return COMPARE(((const HuntTrial *)a)->bytes, ((const HuntTrial *)b)->bytes);
}

static void note_basis(Arena *arena, Hunt *hunt) {
    const OperatorRun *run = hunt->analysis->operator_run;
    Text assumed = text_new(arena);
    LIST_EACH (assumption, run->assumptions)
        text_printf(&assumed, "%s%s", assumed.count ? ", " : "", *assumption);
    if (assumed.count)
        LIST_ADD(arena, hunt->notes,
                 say(arena,
                     "The hunt starts from what was assumed: %s. If the operator needs other ranks or sizes, "
                     "give them.",
                     text_string(&assumed)));
    if (json_first_child(json_get(hunt->analysis->setup, "edits")))
        LIST_ADD(arena, hunt->notes, say(arena, "What you set in the launch holds at every shape."));
}

Hunt hunt_plan(Arena *arena, const Analysis *analysis) {
    const OperatorRun *run = analysis->operator_run;
    if (!run || !run->call.inputs.count)
        fail(arena,
             "a hunt needs the package of an operator with inputs, for its tiling function, and %s is none",
             analysis->subject.title);
    Hunt hunt = {analysis, NEW_ARRAY(arena, HuntedTensor, tensor_count(run))};
    note_basis(arena, &hunt);
    find_groups(&hunt);
    uint32_t movable = movable_groups(arena, &hunt);
    Division division = learn_division(analysis);
    Indexes combinations = combinations_of(arena, run);
    LIST_EACH (combination, combinations)
        add_trials(arena, &hunt, *combination, movable, division);
    LIST_SORT(arena, hunt.trials, compare_bytes);
    if (hunt.trials.count > MAX_TRIALS)
        LIST_ADD(arena, hunt.notes,
                 say(arena, "Only the smallest %d of %zu shapes are tried. Give a dtype to try them all.",
                     MAX_TRIALS, hunt.trials.count));
    hunt.trials.count = MIN(hunt.trials.count, (size_t)MAX_TRIALS);
    return hunt;
}

// --- A trial, written down

// An output's dtype is left out unless it is what tells two combinations apart.
static bool is_written_down(const OperatorRun *run, size_t index, const HuntTrial *trial) {
    return is_stated(run, index) || is_repeated(run, run->call.inputs.count, trial->combination);
}

void hunt_shapes_to_json(const Hunt *hunt, const HuntTrial *trial, Json shapes) {
    const OperatorRun *run = hunt->analysis->operator_run;
    Json list = {0};
    for (size_t i = 0; i < tensor_count(run); i++) {
        if (!is_written_down(run, i, trial))
            continue;
        const OperatorPort *port = port_at(run, i);
        Json side = json_object_member(shapes, i < run->call.inputs.count ? "inputs" : "outputs");
        bool is_list = port->presence == PRESENCE_DYNAMIC;
        if (is_list && (!list.node || port_at(run, i - 1) != port))
            list = json_add_array(side, port->name);
        Json entry = is_list ? json_add_object(list, NULL) : json_add_object(side, port->name);
        json_add_string(entry, "dtype", type_numpy_name(type_at(run, i, trial->combination)));
        json_add_string(entry, "format", tensor_at(run, i)->format);
        json_add_copy(entry, "values", tensor_at(run, i)->values);
        if (!is_stated(run, i))
            continue;
        Shape shape = shape_at(hunt, trial, i);
        Json sizes = json_add_array(entry, "shape");
        for (uint32_t d = 0; d < shape.rank; d++)
            json_add_integer(sizes, NULL, shape.sizes[d]);
    }
    json_add_copy(shapes, "attrs", json_get(run->overrides, "attrs"));
}

Strings hunt_options(Arena *arena, const Hunt *hunt, const HuntTrial *trial) {
    const OperatorRun *run = hunt->analysis->operator_run;
    Strings options = {0};
    for (size_t i = 0; i < tensor_count(run); i++) {
        if (!is_written_down(run, i, trial))
            continue;
        Shape shape = shape_at(hunt, trial, i);
        const char *sizes = !is_stated(run, i) ? "" : shape.rank ? shape_text(arena, &shape) : "[]";
        LIST_ADD(arena, options, i < run->call.inputs.count ? "--input" : "--output-shape");
        LIST_ADD(arena, options,
                 format_string(arena, "%s=%s%s%s", port_at(run, i)->name,
                               type_numpy_name(type_at(run, i, trial->combination)), *sizes ? ":" : "",
                               sizes));
    }
    return options;
}
