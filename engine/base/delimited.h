// Tables as text, as a program writes them or as a spreadsheet saves them again.
#pragma once

#include "base/list.h"

#define FIELD_SEPARATORS ",;\t|"

// Cuts a field out in place, without its quotes and the spaces around it, and in plain characters
// (text_make_plain). Returns what ended it: the separator, a line end, or 0.
char take_field(char **next, char separator, const char **field);
// Ignores letter case, spaces and underscores.
bool same_name(const char *a, const char *b);
// Also with marks between the thousands, or as a percentage.
bool parse_typed_number(const char *text, bool has_decimal_comma, double *number);
