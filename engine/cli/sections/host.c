// What an operator's tiling function was given, and what it answered.
#include "cli/cli.h"

#include <stdio.h>

static void print_tensors(Cli *cli, const char *lead, const cJSON *tensors) {
    Text text = text_new(cli->arena);
    JSON_EACH (tensor, tensors) {
        text_printf(&text, "%s%s=%s:", text.count ? ", " : "", cli_string(cli, tensor, "name"),
                    cli_string(cli, tensor, "dtype"));
        JSON_EACH (size, json_get(tensor, "shape"))
            text_printf(&text, "%.0f%s", size->valuedouble, size->next ? "x" : "");
        const char *source =
            cJSON_IsTrue(json_get(tensor, "is_assumed")) ? "assumed" : cli_string(cli, tensor, "source");
        if (*source && !same_word(source, "given"))
            text_printf(&text, " (%s)", source);
    }
    if (text.count)
        cli_print_wrapped(lead, text_string(&text));
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *host = json_get(report, "host");
    if (!host)
        return;
    printf("\nTiling function, interpreted for %s\n", cli_string(cli, host, "architecture"));
    print_tensors(cli, "  Inputs    ", json_get(host, "inputs"));
    print_tensors(cli, "  Outputs   ", json_get(host, "outputs"));
    if (!json_get(host, "tiling_key"))
        return;
    printf("  Answer    key %s, blocks %s, workspace %s B\n", cli_string(cli, host, "tiling_key"),
           cli_count(cli, host, "blocks"), cli_count(cli, host, "workspace"));
    if (json_get(host, "kernel"))
        printf("  Kernel    %s; \"pipescope launch\" lists its tiling fields\n",
               cli_string(cli, host, "kernel"));
}

const ReportSection host_section = {12, print, true};
