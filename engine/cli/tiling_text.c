#include "cli/tiling_text.h"

#include "base/i18n.h"

#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 64 };

static bool has_kind(Cli *cli, const cJSON *object, const char *kind) {
    return strcmp(cli_string(cli, object, "kind"), kind) == 0;
}

static void print_sentences(Cli *cli, const cJSON *sentences) {
    JSON_EACH (sentence, sentences)
        cli_print_wrapped("  - ", cli_printable(cli, sentence->valuestring));
}

void print_calculators(Cli *cli, const cJSON *answer) {
    const char *group = "";
    JSON_EACH (calculator, json_get(answer, "calculators")) {
        if (strcmp(group, cli_string(cli, calculator, "group")) != 0) {
            printf("%s%s\n", *group ? "\n" : "", cli_string(cli, calculator, "group"));
            group = cli_string(cli, calculator, "group");
        }
        Text usage = text_new(cli->arena);
        JSON_EACH (parameter, json_get(calculator, "parameters"))
            text_printf(&usage, "%s=%s ", cli_string(cli, parameter, "name"),
                        cli_string(cli, parameter, "example"));
        cli_print_wrapped(format_string(cli->arena, "  %-16s", cli_string(cli, calculator, "name")),
                          text_string(&usage));
    }
}

static const char *sizes_of(Cli *cli, const cJSON *answer) {
    if (json_get(answer, "min"))
        return say(cli->arena, "min %s, max %s bytes", cli_count(cli, answer, "min"),
                   cli_count(cli, answer, "max"));
    const char *status = cli_string(cli, answer, "status");
    if (strcmp(status, "unset") == 0)
        return say(cli->arena, "outputs left unwritten");
    return strcmp(status, "trap") == 0 ? say(cli->arena, "crashes") : say(cli->arena, "refused");
}

static const char *remark_lead(Cli *cli, const cJSON *remark) {
    if (has_kind(cli, remark, "refusal"))
        return say(cli->arena, "Why:");
    if (has_kind(cli, remark, "trap"))
        return say(cli->arena, "Trap:");
    return has_kind(cli, remark, "note") ? say(cli->arena, "Note:") : say(cli->arena, "The vendor logs:");
}

static void print_remarks(Cli *cli, const cJSON *answer) {
    JSON_EACH (remark, json_get(answer, "remarks"))
        cli_print_wrapped(format_string(cli->arena, "  %s ", remark_lead(cli, remark)),
                          cli_string(cli, remark, "message"));
    const cJSON *nearest = json_get(answer, "nearest");
    if (!nearest)
        return;
    printf("  %s\n", say(cli->arena, "The nearest call that works: %s (%s)", cli_string(cli, nearest, "call"),
                         sizes_of(cli, nearest)));
    JSON_EACH (variable, json_get(nearest, "variables"))
        printf("    %s\n", say(cli->arena, "Set %s to %s.", cli_string(cli, variable, "name"),
                               cli_count(cli, variable, "value")));
    if (json_get(nearest, "words"))
        printf("    %s\n", say(cli->arena, "Write the call as %s.", cli_string(cli, nearest, "words")));
}

static void print_step(Cli *cli, const cJSON *step) {
    printf("  %-5s = ", cli_string(cli, step, "name"));
    if (json_get(step, "formula"))
        printf("%s = ", cli_string(cli, step, "formula"));
    if (json_get(step, "numbers"))
        printf("%s = ", cli_string(cli, step, "numbers"));
    printf("%s  (%s)\n", cli_count(cli, step, "value"), cli_string(cli, step, "meaning"));
}

void print_scratch(Cli *cli, const cJSON *answer) {
    puts(say(cli->arena, "%s on architecture %.0f: %s", cli_string(cli, answer, "call"),
             cli_number(answer, "arch"), sizes_of(cli, answer)));
    print_remarks(cli, answer);
    if (json_first_child(json_get(answer, "working")))
        printf("\n%s\n", say(cli->arena, "Working"));
    JSON_EACH (step, json_get(answer, "working"))
        print_step(cli, step);
    printf("\n%s\n", say(cli->arena, "On each architecture"));
    JSON_EACH (family, json_get(answer, "families"))
        printf("  %.0f  %-14s %s\n", cli_number(family, "arch"), cli_string(cli, family, "family"),
               sizes_of(cli, family));
}

