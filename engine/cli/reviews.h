// Operands that may be a review: a link, a review file or a saved page.
#pragma once

#include "cli/setup.h"
#include "review/review.h"

// NULL unless the operands are one review.
const Review *cli_read_review(Cli *cli, Strings operands);
// Adds what the review settled and the setup, which has the options, does not have yet.
void cli_add_review_setup(Cli *cli, const Review *review, ReviewSide side, Json setup);
// Says on stderr if the analysis has other figures than the review recorded.
void cli_check_review(Cli *cli, const Review *review, ReviewSide side, const char *analysis_id);
void cli_print_comments(Cli *cli, const Review *review);
