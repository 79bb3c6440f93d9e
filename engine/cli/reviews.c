#include "cli/reviews.h"

#include "base/encoding.h"
#include "base/i18n.h"
#include "share/upgrade.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 8192 };

static bool starts_as_review(Cli *cli, const char *path) {
    const char *text = text_decode(cli->arena, cli_read_start(cli->arena, path, HEAD_BYTES), NULL);
    return text && review_recognise(text);
}

const Review *cli_read_review(Cli *cli, Strings operands) {
    if (operands.count != 1)
        return NULL;
    const char *operand = operands.items[0];
    struct stat status;
    bool is_link = strstr(operand, REVIEW_MARK);
    if (!is_link &&
        (stat(operand, &status) != 0 || !S_ISREG(status.st_mode) || !starts_as_review(cli, operand)))
        return NULL;
    Review *review = NEW(cli->arena, Review);
    *review = is_link ? review_read_upgraded(cli->arena, say(cli->arena, "The link"), operand)
                      : review_read_upgraded(cli->arena, operand, cli_read_text(cli, operand));
    if (review->files[SIDE_MAIN].count == 0)
        fail(cli->arena, "The review holds no files, only the state of a page. Open it in the browser.");
    return review;
}

static void add_absent(Json object, const cJSON *members) {
    JSON_EACH (member, cJSON_IsObject(members) ? members : NULL)
        if (!json_get(object.node, member->string))
            json_add_copy(object, member->string, member);
}

// Values are set in order, and one field has several names, so those of the options must come last.
static void put_first(Json edits, const char *key, const cJSON *earlier) {
    const cJSON *given = cJSON_DetachItemFromObjectCaseSensitive(edits.node, key);
    if (!given)
        return;
    Json joined = json_add_object(edits, key);
    JSON_EACH (member, cJSON_IsObject(earlier) ? earlier : NULL)
        if (!json_get(given, member->string))
            json_add_copy(joined, member->string, member);
    JSON_EACH (member, given)
        json_add_copy(joined, member->string, member);
}

void cli_add_review_setup(Cli *cli, const Review *review, ReviewSide side, Json setup) {
    static const char *const SETTLED[] = {"--kernel", "--subject", "--setup"};
    for (size_t i = 0; i < COUNT_OF(SETTLED); i++)
        if (cli_option(cli, SETTLED[i]))
            fail(cli->arena, "%s cannot be used with a review, which has settled it", SETTLED[i]);
    const cJSON *own = json_get(json_get(review->document, review_side_name(side)), "setup");
    const cJSON *own_edits = json_get(own, "edits");
    if (json_get(setup.node, "edits")) {
        Json edits = json_object_member(setup, "edits");
        put_first(edits, "values", json_get(own_edits, "values"));
        put_first(edits, "branches", json_get(own_edits, "branches"));
        add_absent(edits, own_edits);
    }
    add_absent(setup, own);
}

void cli_check_review(Cli *cli, const Review *review, ReviewSide side, const char *analysis_id) {
    for (const Option *option = SETUP_OPTIONS; option->name; option++)
        if (cli_option_values(cli, option->name).count)
            return; // other figures were asked for
    Json request = cli_new_request(cli, "review_check");
    json_add_string(request, "analysis", analysis_id);
    json_add_copy(request, "model", json_get(review->document, "model"));
    json_add_copy(request, "figures",
                  json_get(json_get(review->document, review_side_name(side)), "figures"));
    const char *difference = cli_string(cli, cli_ask(cli, request), "difference");
    if (*difference)
        fprintf(stderr, "pipescope: %s\n", difference);
}

static const char *place_of(Cli *cli, const cJSON *pin) {
    const cJSON *event = json_get(pin, "event"), *from = json_first_child(json_get(pin, "range"));
    if (event)
        return say(cli->arena, "%s on %s %s, at cycle %.0f", cli_string(cli, event, "label"),
                   cli_string(cli, event, "core"), cli_string(cli, event, "lane"), cli_number(event, "time"));
    if (from && from->next)
        return say(cli->arena, "Cycles %.0f to %.0f", from->valuedouble, from->next->valuedouble);
    return cli_string(cli, pin, "address");
}

void cli_print_comments(Cli *cli, const Review *review) {
    const cJSON *comments = json_get(review->document, "comments");
    const char *title = cli_string(cli, review->document, "title");
    if (*title || json_first_child(comments))
        printf("\n%s\n", *title ? say(cli->arena, "Review: %s", title) : say(cli->arena, "Review"));
    int number = 0;
    JSON_EACH (comment, comments) {
        char *text = arena_string(cli->arena, json_get(comment, "text")->valuestring);
        for (char *at = text; (at = strchr(at, '\n'));)
            *at = ' ';
        const char *place = place_of(cli, json_get(comment, "pin"));
        cli_print_wrapped(
            format_string(cli->arena, "  %d. ", ++number),
            format_string(cli->arena, "%s%s%s", place, *place ? ": " : "", cli_printable(cli, text)));
    }
}
