// Emscripten takes every standard stream for a terminal, which would put progress into a redirected log.
#include <emscripten.h>
#include <unistd.h>

// clang-format off
EM_JS(int, node_says_terminal, (int descriptor), {
    return require("tty").isatty(descriptor);
})
// clang-format on

int isatty(int descriptor) {
    return node_says_terminal(descriptor);
}
