// Bad input, a passed limit and short memory all leave by one door: `fail` jumps to the nearest `attempt`.
// Nothing leaks, because all memory belongs to arenas.
#pragma once

#include "base/arena.h"

// A foreign file is sound, but holds nothing for us: the host's own code.
typedef enum { FAILURE_INPUT, FAILURE_LIMIT, FAILURE_MEMORY, FAILURE_FOREIGN, FAILURE_CANCELLED } FailureKind;

struct Failure {
    FailureKind kind;
    uint32_t line, column; // in the text that was being read, from 1; 0 when there is none
    char message[1024];
};

// The format is translated (base/i18n.h). Name the file and the cause: "%s: line %u: ...".
_Noreturn void fail(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void fail_as(Arena *arena, FailureKind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// For text that an editor shows: the place also travels apart from the message.
_Noreturn void fail_at(Arena *arena, uint32_t line, uint32_t column, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// The system gave none, though the session is within its limit.
_Noreturn void fail_for_memory(Arena *arena);
_Noreturn void fail_again(Arena *arena, const Failure *failure);

// False, with `failure` filled, if `work` failed.
bool attempt(Arena *arena, void (*work)(void *), void *argument, Failure *failure);
// The same, but short memory and a cancellation are passed on: they say nothing about the input.
bool attempt_input(Arena *arena, void (*work)(void *), void *argument, Failure *failure);
