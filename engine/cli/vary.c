#include "cli/vary.h"

#include <string.h>

void cli_add_axis(Json vary, const char *field, const char *values) {
    Json axis = json_add_object(vary, NULL);
    json_add_string(axis, "field", field);
    json_add_string(axis, "values", values);
}

bool cli_add_varied(Cli *cli, Json vary) {
    Strings options = cli_option_values(cli, "--vary");
    for (size_t i = 0; i < options.count; i++) {
        if (i > 0 && text_equals(options.items[i], options.items[0]))
            continue;
        const char *option = text_as_plain(cli->arena, options.items[i]), *equals = strchr(option, '=');
        cli_add_axis(vary, arena_substring(cli->arena, option, strcspn(option, "=")),
                     equals ? equals + 1 : NULL);
    }
    return options.count > 0;
}
