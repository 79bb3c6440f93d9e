// The operands' shapes as people type them.
#include "base/failure.h"
#include "base/text.h"
#include "tasks/tile_cost.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// What stands between two numbers, from the tightest to the loosest. Within a group the tightest that occurs
// joins dimensions, and any other parts shapes: "64x128, 64x1" and "64,128 64,1" are both two shapes.
typedef enum { GAP_TIMES, GAP_COMMA, GAP_SPACE, GAP_GROUP } Gap;

enum { MAX_TEXT_BYTES = 4096 };

typedef struct {
    Gap gap; // before it
    int64_t size;
} Dimension;

typedef LIST(Dimension) Dimensions;

typedef struct {
    Arena *arena;
    const char *where, *text, *at;
} ShapeReader;

static _Noreturn void refuse(const ShapeReader *reader) {
    fail(reader->arena,
         "%s: cannot read the shapes \"%.120s\". Write x between the dimensions and ; between the operands, "
         "as in 64x128; 64x1",
         reader->where, reader->text);
}

static bool take(ShapeReader *reader, const char *token) {
    bool found = starts_with_word(reader->at, token);
    reader->at += found ? strlen(token) : 0;
    return found;
}

static bool take_one_of(ShapeReader *reader, const char *characters) {
    bool found = *reader->at && strchr(characters, *reader->at);
    reader->at += found;
    return found;
}

static Gap read_gap(ShapeReader *reader) {
    bool has_times = false, has_space = false, ends_group = reader->at == reader->text;
    for (;;) {
        if (take_one_of(reader, "xX*") || take(reader, "×"))
            has_times = true;
        else if (take_one_of(reader, ";[](){}\n") || take(reader, "->") || take(reader, "→"))
            ends_group = true;
        else if (take_one_of(reader, " \t"))
            has_space = true;
        else if (!take(reader, ","))
            break;
    }
    if (has_times && (ends_group || !*reader->at))
        refuse(reader);
    return ends_group ? GAP_GROUP : has_times ? GAP_TIMES : has_space ? GAP_SPACE : GAP_COMMA;
}

static int64_t read_size(ShapeReader *reader) {
    const char *digits = reader->at + (*reader->at == '-');
    bool continues_number = digits[0] == '0' && isdigit((unsigned char)digits[1]); // as in 4,096
    if (!isdigit((unsigned char)*digits) || continues_number)
        refuse(reader);
    char *end;
    long long size = strtoll(reader->at, &end, 10);
    if (*end == '-' && end[1] != '>')
        refuse(reader);
    reader->at = end;
    return size;
}

static void add_group(const ShapeReader *reader, const Dimension *group, size_t count, TileShapes *shapes) {
    Gap joining = GAP_SPACE;
    for (size_t i = 1; i < count; i++)
        joining = MIN(joining, group[i].gap);
    for (size_t first = 0, end; first < count; first = end) {
        TileShape shape = {0};
        for (end = first; end < count && (end == first || group[end].gap == joining); end++)
            tile_shape_add(reader->arena, reader->where, &shape, group[end].size);
        if (shape.count == 1 && count > 1) // 8x16,384 may be one operand or two
            refuse(reader);
        LIST_ADD(reader->arena, *shapes, shape);
    }
}

TileShapes tile_shapes_from_text(Arena *arena, const char *where, const char *text) {
    if (strlen(text) > MAX_TEXT_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: the text is longer than the limit of %d bytes", where,
                MAX_TEXT_BYTES);
    text = text_as_plain(arena, text);
    ShapeReader reader = {arena, where, text, text};
    Dimensions all = {0};
    for (Gap gap = read_gap(&reader); *reader.at; gap = read_gap(&reader))
        LIST_ADD(arena, all, (Dimension){gap, read_size(&reader)});
    TileShapes shapes = {0};
    for (size_t first = 0, end = 1; first < all.count; first = end++) {
        while (end < all.count && all.items[end].gap != GAP_GROUP)
            end++;
        add_group(&reader, &all.items[first], end - first, &shapes);
    }
    return shapes;
}
