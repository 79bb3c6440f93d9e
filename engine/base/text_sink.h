// Where a long text goes while it is made, so that it is never held whole.
#pragma once

#include "base/text.h"

// `write` returns 0 if it took the bytes. Without it, the text keeps them.
typedef struct {
    int (*write)(void *user, const char *bytes, size_t size);
    void *user;
} TextSink;

// Hands over all that the text holds, and empties it. Fails if the sink refuses.
void text_drain(Text *text, TextSink sink);
// The same once there is enough for a piece, and then reports that `done` of `total` steps are over.
void text_drain_if_full(Text *text, TextSink sink, double done, double total);
