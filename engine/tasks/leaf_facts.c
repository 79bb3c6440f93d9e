#include "base/failure.h"
#include "base/text.h"
#include "tasks/json_fields.h"
#include "tasks/profile.h"
#include "tasks/tables.h"

#include <stdlib.h>
#include <string.h>

enum { SOURCE_HEAD_BYTES = 1024 };

LeafFacts *read_kernel_names(Arena *arena, const char *file, const char *text) {
    LeafFacts *facts = NEW(arena, LeafFacts);
    JSON_EACH (entry, json_get(json_parse(arena, file, text), "callable_id_to_name")) {
        LeafFact fact = {{.name = label_from_json(entry), .core = TASK_CORE_UNKNOWN}, -1};
        if (!entry->string || !parse_integer(entry->string, &fact.leaf.number) || !fact.leaf.name)
            fail(arena, "%s: \"callable_id_to_name\" must give a name for each whole number", file);
        LIST_ADD(arena, *facts, fact);
    }
    return facts;
}

LeafFacts *read_leaf_times(Arena *arena, const char *file, const char *text) {
    LeafFacts *facts = NEW(arena, LeafFacts);
    Arena *scratch = arena_new(arena);
    CsvReader rows = task_table_open(scratch, file, text);
    uint32_t hash = rows_required_column(&rows, "leaf_hash"), mean = rows_required_column(&rows, "mean_us");
    while (csv_next_row(&rows)) {
        LeafUse leaf = {.hash = rows_integer(&rows, hash), .number = NO_NUMBER, .core = TASK_CORE_UNKNOWN};
        if (rows_number(&rows, mean) > LIMIT_TASK_CYCLES / 1000)
            fail_as(arena, FAILURE_LIMIT, "%s: line %u: the time is past the limit of 1,000 seconds", file,
                    rows.line);
        LIST_ADD(arena, *facts, (LeafFact){leaf, rows_number(&rows, mean)});
    }
    arena_free(scratch);
    return facts;
}

uint64_t leaf_source_hash(const char *text) {
    static const char MARK[] = "// funcHash:";
    const uint8_t *found =
        bytes_find((Bytes){(const uint8_t *)text, strnlen(text, SOURCE_HEAD_BYTES)}, MARK, strlen(MARK));
    return found ? strtoull((const char *)found + strlen(MARK), NULL, 10) : 0;
}
