// JavaScript cannot hand a function pointer to C without generating code, which the page's policy forbids.
// So progress goes through this fixed callback to the module's `onProgress`.
#include "pipescope.h"

#include <emscripten.h>

// clang-format off
EM_JS(void, tell_javascript, (const char *stage, double done, double total), {
    Module["onProgress"](stage, done, total);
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
