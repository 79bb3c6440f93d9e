#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

enum { LISTED_ADDRESSES = 8 };
static const char INDENT[] = "           ";

static void print_hang(Cli *cli, const cJSON *hang) {
    const cJSON *waiters = json_get(hang, "waiters");
    bool is_cycle = cJSON_IsTrue(json_get(hang, "is_cycle"));
    JSON_EACH (waiter, waiters) {
        printf("%s%s %s %s, %s at %s\n", INDENT,
               !is_cycle                  ? "->"
               : waiter == waiters->child ? "+->"
                                          : "|  ",
               cli_string(cli, waiter, "core"), cli_string(cli, waiter, "pipe"),
               cli_string(cli, waiter, "instruction"), cli_string(cli, waiter, "address"));
        const char *lead = !is_cycle ? "     " : waiter->next ? "|     " : "+---- ";
        printf("%s%s%s\n", INDENT, lead, cli_string(cli, waiter, "reason"));
    }
}

static void print_places(Cli *cli, const cJSON *finding) {
    Text text = text_new(cli->arena);
    int count = 0;
    JSON_EACH (address, json_get(finding, "addresses"))
        if (count++ < LISTED_ADDRESSES)
            text_printf(&text, "%s%s", count > 1 ? ", " : "", address->valuestring);
    const char *places = count > LISTED_ADDRESSES
                             ? say(cli->arena, "%s and %d more", text_string(&text), count - LISTED_ADDRESSES)
                             : text_string(&text);
    const char *times = cli_count(cli, finding, "count");
    if (count > 0)
        cli_print_wrapped(INDENT, say(cli->arena, "At %s. Count: %s.", places, times));
}

static bool is_simulated(Cli *cli, const cJSON *report, const char *id) {
    JSON_EACH (what_if, json_get(json_get(report, "checks"), "what_ifs"))
        if (strcmp(cli_string(cli, what_if, "id"), id) == 0)
            return cJSON_IsTrue(json_get(what_if, "is_simulated"));
    return true;
}

static void print_gain(Cli *cli, const cJSON *report, const cJSON *finding) {
    double gain = cli_number(finding, "gain_cycles");
    double total = cli_number(json_first_child(json_get(report, "schedules")), "cycles");
    const char *id = cli_string(cli, finding, "what_if"), *words;
    if (gain > 0 && gain < 2 && total > 0)
        words = say(cli->arena, "Modelled gain: 1 cycle.");
    else if (gain > 0 && total > 0 && json_get(finding, "is_upper_bound"))
        words = say(cli->arena, "Modelled gain: up to %s cycles (%.1f%%).",
                    grouped(cli->arena, (uint64_t)gain), 100 * gain / total);
    else if (gain > 0 && total > 0)
        words = say(cli->arena, "Modelled gain: %s cycles (%.1f%%).", grouped(cli->arena, (uint64_t)gain),
                    100 * gain / total);
    else if (!*id)
        return;
    else
        words = is_simulated(cli, report, id) ? say(cli->arena, "Modelled gain: none.")
                                              : say(cli->arena, "Gain not simulated.");
    if (json_get(finding, "is_sampled"))
        words = say(cli->arena, "%s Scaled from a part of the launch.", words);
    cli_print_wrapped(
        INDENT, *id ? format_string(cli->arena, "%s %s", words, say(cli->arena, "What-if: %s", id)) : words);
}

static void print_source(Cli *cli, const cJSON *source) {
    const char *shown = cli_string(cli, source, json_get(source, "text") ? "text" : "call");
    if (source)
        printf("%s%s:%.0f%s%s\n", INDENT, base_name(cli_string(cli, source, "file")),
               cli_number(source, "line"), *shown ? ": " : "", shown);
}

static void print_finding(Cli *cli, const cJSON *report, const cJSON *finding) {
    const char *rule = cli_string(cli, finding, "rule");
    cli_print_wrapped(format_string(cli->arena, "  %-8s ", cli_string(cli, finding, "severity")),
                      format_string(cli->arena, "%s [%s]", cli_string(cli, finding, "message"), rule));
    if (strcmp(rule, "deadlock") == 0)
        print_hang(cli, json_get(json_get(report, "checks"), "hang"));
    print_source(cli, json_get(finding, "source"));
    if (json_get(finding, "remedy"))
        cli_print_wrapped(INDENT, say(cli->arena, "Remedy: %s", cli_string(cli, finding, "remedy")));
    print_places(cli, finding);
    print_gain(cli, report, finding);
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *findings = json_get(report, "findings"), *checks = json_get(report, "checks");
    const cJSON *unchecked = json_get(checks, "unchecked"), *what_if = json_get(report, "what_if");
    const cJSON *incomplete = json_get(report, "incomplete");
    if (json_first_child(findings))
        printf("\n%s\n", say(cli->arena, "Findings"));
    else if (checks && !json_first_child(incomplete) && !cli->fails_gate)
        printf("\n%s\n", say(cli->arena, "No findings"));
    JSON_EACH (finding, findings)
        print_finding(cli, report, finding);
    if (cJSON_IsTrue(json_get(checks, "can_do_more")))
        cli_print_wrapped(
            "  ",
            say(cli->arena,
                "The launch is long, so only a part was tried; `pipescope what-if` simulates all of it."));
    if (what_if)
        printf("\n%s\n", say(cli->arena, "%s: %s cycles (modelled)", cli_string(cli, what_if, "title"),
                             cli_count(cli, what_if, "cycles")));
    if (!json_get(report, "code"))
        return;
    if (json_first_child(unchecked) || json_first_child(incomplete))
        printf("\n%s\n", say(cli->arena, "Not checked"));
    JSON_EACH (sentence, checks ? unchecked : incomplete) // those of the files are among the notes
        cli_print_wrapped("  - ", cli_printable(cli, sentence->valuestring));
}

const ReportSection findings_section = {40, print, true};