static char part_mark(Cli *cli, const cJSON *part, int index) {
    if (has_kind(cli, part, "buffer"))
        return (char)('a' + index % 26);
    return has_kind(cli, part, "scratch") ? '*' : '#';
}

// Each part is drawn in its mark, and a | stands at the end of the memory.
static void print_bar(Cli *cli, const cJSON *memory) {
    double capacity = cli_number(memory, "capacity"),
           scale = BAR_WIDTH / MAX(capacity, cli_number(memory, "used"));
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '.', BAR_WIDTH);
    int index = 0;
    JSON_EACH (part, json_get(memory, "parts")) {
        double start = cli_number(part, "offset") * scale, end = start + cli_number(part, "bytes") * scale;
        for (int cell = (int)start; cell < MIN(end, BAR_WIDTH); cell++)
            if (bar[cell] == '.' || !json_get(part, "shares"))
                bar[cell] = part_mark(cli, part, index);
        index++;
    }
    int inside = cli_number(memory, "over") > 0 ? MIN((int)(capacity * scale), BAR_WIDTH - 1) : BAR_WIDTH;
    printf("  |%.*s|%s\n", inside, bar, bar + inside);
}

static void print_memory(Cli *cli, const cJSON *memory) {
    const cJSON *first = json_first_child(json_get(memory, "parts"));
    if (!first || has_kind(cli, first, "reserved"))
        return;
    printf("\n%s\n", say(cli->arena, "%s: %s of %s bytes", cli_string(cli, memory, "name"),
                         cli_count(cli, memory, "used"), cli_count(cli, memory, "capacity")));
    print_bar(cli, memory);
    int index = 0;
    JSON_EACH (part, json_get(memory, "parts")) {
        printf("  %c %-22s %9s  %s", part_mark(cli, part, index++), cli_string(cli, part, "name"),
               cli_count(cli, part, "bytes"), cli_string(cli, part, "detail"));
        if (json_get(part, "shares"))
            printf(" (%s)", say(cli->arena, "shares with %s", cli_string(cli, part, "shares")));
        putchar('\n');
    }
    if (cli_number(memory, "over") > 0)
        printf("  %s\n", cli_string(cli, memory, "verdict"));
}

static void print_solution(Cli *cli, const cJSON *solution) {
    const char *name = cli_string(cli, solution, "variable"), *step = cli_count(cli, solution, "step");
    printf("  %s %s\n",
           json_get(solution, "largest")
               ? say(cli->arena, "%s = %s, in steps of %s.", name, cli_count(cli, solution, "largest"), step)
               : say(cli->arena, "No largest %s was found.", name),
           cli_string(cli, solution, "limit"));
}

static void print_plan(Cli *cli, const cJSON *answer) {
    printf("%s: %s\n", cli_string(cli, answer, "chip"), cli_string(cli, answer, "verdict"));
    JSON_EACH (memory, json_get(answer, "memories"))
        print_memory(cli, memory);
    JSON_EACH (call, json_get(answer, "calls")) {
        printf("\n%s: %s\n", cli_string(cli, call, "call"), sizes_of(cli, call));
        print_remarks(cli, call);
    }
    if (json_first_child(json_get(answer, "solutions")))
        printf("\n%s\n", say(cli->arena, "Largest tile, for each variable with the others as they are"));
    JSON_EACH (solution, json_get(answer, "solutions"))
        print_solution(cli, solution);
    if (json_first_child(json_get(answer, "notes")))
        printf("\n%s\n", say(cli->arena, "Notes"));
    print_sentences(cli, json_get(answer, "notes"));
}

static bool is_empty(Cli *cli, const cJSON *answer) {
    JSON_EACH (memory, json_get(answer, "memories"))
        JSON_EACH (part, json_get(memory, "parts"))
            if (!has_kind(cli, part, "reserved"))
                return false;
    return true;
}

void print_budget(Cli *cli, const cJSON *answer) {
    const cJSON *message = json_get(answer, "message");
    bool shows_plan = !message || !is_empty(cli, answer);
    if (shows_plan)
        print_plan(cli, answer);
    if (message) {
        printf("%s%s\n", shows_plan ? "\n" : "", say(cli->arena, "The compiler's message"));
        print_sentences(cli, json_get(message, "explanation"));
    }
}
