// The catalogues. Each entry is PAIR(English, translation); `node wasm-build/wording.mjs` lists those that
// are missing.
#pragma once

#include "base/i18n.h"

// `code` is such as "zh" or "en-GB". NULL for English; fails for a language that we lack.
const Catalogue *catalogue_for(Arena *arena, const char *code);

// "en" or "zh": what sentences made in this arena are written in.
const char *language_of(Arena *arena);
