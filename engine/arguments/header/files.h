// One text may hold several headers. Each starts with the line `#line 1 "its/path.h"`.
#pragma once

#include "arguments/header/tokens.h"

enum { LIMIT_HEADER_FILES = 256 };

typedef LIST(HeaderFile *) HeaderFiles;

// What stands before the first such line is a file called `name`.
HeaderFiles header_files(Arena *arena, const char *name, const char *text);
// The file's text, ready to be joined to others.
const char *header_file_marked(Arena *arena, const char *path, const char *text);

// What a line `#include "path"` names; NULL for any other line.
const char *header_quoted_include(Arena *arena, const CToken *line);
// The paths that one header includes in quotes.
Strings header_includes(Arena *arena, const char *name, const char *text);
// The path of `included` if it lies beside `file`, with no "." or ".." that can be taken out.
const char *header_path_beside(Arena *arena, const char *file, const char *included);
// NULL if the text does not hold it.
HeaderFile *header_find_include(Arena *arena, HeaderFiles files, const HeaderFile *from,
                                const char *included);
// A header of the vendor's toolkit, whose macros and structs are built in.
bool header_is_toolkit(const char *included);
