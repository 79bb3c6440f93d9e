#include "measured/launches.h"

#include "base/i18n.h"
#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

LaunchRows launches_read(Arena *arena, const Table *table) {
    uint32_t names = table_either_column(table, "Op Name", "Name");
    uint32_t types = table_either_column(table, "OP Type", "Type");
    uint32_t cores = table_either_column(table, "Task Type", "Accelerator Core");
    uint32_t durations = table_either_column(table, "Task Duration(us)", "Duration(us)");
    uint32_t blocks = table_either_column(table, "Block Num", "Block Dim");
    uint32_t partner_blocks = table_either_column(table, "Mix Block Num", "Mix Block Dim");
    LaunchRows launches = {0};
    for (size_t row = 0; row < table_rows(table); row++) {
        Cell duration = table_cell(table, row, durations);
        LaunchRow launch = {row,
                            table_cell(table, row, names).text,
                            table_cell(table, row, types).text,
                            table_cell(table, row, cores).text,
                            duration.number,
                            cell_blocks(table_cell(table, row, blocks)),
                            cell_blocks(table_cell(table, row, partner_blocks))};
        if (launch.name && duration.is_number && duration.number >= 0)
            LIST_ADD(arena, launches, launch);
    }
    return launches;
}

double launches_microseconds(LaunchRows launches) {
    double total = 0;
    LIST_EACH (launch, launches)
        total += launch->microseconds;
    return total;
}

const char *launch_key(const LaunchRow *launch, OperatorKey key) {
    return key == OPERATOR_NAME ? launch->name : launch->type;
}

static int compare_operators(const void *a, const void *b) {
    return COMPARE(((const ProfiledOperator *)b)->microseconds, ((const ProfiledOperator *)a)->microseconds);
}

ProfiledOperators launches_rank(Arena *arena, LaunchRows launches, OperatorKey key) {
    Arena *scratch = arena_new(arena);
    ProfiledOperators operators = {0};
    Names keys = {0};
    LIST_EACH (launch, launches) {
        if (!launch_key(launch, key))
            continue;
        uint32_t index = names_add(scratch, &keys, launch_key(launch, key));
        if (index == operators.count)
            LIST_ADD(arena, operators,
                     (ProfiledOperator){launch_key(launch, key), launch->type, launch->core});
        ProfiledOperator *entry = &LIST_AT(operators, index);
        entry->type = text_equals(entry->type, launch->type) ? entry->type : NULL;
        entry->core = text_equals(entry->core, launch->core) ? entry->core : NULL;
        entry->launches++;
        entry->microseconds += launch->microseconds;
    }
    arena_free(scratch);
    LIST_SORT(arena, operators, compare_operators);
    return operators;
}

bool launches_have_own_types(LaunchRows launches) {
    LIST_EACH (launch, launches)
        if (launch->type && strcmp(launch->type, launch->name) != 0)
            return true;
    return false;
}

static Cell rounded_cell(double number, double scale) {
    return cell_from_number(round(number * scale) / scale);
}

const Table *launches_ranking_table(Arena *arena, const Table *table, LaunchRows launches, OperatorKey key) {
    bool is_by_name = key == OPERATOR_NAME;
    Table *ranking =
        is_by_name
            ? table_new(arena, say(arena, "Operators by total time"), table->path, TABLE_OPERATORS)
            : table_new(arena, say(arena, "Operator types by total time"), table->path, TABLE_OPERATOR_TYPES);
    const char *const columns[] = {
        is_by_name ? "Name" : "Type", "Total(us)", "Share(%)", "Launches", "Core", "Type"};
    for (size_t i = 0; i < COUNT_OF(columns) - !is_by_name; i++)
        LIST_ADD(arena, ranking->columns, columns[i]);
    ranking->note =
        say(arena, "Shares are of the summed durations. Launches on different streams may overlap.");
    double total = launches_microseconds(launches);
    ProfiledOperators operators = launches_rank(arena, launches, key);
    LIST_EACH (entry, operators) {
        Cell *cell = table_add_row(arena, ranking);
        (cell++)->text = entry->key;
        *cell++ = rounded_cell(entry->microseconds, 1000);
        *cell++ = total > 0 ? rounded_cell(100 * entry->microseconds / total, 10) : (Cell){0};
        *cell++ = cell_from_number(entry->launches);
        (cell++)->text = entry->core;
        if (is_by_name)
            cell->text = entry->type;
    }
    return ranking;
}
