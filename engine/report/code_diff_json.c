#include "report/comparison_json.h"

enum { CONTEXT_ROWS = 2, MAX_ROWS = 20000 };

static const char *const CHANGES[] = {"same", "changed", "removed", "added"};

static void add_instruction(const KernelModel *model, uint32_t code_index, const char *key, Json row) {
    if (code_index == NONE)
        return;
    Json json = json_add_object(row, key);
    Text text = text_new(row.arena);
    program_print_instruction(&text, model->program, code_index);
    json_add_hex(json, "address", program_address(model->program, code_index));
    json_add_string(json, "text", text_string(&text));
    json_add_integer(json, "executions", model->run ? (int64_t)model->run->executions[code_index] : 0);
}

static bool is_near_change(CodeRows rows, size_t index) {
    for (size_t i = index - MIN(index, (size_t)CONTEXT_ROWS); i <= index + CONTEXT_ROWS && i < rows.count;
         i++)
        if (rows.items[i].change != CODE_SAME)
            return true;
    return false;
}

void code_diff_to_json(const KernelModel *const models[VERSION_COUNT], Json code) {
    CodeRows rows = code_diff(code.arena, models);
    int64_t counts[COUNT_OF(CHANGES)] = {0}, listed = 0, skipped = 0;
    LIST_EACH (row, rows)
        counts[row->change]++;
    for (size_t change = 0; change < COUNT_OF(CHANGES); change++)
        json_add_integer(code, CHANGES[change], counts[change]);
    Json list = json_add_array(code, "rows");
    for (size_t i = 0; i < rows.count && listed <= MAX_ROWS; i++) {
        if (!is_near_change(rows, i)) {
            skipped++;
        } else if (listed++ < MAX_ROWS) {
            Json row = json_add_object(list, NULL);
            json_add_string(row, "change", CHANGES[rows.items[i].change]);
            if (skipped)
                json_add_integer(row, "skipped", skipped);
            add_instruction(models[BEFORE], rows.items[i].code_indexes[BEFORE], "old", row);
            add_instruction(models[AFTER], rows.items[i].code_indexes[AFTER], "new", row);
            skipped = 0;
        }
    }
    json_add_bool(code, "is_complete", listed <= MAX_ROWS);
}
