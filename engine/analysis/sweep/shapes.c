#include "analysis/sweep/shapes.h"

#include "analysis/operator/operator.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "tensor/tensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAMED_DIMENSIONS = 64 };

enum { SIDE_INPUTS, SIDE_OUTPUTS };
static const char *const SIDES[] = {[SIDE_INPUTS] = "inputs", [SIDE_OUTPUTS] = "outputs"};

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

static const cJSON *find_named(const cJSON *list, const char *name) {
    JSON_EACH (item, list)
        if (text_equals(text_of(item, "name"), name))
            return item;
    JSON_EACH (item, list)
        if (same_word(text_of(item, "name"), name))
            return item;
    return NULL;
}

static const cJSON *first_tensor(const cJSON *port) {
    return json_first_child(json_get(port, "tensors"));
}

// A dynamic port goes by its first tensor. One that is left out has rank 0.
static Shape shape_of(const cJSON *port) {
    Shape shape = {0};
    return shape_from_json(json_get(first_tensor(port), "shape"), &shape) ? shape : (Shape){0};
}

static bool has_source(const cJSON *port, const char *source) {
    return text_equals(text_of(first_tensor(port), "source"), source);
}

static const char *dimension_name(Arena *arena, const SweptDimension *dimension) {
    return format_string(arena, "%s.%u", text_of(dimension->port, "name"), dimension->index);
}

static void add_to_list(Text *list, const char *item) {
    text_printf(list, "%s%s", list->count ? ", " : "", item);
}

// --- Naming

// The dot of "x.1", or NULL. No member of a struct has a number for its name.
static const char *index_dot(const char *name) {
    const char *dot = strrchr(name, '.');
    uint64_t index;
    return dot && parse_integer(dot + 1, &index) ? dot : NULL;
}

static const cJSON *require_port(Arena *arena, const cJSON *description, const char *name) {
    Text names = text_new(arena);
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        const cJSON *ports = json_get(description, SIDES[side]), *found = find_named(ports, name);
        if (found)
            return found;
        JSON_EACH (port, ports)
            add_to_list(&names, text_of(port, "name"));
    }
    fail(arena, "%s has no tensor \"%s\" to sweep; it has %s", text_of(description, "name"), name,
         text_string(&names));
}

static SweptDimension read_dimension(Arena *arena, const cJSON *description, const char *name) {
    const char *dot = index_dot(name);
    if (!dot)
        fail(arena, "only dimensions can move together, as in x.1,gamma.0, and \"%s\" is none", name);
    if (!description)
        fail(arena,
             "%s is a dimension, and sweeping one needs the operator's package, for its tiling function",
             name);
    const cJSON *port = require_port(arena, description, arena_substring(arena, name, (size_t)(dot - name)));
    Shape shape = shape_of(port);
    if (!shape.rank)
        fail(arena, "%s has no dimensions to sweep; give it a shape first", text_of(port, "name"));
    long long index = strtoll(dot + 1, NULL, 10), rank = shape.rank;
    if (index < -rank || index >= rank)
        fail(arena, "there is no dimension %s: the shape is %s, and its dimensions count from 0", name,
             shape_text(arena, &shape));
    return (SweptDimension){port, (uint32_t)(index < 0 ? index + rank : index)};
}

static void read_dimensions(Arena *arena, const cJSON *description, SweepAxis *axis) {
    static const char SEPARATORS[] = ", ";
    for (const char *at = axis->field; *(at += strspn(at, SEPARATORS));) {
        if (axis->dimensions.count == MAX_NAMED_DIMENSIONS)
            fail_as(arena, FAILURE_LIMIT, "at most %d dimensions may move together", MAX_NAMED_DIMENSIONS);
        const char *name = arena_substring(arena, at, strcspn(at, SEPARATORS));
        at += strlen(name);
        LIST_ADD(arena, axis->dimensions, read_dimension(arena, description, name));
    }
}

bool sweep_find_shape_axis(Arena *arena, const cJSON *description, SweepAxis *axis) {
    if (index_dot(axis->field) || strchr(axis->field, ',')) {
        read_dimensions(arena, description, axis);
        axis->kind = AXIS_DIMENSION;
        return axis->dimensions.count > 0;
    }
    axis->attribute = find_named(json_get(description, "attrs"), axis->field);
    if (!axis->attribute) {
        if (find_named(json_get(description, "inputs"), axis->field))
            fail(arena, "%s is a tensor; name one of its dimensions, as in %s.0", axis->field, axis->field);
        return false;
    }
    const char *type = text_of(axis->attribute, "type");
    if (!MATCHES_ANY(same_word, type, "int", "float"))
        fail(arena, "the attribute %s is of type %s, and only numbers can be swept", axis->field, type);
    axis->kind = AXIS_ATTRIBUTE;
    return true;
}

