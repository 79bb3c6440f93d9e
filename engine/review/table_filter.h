// Tables written again with their numbers and names, but no title, comment or column of remarks.
#pragma once

#include "measured/table.h"
#include "review/paths.h"

// A profile's. `text` is what the table was read from.
const char *table_filter(Redactor *redactor, const Table *table, const char *text);
// PyPTO's.
const char *rows_filter(Redactor *redactor, const char *text);
