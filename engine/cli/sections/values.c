// What a run with values was given, whether its results are as expected, and what they rest on.
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static const char INDENT[] = "            ";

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

static const char *numbers_text(Cli *cli, const cJSON *numbers) {
    Text text = text_new(cli->arena);
    text_printf(&text, "%s =", cli_string(cli, numbers, "place"));
    JSON_EACH (value, json_get(numbers, "values"))
        text_printf(&text, " %s", value->valuestring);
    if (cli_number(numbers, "count") > cJSON_GetArraySize(json_get(numbers, "values")))
        text_printf(&text, " ... (%s in all)", cli_count(cli, numbers, "count"));
    const char *origin = cli_string(cli, numbers, "origin");
    if (json_get(numbers, "step"))
        text_printf(&text, ", by step %.0f", cli_number(numbers, "step") + 1);
    else if (*origin)
        text_add(&text, same_word(origin, "start")       ? ", as at the start"
                        : same_word(origin, "unwritten") ? ", which nothing wrote"
                                                         : ", by an earlier step");
    return text_string(&text);
}

static void print_step(Cli *cli, const cJSON *step, int number) {
    static const char WITHIN[] = "                ", FROM[] = "                from ";
    const cJSON *source = json_get(step, "source");
    cli_print_wrapped(format_string(cli->arena, "%s%2d  ", INDENT, number),
                      format_string(cli->arena, "%s at %s, on %s: %s", cli_string(cli, step, "instruction"),
                                    cli_string(cli, step, "address"), cli_string(cli, step, "core"),
                                    numbers_text(cli, json_get(step, "result"))));
    if (source)
        printf("%s%s:%.0f  %s\n", WITHIN, base_name(cli_string(cli, source, "file")),
               cli_number(source, "line"),
               cli_string(cli, source, json_get(source, "text") ? "text" : "call"));
    if (json_get(step, "remark"))
        cli_print_wrapped(WITHIN, cli_string(cli, step, "remark"));
    if (json_get(step, "scalar"))
        printf("%sthe scalar %s\n", FROM, cli_string(cli, step, "scalar"));
    JSON_EACH (operand, json_get(step, "operands"))
        cli_print_wrapped(FROM, numbers_text(cli, operand));
}

static void print_trail(Cli *cli, const char *lead, const cJSON *trail) {
    int number = 0;
    cli_print_wrapped(lead, cli_string(cli, trail, "sentence"));
    JSON_EACH (step, json_get(trail, "steps"))
        print_step(cli, step, ++number);
    if (json_get(trail, "unfollowed"))
        cli_print_wrapped(INDENT, cli_string(cli, trail, "unfollowed"));
}

static void print_why(Cli *cli, const cJSON *check) {
    bool has_mixed = false;
    JSON_EACH (sentence, json_get(check, "pattern"))
        cli_print_wrapped(INDENT, cli_printable(cli, sentence->valuestring));
    JSON_EACH (line, json_get(check, "sketch")) {
        printf("%s[%s]\n", INDENT, line->valuestring);
        has_mixed |= strchr(line->valuestring, 'x') != NULL;
    }
    printf("%s. right   X wrong%s\n", INDENT, has_mixed ? "   x partly wrong" : "");
    if (json_get(check, "first"))
        print_trail(cli, "  The first ", json_get(check, "first"));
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
    if (json_get(check, "pattern"))
        print_why(cli, check);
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
    JSON_EACH (origin, json_get(values, "non_finite"))
        print_trail(cli, "  Inf, NaN  ", origin);
    JSON_EACH (doubt, json_get(values, "rests_on"))
        cli_print_wrapped("  Rests on  ",
                          format_string(cli->arena, "%s (first at %s)", cli_string(cli, doubt, "sentence"),
                                        cli_string(cli, doubt, "address")));
}

const ReportSection values_section = {14, print, true};