// --- What moves

static size_t times_moved(const Sweep *sweep, const cJSON *port, uint32_t index) {
    size_t count = 0;
    LIST_EACH (axis, sweep->axes)
        LIST_EACH (dimension, axis->dimensions)
            count += dimension->port == port && dimension->index == index;
    return count;
}

static bool axis_moves(const SweepAxis *axis, const cJSON *port) {
    LIST_EACH (dimension, axis->dimensions)
        if (dimension->port == port)
            return true;
    return false;
}

static bool sweep_moves(const Sweep *sweep, const cJSON *port) {
    LIST_EACH (axis, sweep->axes)
        if (axis_moves(axis, port))
            return true;
    return false;
}

static bool have_same_shape(const cJSON *port, const cJSON *other) {
    Shape shape = shape_of(port), other_shape = shape_of(other);
    return shape.rank == other_shape.rank && memcmp(shape.sizes, other_shape.sizes, sizeof shape.sizes) == 0;
}

// A shape that was not given is worked out anew at each point.
static void add_followers_of(Arena *arena, const Sweep *sweep, SweepAxis *axis, SweptDimension leader) {
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        JSON_EACH (port, json_get(sweep->description, SIDES[side])) {
            if (has_source(port, "given") && have_same_shape(port, leader.port) && !axis_moves(axis, port) &&
                !times_moved(sweep, port, leader.index))
                LIST_ADD(arena, axis->dimensions, (SweptDimension){port, leader.index, true});
        }
    }
}

void sweep_add_followers(Arena *arena, Sweep *sweep) {
    LIST_EACH (axis, sweep->axes)
        LIST_EACH (dimension, axis->dimensions)
            if (times_moved(sweep, dimension->port, dimension->index) > 1)
                fail(arena, "%s is varied twice", dimension_name(arena, dimension));
    LIST_EACH (axis, sweep->axes) {
        size_t named = axis->dimensions.count;
        for (size_t i = 0; i < named; i++)
            add_followers_of(arena, sweep, axis, axis->dimensions.items[i]);
    }
}

bool sweep_changes_shapes(const Sweep *sweep) {
    LIST_EACH (axis, sweep->axes)
        if (axis->kind == AXIS_DIMENSION || axis->kind == AXIS_ATTRIBUTE)
            return true;
    return false;
}

size_t sweep_assumed_tensors(const Sweep *sweep) {
    size_t count = 0;
    JSON_EACH (port, json_get(sweep->description, "inputs"))
        count += has_source(port, "assumed") && sweep_moves(sweep, port);
    return count;
}

// --- Values

double sweep_present_value(const SweepAxis *axis) {
    if (axis->kind == AXIS_ATTRIBUTE) {
        const cJSON *value = json_get(axis->attribute, "value");
        return cJSON_IsNumber(value) ? value->valuedouble : 0;
    }
    const SweptDimension *first = &LIST_AT(axis->dimensions, 0);
    return (double)shape_of(first->port).sizes[first->index];
}

bool sweep_takes_fractions(const SweepAxis *axis) {
    return axis->kind == AXIS_ATTRIBUTE && same_word(text_of(axis->attribute, "type"), "float");
}

void sweep_check_shape_values(Arena *arena, const SweepAxis *axis) {
    const double max_exact = 1e15;
    LIST_EACH (text, axis->values) {
        double value = strtod(*text, NULL);
        bool is_whole = fabs(value) < max_exact && value == floor(value);
        if (sweep_takes_fractions(axis) ? !isfinite(value)
                                        : !is_whole || (axis->dimensions.count && value < 0))
            fail(arena, "%s cannot be %s", axis->field, *text);
    }
}

// --- The setup of a point

static double size_at(const Sweep *sweep, Strings values, const cJSON *port, uint32_t index, double usual) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        LIST_EACH (dimension, sweep->axes.items[i].dimensions)
            if (dimension->port == port && dimension->index == index)
                return strtod(LIST_AT(values, i), NULL);
    return usual;
}

