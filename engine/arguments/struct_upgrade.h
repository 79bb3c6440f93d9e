// Keeps the figures of a review that version 0.1.0 stored with a struct.
#pragma once

#include "base/json.h"

// `edits` is of a tree that json_parse made, or NULL. Later versions store "struct_type" with every struct,
// so theirs are left as they are.
void struct_upgrade_edits(Arena *arena, cJSON *edits);
