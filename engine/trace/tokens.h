// A flag is a queue of sets that no wait has used yet.
#pragma once

#include "base/list.h"

typedef struct {
    int64_t time;
    uint32_t event;
} Token;

typedef struct {
    LIST(Token) tokens;
    size_t next;
} Tokens;

static inline void tokens_give(Arena *arena, Tokens *queue, Token token) {
    LIST_ADD(arena, queue->tokens, token);
}

// For loops that must call nothing.
static inline bool tokens_give_if_room(Tokens *queue, Token token) {
    if (queue->tokens.count == queue->tokens.capacity)
        return false;
    queue->tokens.items[queue->tokens.count++] = token;
    return true;
}

static inline bool tokens_take(Tokens *queue, Token *token) {
    if (queue->next == queue->tokens.count)
        return false;
    *token = queue->tokens.items[queue->next++];
    if (queue->next == queue->tokens.count)
        queue->next = queue->tokens.count = 0;
    return true;
}
