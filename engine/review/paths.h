// Local paths inside the names and labels that a review carries.
#pragma once

#include "base/map.h"

// One for a whole review, so that a name is changed alike in its files, its setup and its pins.
typedef struct {
    Arena *arena;
    Names hidden;
} Redactor;

// Whether a Unix, Windows or relative path stands anywhere in the text. An operator's scoped name, such as
// /encoder/MatMul, and a unit such as GB/s are none.
bool holds_path(const char *text);
// The text itself, unless it holds a path. Then it is "path-N", since nothing tells where a path with spaces
// starts or ends; only the name of a source file stays after that. Texts that differed still differ.
const char *redact(Redactor *redactor, Arena *arena, const char *text);
