// The command line: the only part that does I/O. It speaks to the engine through the public header.
// A command gives up by `fail`, which prints the cause and exits with status 2.
#pragma once

#include "base/failure.h"
#include "base/json.h"
#include "base/list.h"
#include "base/shown_text.h"
#include "base/text.h"
#include "pipescope.h"

enum { EXIT_ANALYSED = 0, EXIT_GATE_TRIPPED = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *name;  // with its dashes
    const char *value; // what the help calls its value, or NULL for a switch
    const char *help;
} Option;

typedef struct {
    const char *name, *value;
} GivenOption;

typedef struct Command Command;

typedef struct {
    uint64_t device, inode;
} FileIdentity;

typedef struct {
    Arena *arena;
    Pipescope *session;
    const Command *command;
    Strings operands;
    LIST(GivenOption) options;
    LIST(FileIdentity) inputs; // none of which may be written over
    Strings passed_over;       // why, for each file in a folder that cannot be read
    size_t launch_files;       // among those that were added
    Strings array_paths;       // that were added to the session, and their ids
    Indexes array_ids;
    bool fails_gate;
    bool follows_progress, shows_progress;
    double next_progress_seconds;
} Cli;

// engine/cli/commands/NAME.c defines `const Command NAME_command`; the build lists them.
struct Command {
    const char *name, *operands, *summary;
    const Option *options;        // ended by {0}; or NULL
    const Option *shared_options; // a second such list, such as SETUP_OPTIONS
    const char *examples;         // or NULL
    int (*run)(Cli *cli);
};

// A part of the terminal report. engine/cli/sections/NAME.c defines `const ReportSection NAME_section`.
typedef struct {
    int order;                                    // lowest first; the verdict is 10, notes are 90
    void (*print)(Cli *cli, const cJSON *report); // prints nothing if the report lacks its part
    bool is_essential;                            // `run` prints it too
} ReportSection;

extern const Command *const COMMANDS[];
extern const ReportSection *const SECTIONS[];

// Every section, in order.
void cli_print_report(Cli *cli, const cJSON *report);
void cli_print_sections(Cli *cli, const cJSON *report, bool only_essential);

void cli_read_arguments(Cli *cli, int count, char **arguments);
void cli_print_help(const Command *command);
// Its value, "" for a switch, or NULL. Fails if it was given twice, with different values.
const char *cli_option(const Cli *cli, const char *name);
Strings cli_option_values(const Cli *cli, const char *name);
// False if it was not given. Fails on anything but a whole number in this range.
bool cli_whole_option(const Cli *cli, const char *name, uint64_t least, uint64_t most, uint64_t *value);
// Fails, with the command's usage, if there is none.
void cli_require_operands(const Cli *cli);

// "-" is standard input. The bytes are followed by a NUL.
Bytes cli_read_file(Cli *cli, const char *path);
// The same with no NUL, for a file that may be large: it is mapped where it can be.
Bytes cli_map_file(Cli *cli, const char *path);
const char *cli_read_text(Cli *cli, const char *path);
const cJSON *cli_read_json(Cli *cli, const char *path);
// Fails if it is one of the command's inputs.
void cli_check_output(Cli *cli, const char *path);
// "-" and NULL are standard output.
void cli_write_file(Cli *cli, const char *path, Bytes bytes);
void cli_write_parts(Cli *cli, const char *path, Bytes first, Bytes second);
void cli_write_text(Cli *cli, const char *path, const char *text);
void cli_write_json(Cli *cli, const char *path, const cJSON *json);
// The request's text goes to the file as it is made. One that is refused outright leaves the file as it was.
const cJSON *cli_ask_into_file(Cli *cli, Json request, const char *path);
void cli_protect_input(Cli *cli, const char *path);
// At most so many of its first bytes, followed by a NUL.
Bytes cli_read_start(Arena *arena, const char *path, size_t most);
// The same as cli_read_file, but the file is not protected and the bytes go with the arena.
Bytes cli_read_whole(Arena *arena, const char *path);

// A build that fails can leave a file of which only the name tells that it was to be a kernel or a launch.
bool cli_is_named_as_input(const char *path);
// As the engine names it.
const char *cli_shown_path(Cli *cli, const char *path);
// Adds a file, or every file below a folder, and appends their ids to `ids` if that has a node.
void cli_add_path(Cli *cli, const char *path, Json ids);
void cli_add_bytes(Cli *cli, const char *path, Bytes bytes, Json ids);

Json cli_new_request(Cli *cli, const char *query);
// The answer, as text that lasts until the next request, or parsed. A failed request fails the command.
const char *cli_send(Cli *cli, Json request);
const cJSON *cli_ask(Cli *cli, Json request);
void cli_fail_if_refused(Cli *cli, const char *answer);

// A line on a terminal's stderr, once a run has lasted a while.
void cli_follow_progress(Cli *cli);
void cli_show_progress(Cli *cli, const char *stage, double done, double total);
void cli_clear_progress(Cli *cli);

// Members of an answer, for printing: "" or 0 when absent. Control characters become question marks,
// so that a file cannot drive the terminal.
const char *cli_string(Cli *cli, const cJSON *object, const char *key);
const char *cli_printable(Cli *cli, const char *text);
double cli_number(const cJSON *object, const char *key);
// With commas between the thousands.
const char *cli_count(Cli *cli, const cJSON *object, const char *key);
const char *cli_count_or_dash(Cli *cli, const cJSON *object, const char *key);
// Whether a report's `run` hung or stopped on a fault, so that nothing about its speed is worth saying.
bool cli_went_wrong(const cJSON *run);
// Folded at the report's width, with `lead` before the first line and as many spaces before the others.
void cli_print_wrapped(const char *lead, const char *text);
