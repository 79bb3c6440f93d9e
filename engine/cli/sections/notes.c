#include "cli/cli.h"

#include <stdio.h>

static void print(Cli *cli, const cJSON *report) {
    const cJSON *notes = json_get(report, "notes");
    if (json_first_child(notes))
        puts("\nNotes");
    JSON_EACH (note, notes)
        cli_print_wrapped("  - ", cli_printable(cli, note->valuestring));
}

const ReportSection notes_section = {90, print, true};
