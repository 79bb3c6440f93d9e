#include "language/language.h"
#include "api/session.h"

// Sentences that an open analysis has already made stay as they are, until it is made again.
static void set_language(Request *request) {
    Pipescope *session = request->session;
    const char *code = json_required_string(request->arena, request->name, request->json, "language");
    Arena *arena = arena_new(request->arena);
    const Catalogue *catalogue = catalogue_for(arena, code);
    json_add_string(request->answer, "language", catalogue ? "zh" : "en");
    request_seal(request);
    arena_free(session->language_arena);
    arena_adopt(session->arena, session->language_arena = arena);
    session->context.catalogue = catalogue;
}

const RequestType language_requests[] = {{"language", set_language}, {0}};
