#include "base/i18n.h"
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

enum { LISTED_SOUND_TENSORS = 16 };

static void add_figure(Cli *cli, Text *text, const cJSON *tensor, const char *key, const char *words) {
    double bytes = cli_number(tensor, key);
    if (bytes > 0)
        text_printf(text, "%s%s %s", text->count ? ", " : "",
                    bytes == cli_number(tensor, "bytes") && !strstr(key, "outside")
                        ? "all"
                        : format_string(cli->arena, "%s B", grouped(cli->arena, (uint64_t)bytes)),
                    words);
}

static void print_tensor(Cli *cli, const cJSON *tensor) {
    Text text = text_new(cli->arena);
    add_figure(cli, &text, tensor, "read_bytes", "read");
    if (!json_get(tensor, "read_bytes"))
        text_add(&text, "reads not counted");
    add_figure(cli, &text, tensor, "written_bytes", "written");
    add_figure(cli, &text, tensor, "unwritten_bytes", "never written");
    add_figure(cli, &text, tensor, "rewritten_bytes", "written twice");
    add_figure(cli, &text, tensor, "read_outside_bytes", "read outside");
    add_figure(cli, &text, tensor, "written_outside_bytes", "written outside");
    if (!text.count)
        text_add(&text, "no access seen");
    const cJSON *doubts = json_get(tensor, "unchecked");
    JSON_EACH (doubt, doubts)
        text_printf(&text, "%s%s", doubt == doubts->child ? "; not checked in full: " : ", ",
                    doubt->valuestring);
    const char *size =
        json_get(tensor, "bytes") ? byte_size(cli->arena, (uint64_t)cli_number(tensor, "bytes")) : "?";
    cli_print_wrapped(format_string(cli->arena, "  %-10s %9s  ", cli_string(cli, tensor, "name"), size),
                      text_string(&text));
    if (json_get(tensor, "sketch"))
        printf("%24s%s\n", "", cli_string(cli, tensor, "sketch"));
}

static void print_legend(Cli *cli, const char *signs) {
    static const char *const MEANINGS[] = {"# written",      "r read",           "_ untouched",
                                           "+ added to",     ". has a gap",      "2 written twice",
                                           "? read outside", "! written outside"};
    Text text = text_new(cli->arena);
    for (size_t i = 0; i < COUNT_OF(MEANINGS); i++)
        if (strchr(signs, *MEANINGS[i]))
            text_printf(&text, "%s%s", text.count ? "   " : "", MEANINGS[i]);
    if (text.count)
        printf("%24s%s\n", "", text_string(&text));
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *tensors = json_get(report, "tensors");
    if (!json_first_child(tensors))
        return;
    puts("\nTensors");
    Text signs = text_new(cli->arena);
    int sound = 0;
    JSON_EACH (tensor, tensors) {
        if (json_get(tensor, "sketch") || sound++ < LISTED_SOUND_TENSORS)
            print_tensor(cli, tensor);
        text_add(&signs, cli_string(cli, tensor, "sketch"));
    }
    print_legend(cli, text_string(&signs));
    if (sound > LISTED_SOUND_TENSORS)
        printf("  and %d more, which --json lists\n", sound - LISTED_SOUND_TENSORS);
}

const ReportSection tensors_section = {41, print};
