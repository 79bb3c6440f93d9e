#include "base/i18n.h"
#include "cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { REPORT_WIDTH = 100 };

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void cli_show_progress(Cli *cli, const char *stage, double done, double total) {
    double now = seconds_now();
    if (!cli->follows_progress || now < cli->next_progress_seconds)
        return;
    cli->next_progress_seconds = now + 0.1;
    cli->shows_progress = true;
    if (total > 0)
        fprintf(stderr, "\r\033[K%s: %.0f%%", stage, 100 * done / total);
    else
        fprintf(stderr, "\r\033[K%s: %.0f", stage, done);
}

static void show_progress(void *cli, const char *stage, double done, double total) {
    cli_show_progress(cli, stage, done, total);
}

void cli_follow_progress(Cli *cli) {
    cli->next_progress_seconds = seconds_now() + 0.3;
    cli->follows_progress = isatty(STDERR_FILENO);
    if (cli->follows_progress)
        pipescope_on_progress(cli->session, show_progress, cli);
}

void cli_clear_progress(Cli *cli) {
    if (cli->shows_progress)
        fputs("\r\033[K", stderr);
    cli->shows_progress = false;
}

const char *cli_printable(Cli *cli, const char *text) {
    return text_as_shown(cli->arena, text);
}

const char *cli_string(Cli *cli, const cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    return cJSON_IsString(member) ? cli_printable(cli, member->valuestring) : "";
}

double cli_number(const cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    uint64_t whole;
    if (cJSON_IsNumber(member))
        return member->valuedouble;
    return json_integer(member, &whole) ? (double)whole : 0;
}

const char *cli_count(Cli *cli, const cJSON *object, const char *key) {
    double number = cli_number(object, key);
    return format_string(cli->arena, "%s%s", number <= -1 ? "-" : "",
                         grouped(cli->arena, (uint64_t)MIN(fabs(number), 1e19)));
}

const char *cli_count_or_dash(Cli *cli, const cJSON *object, const char *key) {
    return json_get(object, key) ? cli_count(cli, object, key) : "-";
}

void cli_print_wrapped(const char *lead, const char *text) {
    size_t indent = strlen(lead), column = indent;
    fputs(lead, stdout);
    while (*text) {
        size_t length = strcspn(text, " ");
        if (column > indent && column + 1 + length > REPORT_WIDTH) {
            printf("\n%*s", (int)indent, "");
            column = indent;
        }
        column += (size_t)printf("%s%.*s", column > indent ? " " : "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

bool cli_went_wrong(const cJSON *run) {
    const char *outcome = cJSON_GetStringValue(json_get(run, "outcome"));
    return outcome && (same_word(outcome, "deadlock") || same_word(outcome, "fault"));
}
