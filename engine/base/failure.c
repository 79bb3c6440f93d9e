#include "base/failure.h"

#include "base/i18n.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

static void describe(Arena *arena, Failure *failure, const char *format, va_list arguments) {
    vsnprintf(failure->message, sizeof failure->message, translate(arena, format), arguments);
}

void fail(Arena *arena, const char *format, ...) {
    Failure failure = {.kind = FAILURE_INPUT};
    va_list arguments;
    va_start(arguments, format);
    describe(arena, &failure, format, arguments);
    va_end(arguments);
    fail_again(arena, &failure);
}

void fail_as(Arena *arena, FailureKind kind, const char *format, ...) {
    Failure failure = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    describe(arena, &failure, format, arguments);
    va_end(arguments);
    fail_again(arena, &failure);
}

void fail_at(Arena *arena, uint32_t line, uint32_t column, const char *format, ...) {
    Failure failure = {.kind = FAILURE_INPUT, .line = line, .column = column};
    va_list arguments;
    va_start(arguments, format);
    describe(arena, &failure, format, arguments);
    va_end(arguments);
    fail_again(arena, &failure);
}

void fail_for_memory(Arena *arena) {
    fail_as(arena, FAILURE_MEMORY, "out of memory (the system gave no more)");
}

void fail_again(Arena *arena, const Failure *failure) {
    Context *context = arena_context(arena);
    assert(context->recovery && "engine code runs inside attempt()");
    *context->failure = *failure;
    longjmp(*context->recovery, 1);
}

bool attempt(Arena *arena, void (*work)(void *), void *argument, Failure *failure) {
    Context *context = arena_context(arena);
    jmp_buf *outer_recovery = context->recovery;
    Failure *outer_failure = context->failure;
    jmp_buf recovery;
    volatile bool succeeded = false;
    context->recovery = &recovery;
    context->failure = failure;
    if (setjmp(recovery) == 0) {
        work(argument);
        succeeded = true;
    }
    context->recovery = outer_recovery;
    context->failure = outer_failure;
    return succeeded;
}

bool attempt_input(Arena *arena, void (*work)(void *), void *argument, Failure *failure) {
    if (attempt(arena, work, argument, failure))
        return true;
    if (failure->kind == FAILURE_MEMORY || failure->kind == FAILURE_CANCELLED)
        fail_again(arena, failure);
    return false;
}
