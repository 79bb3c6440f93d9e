#include "tasks/program.h"

#include "base/failure.h"
#include "base/text.h"
#include "tasks/function_reader.h"

typedef struct {
    LIST(DumpedFunction) functions;
    Map by_magic;
    Names names;
} Dump;

// Each root's programs are taken once, however many functions claim it.
static void add_file_names(Arena *arena, Dump *dump, const DumpedFunction *parent, TileProgram *program) {
    uint32_t root = parent->root_magic == NO_NUMBER ? NONE : map_get(&dump->by_magic, parent->root_magic);
    if (root == NONE)
        return;
    Numbers *magics = &dump->functions.items[root].programs;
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
    JsonStream stream = json_stream_open(arena, file, text);
    json_stream_enter(&stream, '{');
    while (json_stream_next_member(&stream))
        if (same_word(stream.key, "functions") && json_stream_enter(&stream, '['))
            while (json_next_item(&stream.cursor, ']'))
                LIST_ADD(arena, dump.functions, read_function(&stream, &dump.names));
    json_stream_close(&stream);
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

TileProgram *read_plain_leaves(Arena *arena, const char *file, const char *text) {
    TileProgram *program = NEW(arena, TileProgram);
    JsonStream stream = json_stream_open(arena, file, text);
    json_stream_enter(&stream, '{');
    while (json_stream_next_member(&stream)) {
        TileFunction leaf = tile_function_from_json(arena, file, json_stream_part(&stream));
        leaf.name = json_unescaped(arena, stream.written_key);
        if (!parse_integer(leaf.name, &leaf.hash))
            leaf.hash = 0;
        LIST_ADD(arena, program->functions, leaf);
    }
    json_stream_close(&stream);
    return program;
}
