#include "explain/block_tree.h"

#include "schedule/loop_nest.h"

enum { MAX_CHILDREN = 48, RANGES = 16 };

typedef struct {
    Arena *arena;
    const BasicBlocks *flow;
    Parts parts;
} Nester;

static uint32_t wrap(Nester *nester, TreePartKind kind, const uint32_t *members, size_t count) {
    if (count == 1)
        return members[0];
    const Part *first = &nester->parts.items[members[0]];
    Part part = {kind, first->parent, first->first_block};
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(nester->arena, part.children, members[i]);
        nester->parts.items[members[i]].parent = (uint32_t)nester->parts.count;
    }
    LIST_ADD(nester->arena, nester->parts, part);
    return (uint32_t)nester->parts.count - 1;
}

static Indexes wrap_idle(Nester *nester, Indexes children, const bool *is_reached) {
    Indexes wrapped = {0};
    for (size_t first = 0, end; first < children.count; first = end) {
        for (end = first + 1;
             end < children.count && !is_reached[children.items[first]] && !is_reached[children.items[end]];)
            end++;
        uint32_t part = wrap(nester, PART_IDLE, children.items + first, end - first);
        LIST_ADD(nester->arena, wrapped, part);
    }
    return wrapped;
}

static Indexes wrap_ranges(Nester *nester, Indexes children) {
    if (children.count <= MAX_CHILDREN)
        return children;
    Indexes wrapped = {0};
    size_t size = (size_t)divide_up(children.count, RANGES);
    for (size_t first = 0; first < children.count; first += size) {
        uint32_t part = wrap(nester, PART_RANGE, children.items + first, MIN(size, children.count - first));
        LIST_ADD(nester->arena, wrapped, part);
    }
    return wrapped;
}

// Returns the outermost parts.
static Indexes add_loops(Nester *nester) {
    Arena *arena = nester->arena;
    uint32_t count = (uint32_t)nester->flow->blocks.count;
    Indexes *successors = NEW_ARRAY(arena, Indexes, count), outermost = {0};
    LIST_EACH (transfer, nester->flow->transfers)
        LIST_ADD(arena, successors[transfer->from], transfer->to);
    LoopNest nest = loop_nest(arena, successors, count);
    for (uint32_t i = 0; i < count; i++)
        LIST_ADD(arena, nester->parts,
                 (Part){PART_BLOCK, nest.loop_of[i] == NONE ? NONE : count + nest.loop_of[i], i});
    LIST_EACH (loop, nest.loops)
        LIST_ADD(arena, nester->parts,
                 (Part){PART_LOOP, loop->parent == NONE ? NONE : count + loop->parent, loop->header});
    for (uint32_t block = 0; block < count; block++)
        for (uint32_t part = block; part != NONE && nester->parts.items[part].first_block == block;
             part = nester->parts.items[part].parent) {
            uint32_t parent = nester->parts.items[part].parent;
            Indexes *siblings = parent == NONE ? &outermost : &nester->parts.items[parent].children;
            LIST_ADD(arena, *siblings, part);
        }
    return outermost;
}

Parts block_tree(Arena *arena, const BasicBlocks *flow, const uint64_t *executions) {
    Nester nester = {arena, flow};
    Indexes outermost = add_loops(&nester);
    size_t loops_end = nester.parts.count;
    bool *is_reached = NEW_ARRAY(arena, bool, loops_end), is_entered = false;
    for (uint32_t block = 0; executions && block < flow->blocks.count; block++)
        for (uint32_t part = block; part != NONE && executions[flow->blocks.items[block].first];
             part = nester.parts.items[part].parent)
            is_entered = is_reached[part] = true;
    wrap_ranges(&nester, is_entered ? wrap_idle(&nester, outermost, is_reached) : outermost);
    for (size_t part = flow->blocks.count; part < nester.parts.count; part++) {
        Indexes children = nester.parts.items[part].children;
        if (part < loops_end && is_reached[part])
            children = wrap_idle(&nester, children, is_reached);
        children = wrap_ranges(&nester, children);
        nester.parts.items[part].children = children;
    }
    return nester.parts;
}
