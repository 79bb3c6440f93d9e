#include "base/text_sink.h"

#include "base/failure.h"
#include "base/i18n.h"

enum { PIECE_BYTES = 256 * 1024 };

void text_drain(Text *text, TextSink sink) {
    if (!sink.write || !text->count)
        return;
    if (sink.write(sink.user, text->items, text->count) != 0)
        fail(text->arena, "the export could not be written");
    text->count = 0;
}

void text_drain_if_full(Text *text, TextSink sink, double done, double total) {
    if (!sink.write || text->count < PIECE_BYTES)
        return;
    text_drain(text, sink);
    report_progress(text->arena, translate(text->arena, N_("Exporting")), done, total);
}
