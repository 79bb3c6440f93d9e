// The vendor's tables, as it writes them or as a spreadsheet saves them again. They are told by their
// columns.
#pragma once

#include "measured/table.h"

// TABLE_OTHER if the text is none of them.
TableKind csv_recognise(Arena *scratch, const char *text);
// For text that csv_recognise accepted. op_basic_info.txt becomes a table of one row.
Table *csv_read(Arena *arena, const char *path, const char *text);
