// A comparison for a terminal, or as Markdown for a pull request.
#include "base/i18n.h"
#include "base/shown_text.h"
#include "report/comparison_json.h"

#include <math.h>
#include <string.h>

// A comment on a pull request may have 65,536 characters.
enum { MAX_CODE_ROWS = 80, MAX_LISTED = 20, MAX_WORDS_BYTES = 1200, NAME_COLUMNS = 48 };

typedef struct {
    Text text;
    bool is_markdown;
} Page;

// In Markdown, a character reference is never
// markup, and a word joiner keeps a name from mentioning someone or becoming a link.
static const char *inert(const Page *page, const char *words) {
    Text text = text_new(page->text.arena);
    for (const char *at = text_as_shown(text.arena, words ? words : ""); *at; at++) {
        if (text.count > MAX_WORDS_BYTES && (*at & 0xc0) != 0x80)
            break;
        if (page->is_markdown && strchr("\\`*_[]<>|&~$", *at))
            text_printf(&text, "&#%d;", *at);
        else
            text_add_char(&text, *at);
        if (page->is_markdown &&
            (strchr("@#", *at) || starts_with_word(at, "://") || starts_with_word(at, "www.")))
            text_add(&text, "&#8288;");
    }
    return text_string(&text);
}

static const char *words_in(const Page *page, const cJSON *object, const char *key) {
    return inert(page, cJSON_GetStringValue(json_get(object, key)));
}

