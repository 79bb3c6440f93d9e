#include "review/paths.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_EXTENSION_LENGTH = 5 };

static const char WORD_ENDS[] = " \t\n\"'`=,;|<>()[]{}";
static const char *const *const RELATIVE_STARTS = STRING_LIST("./", "../", "~/", ".\\", "..\\", "~\\");
static const char *const *const USUAL_ROOTS = STRING_LIST("/home", "/Users", "/root", "/tmp", "/mnt", "/opt",
                                                          "/usr", "/var", "/data", "/work", "/Volumes");
static const char *const SOURCE_EXTENSIONS[] = {".py", ".cpp", ".cc", ".c", ".hpp", ".h", ".cce", ".asc"};

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

// Where the ".py" of "main.py:12" starts, or NULL.
static const char *extension_in(const char *name, const char *end) {
    for (const char *dot = name + 1; dot + 1 < end; dot++) {
        if (*dot != '.' || !isalpha((unsigned char)dot[1]))
            continue;
        const char *after = dot + 1;
        while (after < end && isalnum((unsigned char)*after))
            after++;
        if (after - dot - 1 <= MAX_EXTENSION_LENGTH && (after == end || strchr(":#", *after)))
            return dot;
    }
    return NULL;
}

static bool word_is_path(const char *word, const char *end) {
    const char *name = word;
    size_t separators = 0;
    for (const char *at = word; at < end; at++) {
        if (!is_separator(*at))
            continue;
        bool follows_drive = at > word && at[-1] == ':';
        bool follows_flag = at == word + 2 && *word == '-'; // -I/include
        if (follows_drive || follows_flag || text_starts_with(at, "/home/"))
            return true;
        separators++;
        name = at + 1;
    }
    if (!separators)
        return false;
    if (extension_in(name, end) || text_matches_any(text_starts_with, word, RELATIVE_STARTS) ||
        text_matches_any(text_starts_with, word, USUAL_ROOTS))
        return true;
    bool is_operator = *word == '/' && isupper((unsigned char)*name);
    bool has_root = is_separator(*word) || *word == '$' || *word == '%';
    return has_root && separators > 1 && (size_t)(end - word) > separators && !is_operator;
}

bool holds_path(const char *text) {
    if (!strpbrk(text, "/\\"))
        return false;
    for (const char *word = text; *word; word += strspn(word, WORD_ENDS)) {
        const char *end = word + strcspn(word, WORD_ENDS);
        if (word_is_path(word, end))
            return true;
        word = end;
    }
    return false;
}

static bool starts_with_source_file(const char *text) {
    const char *extension = extension_in(text, text + strcspn(text, WORD_ENDS));
    for (size_t i = 0; extension && i < COUNT_OF(SOURCE_EXTENSIONS); i++)
        if (starts_with_word(extension, SOURCE_EXTENSIONS[i]) &&
            !isalnum((unsigned char)extension[strlen(SOURCE_EXTENSIONS[i])]))
            return true;
    return false;
}

const char *redact(Redactor *redactor, Arena *arena, const char *text) {
    if (!holds_path(text))
        return text;
    const char *name = base_name(text);
    size_t hidden = starts_with_source_file(name) ? (size_t)(name - text) - 1 : strlen(text);
    uint32_t number = names_add_substring(redactor->arena, &redactor->hidden, text, hidden);
    return format_string(arena, "path-%u%s", number + 1, text + hidden);
}
