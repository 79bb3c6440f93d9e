// Why a fused kernel may hang or be refused, though each of its kernels runs alone.
#include "base/i18n.h"
#include "base/text.h"
#include "fusion/fusion.h"

typedef struct {
    Arena *arena;
    const Fusion *fusion;
    Findings *findings;
    uint32_t *kernel_events;
} Review;

typedef bool KernelTest(const Fusion *fusion, const SubKernel *kernel);

// Counts the sub-kernels that pass the test, and returns the first.
static const SubKernel *gather(const Review *review, KernelTest *test, Finding *finding) {
    const SubKernel *first = NULL;
    LIST_EACH (kernel, review->fusion->scope.kernels) {
        if (!test(review->fusion, kernel))
            continue;
        first = first ? first : kernel;
        finding->count++;
        uint32_t event = review->kernel_events[kernel - review->fusion->scope.kernels.items];
        if (event != NONE)
            LIST_ADD(review->arena, finding->events, event);
    }
    return first;
}

static void add(const Review *review, Finding finding, const char *message, const char *remedy) {
    finding.message = message;
    finding.remedy = remedy;
    finding.count = MAX(finding.count, 1);
    LIST_ADD(review->arena, *review->findings, finding);
}

static CoreKind leading_kind(const SubKernel *kernel) {
    return kernel->per_block[CORE_CUBE] ? CORE_CUBE : CORE_VECTOR;
}

static bool leaves_cores_idle(const Fusion *fusion, const SubKernel *kernel) {
    return kernel->blocks < fusion->cores[leading_kind(kernel)] &&
           !options_compiled_number(fusion->options, COMPILED_FEED_SYNC_ALL);
}

static bool starves_its_barrier(const Fusion *fusion, const SubKernel *kernel) {
    return kernel->all_core_barrier == KNOWN_PRESENT && leaves_cores_idle(fusion, kernel);
}

static bool may_starve_its_barrier(const Fusion *fusion, const SubKernel *kernel) {
    return kernel->all_core_barrier == KNOWN_NOTHING && leaves_cores_idle(fusion, kernel);
}

static bool has_assumed_blocks(const Fusion *fusion) {
    LIST_EACH (kernel, fusion->scope.kernels)
        if (kernel->blocks_are_assumed)
            return true;
    return false;
}

static void review_barriers(const Review *review, bool is_certain) {
    Arena *arena = review->arena;
    Severity severity = has_assumed_blocks(review->fusion) ? SEVERITY_WARNING : SEVERITY_ERROR;
    Finding finding = {"fusion-sync-all", is_certain ? severity : SEVERITY_ADVICE};
    const SubKernel *kernel =
        gather(review, is_certain ? starves_its_barrier : may_starve_its_barrier, &finding);
    if (!kernel)
        return;
    uint32_t cores = review->fusion->cores[leading_kind(kernel)];
    add(review, finding,
        is_certain
            ? say(arena,
                  "%s has an all-core barrier but runs on only %u of the launch's %u cores, so it hangs.",
                  kernel->title, kernel->blocks, cores)
            : say(arena,
                  "%s runs on only %u of the launch's %u cores. If it has an all-core barrier, it hangs.",
                  kernel->title, kernel->blocks, cores),
        review->fusion->options->compiled
            ? say(arena, "Set feed-sync-all=1, so that the idle cores join the barrier, or keep the kernel "
                         "out of the scope.")
            : say(arena, "Launch it on as many blocks as the widest kernel, or keep it out of the scope."));
}

static bool is_launched_wider(const Fusion *fusion, const SubKernel *kernel) {
    return is_mixed(kernel) && kernel->per_block[CORE_VECTOR] == 1 &&
           fusion->cores[CORE_VECTOR] > fusion->cores[CORE_CUBE];
}

static void review_ratio(const Review *review) {
    Finding finding = {"fusion-core-ratio", SEVERITY_WARNING};
    const SubKernel *kernel = gather(review, is_launched_wider, &finding);
    if (kernel)
        add(review, finding,
            say(review->arena,
                "%s is a 1:1 mixed kernel in a 1:2 launch. It hangs unless both vector cores set its "
                "cross-core flags.",
                kernel->title),
            say(review->arena, "Make every vector core set and wait for the flags, even one with no work."));
}

