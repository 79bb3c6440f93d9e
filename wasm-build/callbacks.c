// JavaScript cannot hand a function pointer to C without generating code, which the page's policy forbids.
// So progress and text go through these fixed callbacks to the module's `onProgress` and `onText`.
#include "pipescope.h"

#include <emscripten.h>

// clang-format off
EM_JS(void, tell_javascript, (const char *stage, double done, double total), {
    Module["onProgress"](stage, done, total);
})
EM_JS(int, hand_to_javascript, (const char *bytes, size_t size), {
    return Module["onText"](bytes, size);
})
// clang-format on

static void forward(void *user, const char *stage, double done, double total) {
    (void)user;
    tell_javascript(stage, done, total);
}

void pipescope_forward_progress(Pipescope *session);

void pipescope_forward_progress(Pipescope *session) {
    pipescope_on_progress(session, forward, NULL);
}

static int forward_text(void *user, const char *bytes, size_t size) {
    (void)user;
    return hand_to_javascript(bytes, size);
}

void pipescope_forward_text(Pipescope *session, int forwards);

void pipescope_forward_text(Pipescope *session, int forwards) {
    pipescope_on_text(session, forwards ? forward_text : NULL, NULL);
}
