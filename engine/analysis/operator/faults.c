// What is wrong with an operator's host code, and why it gave no answer.
#include "analysis/operator/operator.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { OTHER_FILLER = 0xa5, MAX_LOG_SHOWN = 700 };

// An error must not rest on shapes that we chose.
static void add_fault(Analysis *analysis, bool is_certain, const char *rule, const char *message,
                      const char *remedy) {
    LIST_ADD(analysis->arena, analysis->findings,
             (Finding){rule, is_certain ? SEVERITY_ERROR : SEVERITY_WARNING, message, remedy, .count = 1,
                       .is_suspected_error = !is_certain});
}

static void add_warning(Analysis *analysis, const char *rule, const char *message, const char *remedy) {
    LIST_ADD(analysis->arena, analysis->findings,
             (Finding){rule, SEVERITY_WARNING, message, remedy, .count = 1});
}

// The end of a log says why.
static const char *with_log(Arena *arena, const char *sentence, const char *log) {
    size_t length = log ? strlen(log) : 0;
    while (length && strchr(" \n", log[length - 1]))
        length--;
    if (length == 0)
        return sentence;
    size_t start = length - MIN(length, (size_t)MAX_LOG_SHOWN);
    const char *shown = text_as_utf8(arena, arena_substring(arena, log + start, length - start));
    return say(arena, "%s It logged:\n%s", sentence, shown);
}

const char *operator_refusal(Arena *arena, const OperatorRun *run) {
    const HostTiling *tiling = &run->tiling;
    const char *name = run->definition->name;
    if (tiling->is_refused)
        return with_log(arena,
                        say(arena, "The tiling function of %s refuses these shapes and attributes.", name),
                        tiling->log);
    if (tiling->stop == STOP_TENSOR_CONTENTS && tiling->read_input < run->call.inputs.count)
        return say(arena, "The tiling function of %s reads the contents of %s. Give that input its values.",
                   name, run->call.inputs.items[tiling->read_input].tensor.name);
    return with_log(arena,
                    say(arena, "The tiling function of %s stopped at %s: %s.", name, tiling->stop_place,
                        tiling->stop_cause),
                    tiling->log);
}

static void check_division(Analysis *analysis, const OperatorRun *run, bool is_certain) {
    Arena *arena = analysis->arena;
    const char *remedy = say(arena, "Refuse such shapes, or keep the divisor at 1 or more.");
    if (run->tiling.stop == STOP_DIVISION)
        add_fault(analysis, is_certain, "host-division-by-zero",
                  say(arena, "The tiling function divides by zero at %s, which ends the calling program.",
                      run->tiling.stop_place),
                  remedy);
    else if (run->tiling.division_by_zero)
        add_warning(
            analysis, "host-division-by-zero",
            say(arena,
                "The tiling function divides by zero at %s. An AArch64 host goes on with 0, and on x86-64 "
                "the calling program would end.",
                run->tiling.division_by_zero),
            remedy);
}

static const char *field_at(const HostTiling *tiling, size_t offset) {
    const char *name = NULL;
    LIST_EACH (field, tiling->fields)
        name = field->offset <= offset ? field->name : name;
    return name;
}

// What changes with the contents of fresh memory was never set.
static void check_uninitialised(Analysis *analysis, const OperatorRun *run) {
    Arena *arena = analysis->arena, *scratch = arena_new(arena);
    HostCall call = run->call;
    call.filler = OTHER_FILLER;
    HostTiling other = host_tile(scratch, run->library, &call);
    Bytes data = run->tiling.data;
    size_t count = 0, first = 0;
    for (size_t i = MIN(data.size, other.data.size); tiling_has_answer(&other) && i-- > 0;) {
        count += data.data[i] != other.data.data[i];
        first = data.data[i] != other.data.data[i] ? i : first;
    }
    bool is_steady =
        tiling_has_answer(&other) && other.key == run->tiling.key && other.blocks == run->tiling.blocks;
    arena_free(scratch);
    const char *remedy = say(arena, "Initialise every local variable and array that the function reads.");
    const char *field = field_at(&run->tiling, first);
    if (count)
        add_warning(
            analysis, "host-uninitialised",
            say(arena,
                "Bytes of the tiling data come from uninitialised memory: %zu, the first at offset %zu (%s). "
                "They are taken as zeros here.",
                count, first, field ? field : "tiling"),
            remedy);
    else if (!is_steady)
        add_warning(
            analysis, "host-uninitialised",
            say(arena, "The tiling function's answer depends on uninitialised memory, which is zeros here."),
            remedy);
}

static void check_answer(Analysis *analysis, const OperatorRun *run, bool is_certain) {
    Arena *arena = analysis->arena;
    const HostTiling *tiling = &run->tiling;
    if (run->room)
        add_fault(
            analysis, true, "host-tiling-overflow",
            say(arena,
                "The tiling data has %zu bytes, but the kernel was built with room for %u, so the runtime "
                "does not pass it on.",
                tiling->data.size, run->room),
            say(arena,
                "Register this struct for this operator with REGISTER_TILING_DATA_CLASS, and build the "
                "host code and the kernel again together."));
    if (run->build && !run->has_kernel)
        add_fault(analysis, is_certain, "host-missing-kernel",
                  say(arena, "The tiling key is %" PRIu64 ", and %s has no kernel for it.", tiling->key,
                      run->build->kernel_file->name),
                  say(arena, "Add a branch TILING_KEY_IS for that key to the kernel, or set another key."));
    if (tiling->blocks == 0 || tiling->blocks > LIMIT_BLOCKS)
        add_fault(analysis, is_certain, "host-block-count",
                  say(arena, "The tiling function asks for %u blocks, and a launch needs from 1 to %d.",
                      tiling->blocks, LIMIT_BLOCKS),
                  say(arena, "Call SetBlockDim on every path, with a count from 1 to the number of cores."));
    check_uninitialised(analysis, run);
}

static bool is_anything_given(const OperatorRun *run) {
    return run->conditions->shapes || json_first_child(run->overrides);
}

void operator_check(Analysis *analysis, const OperatorRun *run) {
    Arena *arena = analysis->arena;
    bool is_certain = run->assumptions.count == 0;
    check_division(analysis, run, is_certain);
    if (tiling_has_answer(&run->tiling))
        check_answer(analysis, run, is_certain);
    else if (run->tiling.stop != STOP_DIVISION && is_anything_given(run))
        fail(arena, "%s", operator_refusal(arena, run));
    else if (run->tiling.stop != STOP_DIVISION)
        analysis_note_gap(analysis,
                          say(arena, "No shapes that Pipescope tried suit %s, so give the real ones. %s",
                              run->definition->name, operator_refusal(arena, run)));
    if (!run->build)
        analysis_note_gap(analysis,
                          say(arena, "The files hold no kernel of %s for these dtypes and this chip.",
                              run->definition->name));
}
