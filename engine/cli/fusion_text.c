#include "cli/fusion_text.h"

#include "base/i18n.h"

#include <stdio.h>
#include <string.h>

static void print_entry(Cli *cli, const cJSON *entry) {
    Text names = text_new(cli->arena);
    JSON_EACH (name, json_get(entry, "matches"))
        text_printf(&names, "%s%s", names.count ? ", " : "", cli_printable(cli, name->valuestring));
    const char *text = cli_string(cli, entry, "entry");
    cli_print_wrapped("      ", names.count ? say(cli->arena, "\"%s\" matches %.0f: %s", text,
                                                  cli_number(entry, "count"), text_string(&names))
                                            : say(cli->arena, "\"%s\" matches no kernel.", text));
}

void print_fusion_options(Cli *cli, const cJSON *options, bool lists_defaults) {
    puts(strcmp(cli_string(cli, options, "path"), "compiled") == 0
             ? say(cli->arena, "Options of the compiled-graph path (* differs from the default)")
             : say(cli->arena, "Options of the captured-graph path, release %s (* differs from the default)",
                   cli_string(cli, options, "release")));
    bool printed = false;
    JSON_EACH (option, json_get(options, "options")) {
        const char *value = cli_string(cli, option, "value");
        bool differs = strcmp(value, cli_string(cli, option, "default")) != 0;
        if (!differs && !lists_defaults && !cJSON_IsTrue(json_get(option, "given")))
            continue;
        printed = true;
        printf("  %c %s = %s\n", differs ? '*' : ' ', cli_string(cli, option, "name"),
               *value ? value : say(cli->arena, "(not set)"));
        cli_print_wrapped("      ", cli_string(cli, option, "meaning"));
        JSON_EACH (entry, cli_number(options, "kernels") > 0 ? json_get(option, "entries") : NULL)
            print_entry(cli, entry);
    }
    if (!printed)
        printf("  %s\n", say(cli->arena, "All have their defaults."));
}
