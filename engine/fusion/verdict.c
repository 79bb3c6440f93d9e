// A fused kernel in sentences: what it gains, what more it could, and what that rests on.
#include "base/i18n.h"
#include "base/text.h"
#include "fusion/fusion.h"

static const double MIN_PUBLISHED_GAIN = 0.02, MAX_PUBLISHED_GAIN = 0.20;

static double gain_of(const Fusion *fusion) {
    return fusion->separate->cycles > 0 ? 1 - fusion->fused->cycles / fusion->separate->cycles : 0;
}

const char *fusion_verdict(Arena *arena, const Fusion *fusion) {
    if (fusion->hangs)
        return say(arena, "The fused kernel hangs: a queue waits for something that never comes.");
    double mhz = fusion->chip->mhz, separate = fusion->separate->cycles / mhz,
           fused = fusion->fused->cycles / mhz;
    if (fused <= separate)
        return say(arena,
                   "On these assumptions, fusing saves %.2f µs of the %.2f µs of separate launches (%.1f%%).",
                   separate - fused, separate, 100 * gain_of(fusion));
    if (fusion->cycles_without_flushes < fusion->separate->cycles)
        return say(arena,
                   "On these assumptions, fusing adds %.2f µs to the %.2f µs of separate launches. Without "
                   "its flushes "
                   "it would save %.2f µs.",
                   fused - separate, separate, separate - fusion->cycles_without_flushes / mhz);
    return say(arena, "On these assumptions, fusing adds %.2f µs to the %.2f µs of separate launches.",
               fused - separate, separate);
}

static const char *early_start_bound(Arena *arena, const Fusion *fusion) {
    const SubKernel *kernels = fusion->scope.kernels.items;
    if (options_number(fusion->options, CAPTURED_EARLY_START, COMPILED_EARLY_START) != 1)
        return NULL;
    if (fusion->options->compiled && scope_has_streams(&fusion->scope))
        return say(arena, "Early start is off, as it always is with two streams.");
    uint32_t boundaries = 0;
    double saved = 0;
    for (size_t i = 1; i < fusion->order.count; i++) {
        const SubKernel *first = &kernels[fusion->order.items[i - 1]],
                        *second = &kernels[fusion->order.items[i]];
        if (first->marks_tail && second->marks_head) {
            boundaries++;
            saved += MIN(fusion->costs.microseconds[COST_MARKED_OVERLAP],
                         MIN(first->microseconds, second->microseconds));
        }
    }
    if (boundaries == 0)
        return say(arena, "Early start gains nothing: no neighbours are known to mark a tail and a head.");
    return say(arena, "Early start saves at most %.2f µs more, which is not drawn. Marked boundaries: %u.",
               saved, boundaries);
}

static const char *stream_bound(Arena *arena, const Fusion *fusion) {
    if (!scope_has_streams(&fusion->scope))
        return NULL;
    double alone[CORE_KIND_COUNT] = {0};
    LIST_EACH (kernel, fusion->scope.kernels)
        if (!is_mixed(kernel))
            alone[kernel->per_block[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR] += kernel->microseconds;
    double bound = MIN(alone[CORE_CUBE], alone[CORE_VECTOR]);
    if (bound == 0)
        return say(arena, "The streams cannot overlap: their kernels all need the same kind of core.");
    return say(
        arena,
        "Overlap of the streams saves at most %.2f µs, the shorter of the cube-only and vector-only work.",
        bound);
}

Strings fusion_bounds(Arena *arena, const Fusion *fusion) {
    Strings bounds = {0};
    strings_add(arena, &bounds, stream_bound(arena, fusion));
    strings_add(arena, &bounds, early_start_bound(arena, fusion));
    return bounds;
}

Strings fusion_assumptions(Arena *arena, const Fusion *fusion) {
    const double *costs = fusion->costs.microseconds;
    Names sentences = {0};
    names_add(
        arena, &sentences,
        say(arena,
            "A launch gap takes %g µs and a flush %g µs. The vendor's figures are 0.9, and 2 to 3 at most.",
            costs[COST_LAUNCH_GAP], costs[COST_FLUSH]));
    names_add(arena, &sentences,
              say(arena,
                  "A barrier takes %g µs, a preload %g µs, and 2 KiB of missed code %g µs. No figure is "
                  "published for these.",
                  costs[COST_BARRIER], costs[COST_PRELOAD], costs[COST_MISS]));
    if (fusion->chip_is_assumed)
        names_add(arena, &sentences,
                  say(arena, "The file names no chip, so cycles are those of an %s.", fusion->chip->name));
    LIST_EACH (kernel, fusion->scope.kernels) {
        if (kernel->time_origin == KERNEL_TIME_ASSUMED)
            names_add(arena, &sentences,
                      say(arena,
                          "A sub-kernel with no modelled time takes %g µs. Open its kernel file too, or give "
                          "its time.",
                          costs[COST_UNKNOWN_KERNEL]));
        if (kernel->time_note)
            names_add(arena, &sentences, kernel->time_note);
    }
    return sentences.list;
}

Strings fusion_notes(Arena *arena, const Fusion *fusion) {
    const FusionOptions *options = fusion->options;
    Strings notes = {0};
    if (!fusion->hangs && gain_of(fusion) > 0 &&
        (gain_of(fusion) < MIN_PUBLISHED_GAIN || gain_of(fusion) > MAX_PUBLISHED_GAIN))
        strings_add(
            arena, &notes,
            say(arena, "For a whole network, a gain outside 2 to 20%% is beyond what has been published."));
    if (fusion->scope.origin == SCOPE_DUMPED)
        strings_add(
            arena, &notes,
            fusion->keeps_dumped_queues
                ? say(arena, "The queues are as dumped. The dump names no kernels and no streams, so "
                             "separate launches "
                             "are taken to wait for the same things.")
                : say(arena,
                      "The queues are built again for these options, without the dump's event tasks."));
    if (fusion->scope.origin == SCOPE_COMPILED && options->captured)
        strings_add(
            arena, &notes,
            say(arena,
                "This file is from the compiled-graph path, but is drawn by the captured-graph path's rules, "
                "as the options ask. That path flushes after every sub-kernel by default."));
    for (FlushList list = 0; list < FLUSH_LIST_COUNT; list++) {
        if (options_flush_list(arena, options, list).count) {
            strings_add(arena, &notes,
                        say(arena, "A kernel in any flush list also loses its flush of one line at each "
                                   "GetValue and SetValue. "
                                   "That can make it faster, and is not drawn."));
            break;
        }
    }
    if (fusion->chip->family == FAMILY_A5 && !fusion->keeps_dumped_queues)
        strings_add(arena, &notes,
                    say(arena, "On a 950 the vendor works out barriers run by run of mixed and unmixed "
                               "kernels; these may differ."));
    return notes;
}
