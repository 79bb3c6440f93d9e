#pragma once

#include "review/review.h"

// As review_read, with what version 0.1.0 stored brought up to date.
Review review_read_upgraded(Arena *arena, const char *name, const char *text);
