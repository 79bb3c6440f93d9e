#pragma once

#include "base/json.h"
#include "measured/profile.h"

// The report's "measured" (docs/measured.md).
void profile_to_json(const Profile *profile, Json measured);

typedef struct {
    size_t first, count;
    const char *sort; // a column's name, or NULL for the file's order
    bool descending;
    const char *filter;         // keeps the rows with this in some text, in any letter case; or NULL
    const char *subject_prefix; // with a row's first cell, the id of the subject that the row opens; or NULL
} TableWindow;

// Columns with no value in any row are left out.
void table_to_json(const Profile *profile, const Table *table, const TableWindow *window, Json answer);