static double number_in(const cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

static const char *count_in(const Page *page, const cJSON *object, const char *key) {
    return grouped(page->text.arena, (uint64_t)number_in(object, key));
}

static void add_heading(Page *page, const char *heading) {
    text_printf(&page->text, page->is_markdown ? "\n#### %s\n\n" : "\n%s\n", heading);
}

static void add_item(Page *page, const char *item) {
    text_printf(&page->text, "%s%s\n", page->is_markdown ? "- " : "  ", item);
}

static void add_side(Page *page, const char *name, const cJSON *side) {
    Arena *arena = page->text.arena;
    Text line = text_new(arena);
    text_printf(&line, "%s %s (%s)", name, words_in(page, side, "title"), words_in(page, side, "file"));
    if (json_get(side, "chip"))
        text_printf(&line, ", %s", words_in(page, side, "chip"));
    if (json_get(side, "stop_cause")) {
        text_printf(&line, ", %s: %s", words_in(page, side, "outcome"), words_in(page, side, "stop_cause"));
    } else if (json_get(side, "cycles")) {
        text_printf(&line, ", %s", say(arena, "%s cycles", count_in(page, side, "cycles")));
        if (json_get(side, "microseconds"))
            text_printf(&line, ", %.2f µs", number_in(side, "microseconds"));
        text_printf(&line, ", %s", words_in(page, side, "basis"));
    }
    add_item(page, text_string(&line));
}

static void add_row(Page *page, const char *name, const char *before, const char *after, const char *change) {
    if (page->is_markdown)
        text_printf(&page->text, "| %s | %s | %s | %s |\n", name, before, after, change);
    else
        text_printf(&page->text, "%-*s %13s %13s %13s\n", NAME_COLUMNS, name, before, after, change);
}

static void add_table(Page *page, const char *title, const cJSON *rows) {
    Arena *arena = page->text.arena;
    if (!json_first_child(rows))
        return;
    text_add_char(&page->text, '\n');
    add_row(page, title, say(arena, "Old"), say(arena, "New"), say(arena, "Change"));
    if (page->is_markdown)
        add_row(page, "---", "--:", "--:", "--:");
    JSON_EACH (row, rows) {
        double change = number_in(row, "new") - number_in(row, "old");
        const char *sign = change > 0 ? "+" : change < 0 ? "-" : "";
        add_row(page,
                format_string(arena, "%s%s", page->is_markdown ? "" : "  ", words_in(page, row, "words")),
                count_in(page, row, "old"), count_in(page, row, "new"),
                format_string(arena, "%s%s", sign, grouped(arena, (uint64_t)fabs(change))));
    }
}

static void add_findings(Page *page, const char *heading, const cJSON *findings) {
    Arena *arena = page->text.arena;
    int count = cJSON_GetArraySize(findings), listed = 0;
    if (count)
        add_heading(page, heading);
    JSON_EACH (finding, findings)
        if (listed++ < MAX_LISTED)
            add_item(page,
                     format_string(arena, "%s, %s: %s", words_in(page, finding, "severity"),
                                   words_in(page, finding, "rule"), words_in(page, finding, "message")));
    if (count > MAX_LISTED)
        add_item(page, say(arena, "And %d more.", count - MAX_LISTED));
}

// An instruction's text is our own, with nothing from the file in it.
static void add_instruction(Page *page, char sign, const cJSON *instruction) {
    if (instruction)
        text_printf(&page->text, "%c %8s  %s\n", sign, cJSON_GetStringValue(json_get(instruction, "address")),
                    cJSON_GetStringValue(json_get(instruction, "text")));
}

static bool is_same(const cJSON *row) {
    return strcmp(cJSON_GetStringValue(json_get(row, "change")), "same") == 0;
}

// As diff does, a run of changes lists all that went before all that came.
static void add_code_rows(Page *page, const cJSON *row) {
    for (int left = MAX_CODE_ROWS; row && left > 0;) {
        if (json_get(row, "skipped"))
            text_add(&page->text, "  ...\n");
        const cJSON *first = row;
        for (; row && left > 0 && !is_same(row); row = row->next, left--)
            add_instruction(page, '-', json_get(row, "old"));
        for (; first && first != row; first = first->next)
            add_instruction(page, '+', json_get(first, "new"));
        if (row && left-- > 0) {
            add_instruction(page, ' ', json_get(row, "new"));
            row = row->next;
        }
    }
}

static void add_code(Page *page, const cJSON *code) {
    Arena *arena = page->text.arena;
    int count = cJSON_GetArraySize(json_get(code, "rows"));
    if (count == 0) {
        text_printf(&page->text, "\n%s\n", say(arena, "The code is the same."));
        return;
    }
    text_printf(&page->text, page->is_markdown ? "\n<details><summary>%s</summary>\n\n```diff\n" : "\n%s\n",
                say(arena, "Instructions: %s added, %s removed, %s changed, %s the same",
                    count_in(page, code, "added"), count_in(page, code, "removed"),
                    count_in(page, code, "changed"), count_in(page, code, "same")));
    add_code_rows(page, json_first_child(json_get(code, "rows")));
    if (count > MAX_CODE_ROWS)
        text_printf(&page->text, "  %s\n", say(arena, "The JSON and the page's Compare tab list more."));
    if (page->is_markdown)
        text_add(&page->text, "```\n\n</details>\n");
}

const char *comparison_to_text(Arena *arena, const cJSON *comparison, bool as_markdown) {
    Page page = {text_new(arena), as_markdown};
    text_printf(&page.text, as_markdown ? "### %s\n\n" : "%s\n", words_in(&page, comparison, "verdict"));
    static const char *const SENTENCES[] = {"regressions", "doubts", "reasons"};
    const char *verdict = cJSON_GetStringValue(json_get(comparison, "verdict"));
    for (size_t i = 0; i < COUNT_OF(SENTENCES); i++)
        JSON_EACH (sentence, json_get(comparison, SENTENCES[i]))
            if (strcmp(sentence->valuestring, verdict) != 0)
                text_printf(&page.text, "%s\n", inert(&page, sentence->valuestring));
    text_add_char(&page.text, '\n');
    add_side(&page, say(arena, "Old:"), json_get(comparison, "old"));
    add_side(&page, say(arena, "New:"), json_get(comparison, "new"));
    JSON_EACH (caution, json_get(comparison, "cautions"))
        add_item(&page, inert(&page, caution->valuestring));
    add_table(&page, say(arena, "Critical path, in cycles"), json_get(comparison, "causes"));
    add_table(&page, say(arena, "Busy cycles of each pipe"), json_get(comparison, "pipes"));
    const cJSON *findings = json_get(comparison, "findings");
    add_findings(&page, say(arena, "Findings that appeared"), json_get(findings, "appeared"));
    add_findings(&page, say(arena, "Findings that went"), json_get(findings, "gone"));
    if (json_get(comparison, "code"))
        add_code(&page, json_get(comparison, "code"));
    return text_string(&page.text);
}
