#include "schedule/loop_nest.h"

Indexes finishing_order(Arena *arena, const Indexes *successors, size_t count) {
    Indexes order = {0}, stack = {0};
    bool *seen = NEW_ARRAY(arena, bool, count);
    uint32_t *taken = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t root = 0; root < count; root++) {
        if (seen[root])
            continue;
        seen[root] = true;
        LIST_ADD(arena, stack, root);
        while (stack.count) {
            uint32_t node = LIST_LAST(stack);
            if (taken[node] == successors[node].count) {
                LIST_ADD(arena, order, node);
                stack.count--;
                continue;
            }
            uint32_t next = successors[node].items[taken[node]++];
            if (!seen[next])
                LIST_ADD(arena, stack, next);
            seen[next] = true;
        }
    }
    return order;
}

// Without the edges that leave a node's loop, or close it.
static void list_inner_edges(Arena *scratch, const LoopNest *nest, const Indexes *successors, size_t count,
                             Indexes *forward, Indexes *backward) {
    for (uint32_t node = 0; node < count; node++) {
        uint32_t loop = nest->loop_of[node];
        LIST_EACH (next, successors[node]) {
            if (nest->loop_of[*next] != loop || (loop != NONE && nest->loops.items[loop].header == *next))
                continue;
            LIST_ADD(scratch, forward[node], *next);
            LIST_ADD(scratch, backward[*next], node);
        }
    }
}

// Kosaraju's second pass. Empty if `root` lies on no cycle.
static Indexes collect_cycle(Arena *scratch, const Indexes *backward, uint32_t root, bool *taken) {
    Indexes members = {0};
    bool is_cycle = false;
    taken[root] = true;
    LIST_ADD(scratch, members, root);
    for (size_t i = 0; i < members.count; i++) {
        const Indexes *before = &backward[members.items[i]];
        LIST_EACH (previous, *before) {
            is_cycle |= *previous == root;
            if (!taken[*previous])
                LIST_ADD(scratch, members, *previous);
            taken[*previous] = true;
        }
    }
    return is_cycle ? members : (Indexes){0};
}

static void add_next_depth(Arena *arena, LoopNest *nest, const Indexes *successors, size_t count,
                           uint32_t depth) {
    Arena *scratch = arena_new(arena);
    Indexes *forward = NEW_ARRAY(scratch, Indexes, count), *backward = NEW_ARRAY(scratch, Indexes, count);
    list_inner_edges(scratch, nest, successors, count, forward, backward);
    Indexes order = finishing_order(scratch, forward, count);
    bool *taken = NEW_ARRAY(scratch, bool, count);
    for (size_t i = order.count; i-- > 0;) {
        uint32_t root = order.items[i];
        Indexes members = taken[root] ? (Indexes){0} : collect_cycle(scratch, backward, root, taken);
        NestedLoop loop = {root, nest->loop_of[root], depth};
        LIST_EACH (member, members) {
            loop.header = MIN(loop.header, *member);
            nest->loop_of[*member] = (uint32_t)nest->loops.count;
        }
        if (members.count)
            LIST_ADD(arena, nest->loops, loop);
    }
    arena_free(scratch);
}

LoopNest loop_nest(Arena *arena, const Indexes *successors, size_t count) {
    LoopNest nest = {.loop_of = NEW_ARRAY(arena, uint32_t, count)};
    for (size_t i = 0; i < count; i++)
        nest.loop_of[i] = NONE;
    for (uint32_t depth = 0; depth < MAX_LOOP_DEPTH; depth++) {
        size_t known = nest.loops.count;
        add_next_depth(arena, &nest, successors, count, depth);
        if (nest.loops.count == known)
            break;
    }
    return nest;
}
