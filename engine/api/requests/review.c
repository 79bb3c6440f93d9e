// Making and opening reviews (docs/reviews.md).
#include "api/session.h"
#include "base/i18n.h"
#include "base/text.h"
#include "review/figures.h"
#include "review/page_exposure.h"
#include "review/pin.h"
#include "review/view_filter.h"
#include "share/contents.h"
#include "share/upgrade.h"

#include <string.h>

// Chat programs differ; 4,000 characters pass through most. Firefox opens no address of 2^20 characters.
enum { LONGEST_LINK_FOR_CHAT = 4000, LONGEST_LINK_FOR_BROWSERS = 1000000 };

typedef struct {
    Request *request;
    Json document;
    Redactor redactor;
    bool with_source, with_tensors;
    Exposures exposures;
} Making;

static const char *string_member(Request *request, const char *key, const char *fallback) {
    return json_string_or(request->arena, request->name, request->json, key, fallback);
}

static void files_to_json(ReviewFiles files, Json list) {
    LIST_EACH (file, files) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "path", file->path);
        json_add_integer(entry, "bytes", (int64_t)file->bytes.size);
    }
}

static ReviewFiles add_side(Making *making, const char *side_name) {
    Request *request = making->request;
    const Analysis *analysis = request_analysis(request, side_name);
    if (!making->with_tensors)
        analysis = analysis_without_values(request->arena, analysis);
    ReviewContents contents =
        review_contents(&making->redactor, analysis, making->with_source, making->with_tensors);
    Json side = json_add_object(making->document, side_name);
    files_to_json(contents.files, json_add_array(side, "files"));
    json_add_copy(side, "setup", contents.setup);
    analysis_figures(analysis, json_add_object(side, "figures"));
    Json told = json_add_object(request->answer, side_name);
    files_to_json(contents.files, json_add_array(told, "files"));
    json_add_bool(told, "has_code", contents.has_code);
    if (contents.has_tensors)
        json_add_bool(told, "has_tensors", true);
    LIST_EACH (exposure, contents.exposures.list)
        if (!making->with_source)
            expose(request->arena, &making->exposures, *exposure);
    return contents.files;
}

static void add_words(Making *making) {
    Request *request = making->request;
    const char *title = string_member(request, "title", "");
    const cJSON *comments = json_array_or_null(request->arena, request->name, request->json, "comments");
    const cJSON *view = json_get(request->json, "view");
    JSON_EACH (comment, comments)
        json_required_string(request->arena, request->name, comment, "text");
    if (!json_get(request->json, "main")) {
        expose_page_states(request->arena, &making->exposures, view);
    } else if (!making->with_source) {
        comments = comments_filter(&making->redactor, comments);
        view = view_filter(&making->redactor, view);
    }
    json_add_string(making->document, "title", *title ? title : NULL);
    json_add_copy(making->document, "comments", json_first_child(comments) ? comments : NULL);
    json_add_copy(making->document, "view", view);
}

static void review_make(Request *request) {
    Arena *arena = request->arena;
    Making making = {request,
                     json_new_object(arena),
                     {arena},
                     json_bool_or(arena, request->name, request->json, "with_source", false),
                     json_bool_or(arena, request->name, request->json, "with_tensors", false)};
    Review review = {making.document.node};
    json_add_string(making.document, "model", PIPESCOPE_VERSION);
    add_words(&making);
    for (ReviewSide side = 0; side < SIDE_COUNT; side++)
        if (json_get(request->json, review_side_name(side)))
            review.files[side] = add_side(&making, review_side_name(side));
    exposures_to_json(&making.exposures, json_add_array(request->answer, "exposed"));
    const char *written = review_write(arena, &review), *page = string_member(request, "page", NULL);
    const char *link = review_as_link(arena, written, string_member(request, "base", NULL));
    json_add_string(request->answer, "link", link);
    json_add_string(request->answer, "file", review_as_file(arena, written));
    if (page)
        json_add_string(request->answer, "page",
                        review_as_page(arena, written, string_member(request, "page_name", "page"), page));
    if (strlen(link) > LONGEST_LINK_FOR_CHAT)
        json_add_string(request->answer, "too_long_for",
                        strlen(link) > LONGEST_LINK_FOR_BROWSERS ? "browsers" : "chat");
}

// Each side's files come joined in one column.
static void review_open(Request *request) {
    Arena *arena = request->arena;
    const char *text = json_required_string(arena, request->name, request->json, "text");
    Review review = review_read_upgraded(arena, string_member(request, "name", say(arena, "The link")), text);
    json_add_copy(request->answer, "review", review.document);
    for (ReviewSide side = 0; side < SIDE_COUNT; side++) {
        size_t size = 0;
        LIST_EACH (file, review.files[side])
            size += file->bytes.size;
        uint8_t *at = request_add_column(request, review_side_name(side), COLUMN_U8, size);
        LIST_EACH (file, review.files[side]) {
            memcpy(at, file->bytes.data, file->bytes.size);
            at += file->bytes.size;
        }
    }
}

static void review_check(Request *request) {
    Json today = json_new_object(request->arena);
    analysis_figures(request_analysis(request, "analysis"), today);
    json_add_string(request->answer, "difference",
                    figures_difference(request->arena, string_member(request, "model", "?"),
                                       json_get(request->json, "figures"), today.node));
}

static void pin(Request *request) {
    const Schedule *schedule = request_schedule(request, request_analysis(request, "analysis"));
    uint64_t event = json_count_or(request->arena, request->name, request->json, "event", NONE, NONE);
    if (event >= schedule->events.count)
        fail(request->arena, "%s: the timeline has no such event", request->name);
    pin_event(request->arena, schedule, (uint32_t)event, request->answer);
}

static void find_pin(Request *request) {
    const Schedule *schedule = request_schedule(request, request_analysis(request, "analysis"));
    PinnedEvent found = pin_find(request->arena, schedule, json_get(request->json, "event"));
    if (found.event != NONE)
        json_add_integer(request->answer, "event", found.event);
    json_add_bool(request->answer, "is_exact", found.is_exact);
}

const RequestType review_requests[] = {{"review_make", review_make},   {"review_open", review_open},
                                       {"review_check", review_check}, {"pin", pin},
                                       {"pin_find", find_pin},         {0}};