// Keeps the members of `from` that the point has not written itself.
static void add_the_rest(Json to, const cJSON *from) {
    JSON_EACH (member, from)
        if (member->string && !cJSON_GetObjectItemCaseSensitive(to.node, member->string))
            json_add_copy(to, member->string, member);
}

static void add_port(const Sweep *sweep, Strings values, const cJSON *port, const cJSON *given, Json ports) {
    const char *name = text_of(port, "name");
    bool is_list = text_equals(text_of(port, "presence"), "dynamic");
    Json parent = is_list ? json_add_array(ports, name) : ports;
    given = cJSON_IsArray(given) ? given->child : given;
    JSON_EACH (tensor, json_get(port, "tensors")) {
        Json entry = json_add_object(parent, is_list ? NULL : name);
        json_add_copy(entry, "dtype", json_get(tensor, "dtype"));
        Json shape = json_add_array(entry, "shape");
        uint32_t index = 0;
        JSON_EACH (size, json_get(tensor, "shape"))
            json_add_number(shape, NULL, size_at(sweep, values, port, index++, size->valuedouble));
        add_the_rest(entry, given);
        given = given ? given->next : NULL;
    }
}

void sweep_shapes_to_json(const Sweep *sweep, Strings values, Json shapes) {
    const cJSON *usual = sweep->analysis->operator_run->overrides;
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        const cJSON *given = json_get(usual, SIDES[side]);
        Json ports = json_add_object(shapes, SIDES[side]);
        JSON_EACH (port, json_get(sweep->description, SIDES[side]))
            if (sweep_moves(sweep, port))
                add_port(sweep, values, port, json_get(given, text_of(port, "name")), ports);
        add_the_rest(ports, given);
    }
    Json attributes = json_add_object(shapes, "attrs");
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (sweep->axes.items[i].attribute)
            json_add_number(attributes, text_of(sweep->axes.items[i].attribute, "name"),
                            strtod(LIST_AT(values, i), NULL));
    add_the_rest(attributes, json_get(usual, "attrs"));
}

// --- Notes

static void note_followers(Arena *arena, const SweepAxis *axis, Strings *notes) {
    Text followers = text_new(arena);
    LIST_EACH (dimension, axis->dimensions)
        if (dimension->follows)
            add_to_list(&followers, dimension_name(arena, dimension));
    if (followers.count)
        LIST_ADD(
            arena, *notes,
            say(arena, "Tensors of the same shape vary with %s: %s.", axis->field, text_string(&followers)));
}

// Such a size may be one that has to match, as a weight's length does.
static void note_equal_sizes(Arena *arena, const Sweep *sweep, const SweepAxis *axis, Strings *notes) {
    Text equal = text_new(arena);
    double size = sweep_present_value(axis);
    for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
        JSON_EACH (port, json_get(sweep->description, SIDES[side])) {
            Shape shape = shape_of(port);
            bool stays = has_source(port, "given") && !axis_moves(axis, port);
            for (uint32_t i = 0; stays && i < shape.rank; i++)
                if ((double)shape.sizes[i] == size && !times_moved(sweep, port, i))
                    add_to_list(&equal, dimension_name(arena, &(SweptDimension){port, i}));
        }
    }
    if (equal.count && size > 1)
        LIST_ADD(arena, *notes,
                 say(arena, "These stay at %.0f while %s varies: %s. Vary them together if they must match.",
                     size, axis->field, text_string(&equal)));
}

static void note_assumed(Arena *arena, const Sweep *sweep, Strings *notes) {
    Text assumed = text_new(arena);
    JSON_EACH (port, json_get(sweep->description, "inputs"))
        if (has_source(port, "assumed") && !sweep_moves(sweep, port))
            add_to_list(&assumed, text_of(port, "name"));
    if (assumed.count)
        LIST_ADD(arena, *notes,
                 say(arena, "Shapes that were not given are assumed anew at each point: %s.",
                     text_string(&assumed)));
}

void sweep_add_shape_notes(Arena *arena, const Sweep *sweep, Strings *notes) {
    note_assumed(arena, sweep, notes);
    LIST_EACH (axis, sweep->axes) {
        if (axis->kind == AXIS_DIMENSION) {
            note_followers(arena, axis, notes);
            note_equal_sizes(arena, sweep, axis, notes);
        }
    }
}
