// Operands that may be a review: a link, a review file or a saved page.
#pragma once

#include "cli/setup.h"
#include "review/review.h"

// NULL unless the operands are one review.
const Review *cli_read_review(Cli *cli, Strings operands);
// Like cli_analyze_request, for one side of a review. Options win over the review's setup.
Json cli_review_request(Cli *cli, const Review *review, ReviewSide side, const char *slot);
// Says on stderr if the analysis in the slot has other figures than the review recorded.
void cli_check_review(Cli *cli, const Review *review, ReviewSide side, const char *slot);
void cli_print_comments(Cli *cli, const Review *review);
