// From operands and options to an analysis. A review may stand in place of the files.
#pragma once

#include "cli/reviews.h"

// Adds the operands, and appends their ids to `ids` if that has a node.
void cli_add_operands(Cli *cli, Json ids);
// Both add the files, and return the "analyze" request for them with the options as its setup.
Json cli_analyze_request(Cli *cli, Strings paths, const char *analysis_id);
Json cli_review_request(Cli *cli, const Review *review, ReviewSide side, const char *analysis_id);
// In place of what the options or a review gave.
void cli_replace_in_setup(Json request, const char *key, const cJSON *value);

// Both forms last.
typedef struct {
    const char *text;
    const cJSON *tree;
} Report;

// Sends the request, and says on stderr which operands were of no use, and what else they hold.
Report cli_analyze(Cli *cli, Json request);
// The same with nothing on stderr.
Report cli_analyze_quietly(Cli *cli, Json request);
