// What a run with values was given, whether its results are as expected, and what they rest on.
#include "cli/cli.h"

#include <stdio.h>

static void print_tensor(Cli *cli, const cJSON *values, const cJSON *tensor) {
    const char *start = cli_string(cli, tensor, "start");
    bool is_written = cJSON_IsTrue(json_get(tensor, "is_written"));
    bool is_input = word_in(cli_string(cli, tensor, "role"), "in") != NULL;
    if (same_word(start, "launch") || (same_word(start, "zeros") && !is_written && !json_get(tensor, "role")))
        return;
    Text text = text_new(cli->arena);
    text_add(&text, cli_string(cli, tensor, "dtype"));
    JSON_EACH (size, json_get(tensor, "shape"))
        text_printf(&text, "%s%.0f", size == json_get(tensor, "shape")->child ? ":" : "x", size->valuedouble);
    const char *lead = text.count ? ", " : "";
    if (same_word(start, "array"))
        text_printf(&text, "%sfrom %s", lead, cli_string(cli, tensor, "file"));
    else if (same_word(start, "random"))
        text_printf(&text, "%sdrawn with seed %.0f", lead, cli_number(values, "seed"));
    else if (is_input)
        text_printf(&text, "%sall zeros, since it was not given", lead);
    if (is_written || !is_input)
        text_printf(&text, "%s%s", text.count ? ", " : "", is_written ? "written" : "not written");
    cli_print_wrapped(format_string(cli->arena, "  %-9s ", cli_string(cli, tensor, "name")),
                      text_string(&text));
}

static void print_check(Cli *cli, const cJSON *check) {
    const char *name = cli_string(cli, check, "name"), *file = cli_string(cli, check, "file");
    const char *elements = cli_count(cli, check, "elements"),
               *worst = cli_string(cli, json_get(check, "worst"), "text");
    const char *tolerance = format_string(cli->arena, "rtol %g and atol %g", cli_number(check, "rtol"),
                                          cli_number(check, "atol"));
    if (cli_number(check, "wrong") > 0)
        cli_print_wrapped("  Wrong     ",
                          format_string(cli->arena,
                                        "%s differs from %s in %s of %s elements, at %s. At worst, %s.", name,
                                        file, cli_count(cli, check, "wrong"), elements, tolerance, worst));
    else if (cli_number(check, "different") > 0)
        cli_print_wrapped("  Right     ",
                          format_string(cli->arena, "%s matches %s in all %s elements, at %s. At worst, %s.",
                                        name, file, elements, tolerance, worst));
    else
        cli_print_wrapped("  Right     ", format_string(cli->arena, "%s equals %s in all %s elements.", name,
                                                        file, elements));
}

static void print(Cli *cli, const cJSON *report) {
    const cJSON *values = json_get(report, "values");
    if (!values)
        return;
    puts(cJSON_IsTrue(json_get(values, "is_complete")) ? "\nValues" : "\nValues, until it stopped");
    JSON_EACH (tensor, json_get(values, "tensors"))
        print_tensor(cli, values, tensor);
    JSON_EACH (check, json_get(values, "expected"))
        print_check(cli, check);
    JSON_EACH (doubt, json_get(values, "rests_on"))
        cli_print_wrapped("  Rests on  ",
                          format_string(cli->arena, "%s (first at %s)", cli_string(cli, doubt, "sentence"),
                                        cli_string(cli, doubt, "address")));
}

const ReportSection values_section = {14, print, true};
