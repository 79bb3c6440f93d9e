#include "tasks/program.h"

#include "base/failure.h"
#include "base/text.h"
#include "tasks/function_reader.h"

typedef struct {
    LIST(DumpedFunction) functions;
    Map by_magic;
    Names names;
} Dump;

static void walk_dump(JsonCursor *cursor, void *state) {
    Dump *dump = state;
    cursor_enter(cursor, '{');
    while (cursor_next_member(cursor)) {
        if (!cursor_key_is(cursor, "functions"))
            cursor_skip(cursor);
        else if (cursor_enter(cursor, '['))
            while (cursor_next_element(cursor))
                LIST_ADD(cursor->arena, dump->functions, read_function(cursor, &dump->names));
    }
}

// Each root's programs are taken once, however many functions claim it.
static void add_file_names(Arena *arena, Dump *dump, const DumpedFunction *parent, TileProgram *program) {
    uint32_t root = parent->root_magic == NO_NUMBER ? NONE : map_get(&dump->by_magic, parent->root_magic);
    if (root == NONE)
        return;
    Words *magics = &dump->functions.items[root].programs;
    for (size_t id = 0; id < magics->count; id++) {
        uint32_t leaf = map_get(&dump->by_magic, magics->items[id]);
        if (leaf != NONE)
            LIST_ADD(arena, program->file_names,
                     (LeafFileName){parent->function.hash, id, dump->functions.items[leaf].function.hash});
    }
    magics->count = 0;
}

TileProgram *read_tile_program(Arena *arena, const char *file, const char *text) {
    Dump dump = {0};
    json_walk(arena, file, text, walk_dump, &dump);
    if (!dump.functions.count)
        fail(arena, "%s holds no function", file);
    for (uint32_t i = 0; i < dump.functions.count; i++)
        map_put(arena, &dump.by_magic, dump.functions.items[i].magic, i);
    TileProgram *program = NEW(arena, TileProgram);
    LIST_EACH (dumped, dump.functions) {
        LIST_ADD(arena, program->functions, dumped->function);
        if (dumped->graph)
            LIST_ADD(arena, program->graphs, dumped->graph);
        LIST_EACH (call, dumped->calls)
            if (call->label)
                LIST_ADD(arena, program->labels, (CallLabel){dumped->function.hash, call->id, call->label});
        add_file_names(arena, &dump, dumped, program);
    }
    return program;
}

static void walk_leaves(JsonCursor *cursor, void *state) {
    TileProgram *program = state;
    cursor_enter(cursor, '{');
    while (cursor_next_member(cursor)) {
        TileFunction leaf = tile_function_from_json(cursor->arena, cursor->name, cursor_parse(cursor));
        leaf.name = cursor_whole_key(cursor);
        if (!parse_integer(leaf.name, &leaf.hash))
            leaf.hash = 0;
        LIST_ADD(cursor->arena, program->functions, leaf);
    }
}

TileProgram *read_plain_leaves(Arena *arena, const char *file, const char *text) {
    TileProgram *program = NEW(arena, TileProgram);
    json_walk(arena, file, text, walk_leaves, program);
    return program;
}
