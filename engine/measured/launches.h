// A table with a row for each launch of a program: msprof's op_summary, or PyTorch's kernel_details.csv.
#pragma once

#include "measured/table.h"

// One row. A text that it does not give is NULL, and a count 0.
typedef struct {
    size_t row;
    const char *name, *type;
    const char *core; // such as AI_VECTOR_CORE, MIX_AIC or COMMUNICATION
    double microseconds;
    uint32_t blocks, partner_blocks; // the second are those on a mixed kernel's other kind of core
} LaunchRow;

typedef LIST(LaunchRow) LaunchRows;

typedef enum { OPERATOR_NAME, OPERATOR_TYPE } OperatorKey;

// All launches of one name, or of one type.
typedef struct {
    const char *key;
    const char *type, *core; // NULL unless all its launches have the same
    uint32_t launches;
    double microseconds;
} ProfiledOperator;

typedef LIST(ProfiledOperator) ProfiledOperators;

// Rows with no name or no duration are left out.
LaunchRows launches_read(Arena *arena, const Table *table);
double launches_microseconds(LaunchRows launches);
const char *launch_key(const LaunchRow *launch, OperatorKey key);

// The longest in total first.
ProfiledOperators launches_rank(Arena *arena, LaunchRows launches, OperatorKey key);

// Whether types say more than names do.
bool launches_have_own_types(LaunchRows launches);
// The ranking as a table, whose first column is the key.
const Table *launches_ranking_table(Arena *arena, const Table *table, LaunchRows launches, OperatorKey key);
