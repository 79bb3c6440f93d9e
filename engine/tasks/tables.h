// PyPTO's tables, every cell of which must be a number.
#pragma once

#include "base/csv.h"

enum { TASK_TABLE_DYN_TOPO = 1, TASK_TABLE_LEAF_TIMES };

CsvReader task_table_open(Arena *scratch, const char *name, const char *text);
uint32_t rows_required_column(const CsvReader *rows, const char *name);
// These fail, naming the line, if the cell holds anything else. A column of NONE gives 0.
uint64_t rows_integer(const CsvReader *rows, uint32_t column);
double rows_number(const CsvReader *rows, uint32_t column);