static bool is_too_wide(const Fusion *fusion, const SubKernel *kernel) {
    return !kernel->blocks_are_assumed && kernel->blocks > fusion->chip->cores[leading_kind(kernel)];
}

static void review_width(const Review *review) {
    const Fusion *fusion = review->fusion;
    Finding finding = {"fusion-too-wide", SEVERITY_WARNING};
    const SubKernel *kernel = gather(review, is_too_wide, &finding);
    if (kernel && fusion->scope.origin == SCOPE_OF_KERNELS) // a file does not say which chip it was built for
        add(review, finding,
            say(review->arena,
                "%s has %u blocks, but the %s has %u such cores, and a fused launch gives each core one "
                "block.",
                kernel->title, kernel->blocks, fusion->chip->name, fusion->chip->cores[leading_kind(kernel)]),
            say(review->arena, "Tile it for no more blocks than there are cores."));
}

static void review_streams(const Review *review) {
    const FusionOptions *options = review->fusion->options;
    if (options->compiled && scope_has_streams(&review->fusion->scope) &&
        !options_compiled_number(options, COMPILED_STREAM_FUSION))
        add(review, (Finding){"fusion-streams", SEVERITY_ERROR},
            say(review->arena,
                "The scope has several streams, which is a compile error while stream-fusion is 0."),
            say(review->arena, "Set stream-fusion=1."));
}

// The tasks whose events are of this kind; `labels` gets those of the first few.
static Finding gather_tasks(const Review *review, Finding finding, EventKind kind, Text *labels) {
    const Schedule *schedule = review->fusion->fused;
    LIST_EACH (event, schedule->events) {
        if (event->kind != kind)
            continue;
        LIST_ADD(review->arena, finding.events, (uint32_t)(event - schedule->events.items));
        if (finding.count++ < CORE_KIND_COUNT)
            text_printf(labels, "%s%s: %s", labels->count ? "; " : "",
                        queue_title(review->arena, event->owner), schedule->labels.list.items[event->label]);
    }
    return finding;
}

static void review_waits(const Review *review) {
    Arena *arena = review->arena;
    Text blocked = text_new(arena), outside = text_new(arena);
    Finding finding = gather_tasks(review, (Finding){"deadlock", SEVERITY_ERROR}, EVENT_BLOCKED, &blocked);
    if (finding.count)
        add(review, finding,
            say(arena, "The fused kernel hangs at a task that can never go on (%s).", text_string(&blocked)),
            say(arena, "A queue runs its kernels in order, so a kernel cannot wait for a later one that "
                       "needs the same cores."));
    finding =
        gather_tasks(review, (Finding){"fusion-outside-event", SEVERITY_WARNING}, EVENT_UNKNOWN, &outside);
    if (finding.count)
        add(review, finding,
            say(arena,
                "No sub-kernel sends an event that is waited for (%s). The cores spin until something "
                "outside does.",
                text_string(&outside)),
            say(arena,
                "Check that the sender needs none of this launch's cores, or the two wait for each other."));
}

static int compare_severity(const void *a, const void *b) {
    return COMPARE(((const Finding *)a)->severity, ((const Finding *)b)->severity);
}

void fusion_findings(Arena *arena, const Fusion *fusion, Findings *findings) {
    Review review = {arena, fusion, findings, fusion_kernel_events(arena, fusion)};
    review_waits(&review);
    review_barriers(&review, true);
    review_barriers(&review, false);
    review_streams(&review);
    review_ratio(&review);
    review_width(&review);
    LIST_EACH (warning, fusion->options->warnings)
        add(&review, (Finding){"fusion-option", warning->is_logged ? SEVERITY_WARNING : SEVERITY_ADVICE},
            warning->message, NULL);
    LIST_SORT(arena, *findings, compare_severity);
}
