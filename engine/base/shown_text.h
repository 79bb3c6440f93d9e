// Text from a file, made fit to show: it cannot drive a terminal, reorder what stands around it, or make XML
// ill-formed.
#pragma once

#include "base/arena.h"

// In place. Tabs and line ends become spaces. Other controls, bidirectional controls, non-characters and
// bytes that are not UTF-8 become question marks, one for each byte.
char *text_make_shown(char *text, bool keeps_lines);
// The same on a copy, which is one line.
char *text_as_shown(Arena *arena, const char *text);

// The columns of a terminal that the text takes: two for a Chinese character.
size_t text_columns(const char *text);
// The text itself, or as many whole characters as fit before an ellipsis.
const char *text_cut_to_columns(Arena *arena, const char *text, size_t columns);
