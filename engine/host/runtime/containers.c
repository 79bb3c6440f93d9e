// The parts of std::map, std::list and std::unordered_map that are not in their headers.
#include "host/float.h"
#include "host/runtime/runtime.h"

#include <math.h>

// A tree's node. The header is a red node whose parent is the root, and whose children are the two ends.
enum { COLOUR = 0, PARENT = 8, LEFT = 16, RIGHT = 24, RED = 0, BLACK = 1 };
enum { NEXT = 0, PREVIOUS = 8 };

static uint64_t follow(HostProcess *process, uint64_t node, unsigned link) {
    host_count_steps(&process->cpu, 1);
    return load_word(process, node + link);
}

static unsigned opposite(unsigned side) {
    return LEFT + RIGHT - side;
}

static bool is_red(HostProcess *process, uint64_t node) {
    return node && host_load(&process->memory, node + COLOUR, 4) == RED;
}

static void paint(HostProcess *process, uint64_t node, unsigned colour) {
    host_store(&process->memory, node + COLOUR, 4, colour);
}

static uint64_t furthest(HostProcess *process, uint64_t node, unsigned side) {
    while (follow(process, node, side))
        node = follow(process, node, side);
    return node;
}

static uint64_t neighbour(HostProcess *process, uint64_t node, unsigned side) {
    if (follow(process, node, side))
        return furthest(process, follow(process, node, side), opposite(side));
    uint64_t parent = follow(process, node, PARENT);
    while (node == follow(process, parent, side)) {
        node = parent;
        parent = follow(process, node, PARENT);
    }
    // From a root that is also the last node, the climb passes the header.
    return side == RIGHT && follow(process, node, RIGHT) == parent ? node : parent;
}

static uint64_t tree_next(HostProcess *process) {
    return neighbour(process, next_integer(process), RIGHT);
}

static uint64_t tree_previous(HostProcess *process) {
    uint64_t node = next_integer(process);
    bool is_header = is_red(process, node) && follow(process, follow(process, node, PARENT), PARENT) == node;
    return is_header ? follow(process, node, RIGHT) : neighbour(process, node, LEFT);
}

static void adopt(HostProcess *process, uint64_t parent, unsigned link, uint64_t child) {
    store_word(process, parent + link, child);
    if (child)
        store_word(process, child + PARENT, parent);
}

static unsigned side_of(HostProcess *process, uint64_t parent, uint64_t child) {
    return follow(process, parent, LEFT) == child ? LEFT : RIGHT;
}

static void transplant(HostProcess *process, uint64_t header, uint64_t old, uint64_t node) {
    uint64_t parent = follow(process, old, PARENT);
    adopt(process, parent, parent == header ? PARENT : side_of(process, parent, old), node);
}

// The node goes down to that side.
static void rotate(HostProcess *process, uint64_t header, uint64_t node, unsigned side) {
    uint64_t risen = follow(process, node, opposite(side));
    adopt(process, node, opposite(side), follow(process, risen, side));
    transplant(process, header, node, risen);
    adopt(process, risen, side, node);
}

static uint64_t tree_insert(HostProcess *process) {
    unsigned place = next_integer(process) & 1 ? LEFT : RIGHT;
    uint64_t node = next_integer(process), parent = next_integer(process), header = next_integer(process);
    span_fill(process, (HostSpan){node, RIGHT + 8}, 0);
    adopt(process, parent, parent == header ? PARENT : place, node);
    for (unsigned side = LEFT; side <= RIGHT; side += 8)
        if (parent == header || (side == place && follow(process, header, side) == parent))
            store_word(process, header + side, node);
    while ((parent = follow(process, node, PARENT)) != header && is_red(process, parent)) {
        uint64_t grandparent = follow(process, parent, PARENT);
        unsigned side = side_of(process, grandparent, parent);
        uint64_t uncle = follow(process, grandparent, opposite(side));
        paint(process, grandparent, RED);
        if (!is_red(process, uncle)) {
            if (side_of(process, parent, node) != side) {
                rotate(process, header, parent, side);
                parent = node;
            }
            paint(process, parent, BLACK);
            rotate(process, header, grandparent, opposite(side));
            break;
        }
        paint(process, parent, BLACK);
        paint(process, uncle, BLACK);
        node = grandparent;
    }
    paint(process, follow(process, header, PARENT), BLACK);
    return 0;
}

// Paths through `node`, which may be null, lack one black node.
static void restore_black_height(HostProcess *process, uint64_t header, uint64_t parent, uint64_t node) {
    while (parent != header && !is_red(process, node)) {
        unsigned side = side_of(process, parent, node), far = opposite(side);
        uint64_t sibling = follow(process, parent, far);
        if (is_red(process, sibling)) {
            paint(process, sibling, BLACK);
            paint(process, parent, RED);
            rotate(process, header, parent, side);
        } else if (is_red(process, follow(process, sibling, far))) {
            paint(process, sibling, is_red(process, parent) ? RED : BLACK);
            paint(process, parent, BLACK);
            paint(process, follow(process, sibling, far), BLACK);
            rotate(process, header, parent, side);
            return;
        } else if (is_red(process, follow(process, sibling, side))) {
            paint(process, follow(process, sibling, side), BLACK);
            paint(process, sibling, RED);
            rotate(process, header, sibling, far);
        } else {
            paint(process, sibling, RED);
            node = parent;
            parent = follow(process, node, PARENT);
        }
    }
    if (node)
        paint(process, node, BLACK);
}

static uint64_t tree_erase(HostProcess *process) {
    uint64_t node = next_integer(process), header = next_integer(process);
    uint64_t left = follow(process, node, LEFT), right = follow(process, node, RIGHT);
    // The one that leaves its place has at most one child.
    uint64_t moved = left && right ? furthest(process, right, LEFT) : node;
    uint64_t child = moved == node && left ? left : follow(process, moved, RIGHT);
    uint64_t parent = follow(process, moved, PARENT);
    bool was_red = is_red(process, moved);
    transplant(process, header, moved, child);
    if (moved != node) {
        adopt(process, moved, LEFT, left);
        adopt(process, moved, RIGHT, follow(process, node, RIGHT));
        transplant(process, header, node, moved);
        paint(process, moved, is_red(process, node) ? RED : BLACK);
        parent = parent == node ? moved : parent;
    }
    if (!was_red)
        restore_black_height(process, header, parent, child);
    uint64_t root = follow(process, header, PARENT);
    for (unsigned side = LEFT; side <= RIGHT; side += 8)
        store_word(process, header + side, root ? furthest(process, root, side) : header);
    return node;
}

static void join(HostProcess *process, uint64_t first, uint64_t second) {
    store_word(process, first + NEXT, second);
    store_word(process, second + PREVIOUS, first);
}

static uint64_t list_hook(HostProcess *process) {
    uint64_t node = next_integer(process), position = next_integer(process);
    join(process, follow(process, position, PREVIOUS), node);
    join(process, node, position);
    return 0;
}

static uint64_t list_unhook(HostProcess *process) {
    uint64_t node = next_integer(process);
    join(process, follow(process, node, PREVIOUS), follow(process, node, NEXT));
    return 0;
}

static uint64_t list_transfer(HostProcess *process) {
    uint64_t position = next_integer(process), first = next_integer(process), end = next_integer(process);
    if (position == end)
        return 0;
    uint64_t last = follow(process, end, PREVIOUS);
    join(process, follow(process, first, PREVIOUS), end);
    join(process, follow(process, position, PREVIOUS), first);
    join(process, last, position);
    return 0;
}

static uint64_t list_reverse(HostProcess *process) {
    uint64_t header = next_integer(process), node = header;
    do {
        uint64_t next = follow(process, node, NEXT);
        store_word(process, node + NEXT, follow(process, node, PREVIOUS));
        store_word(process, node + PREVIOUS, next);
        node = next;
    } while (node != header);
    return 0;
}

static bool is_prime(HostProcess *process, uint64_t number) {
    for (uint64_t divisor = 2; divisor * divisor <= number; divisor++) {
        host_count_steps(&process->cpu, 1);
        if (number % divisor == 0)
            return false;
    }
    return true;
}

// The count of buckets decides the order in which a table is walked. libstdc++ picks from a list of primes.
// These are its choices for small tables, and for one that grows by doubling; any other gets the next prime.
static uint64_t bucket_count(HostProcess *process, uint64_t least) {
    static const uint32_t DOUBLED[] = {127,   257,   541,   1109,  2357,   5087,
                                       10273, 20753, 42043, 85229, 172933, 351061};
    for (size_t i = 0; i < COUNT_OF(DOUBLED); i++)
        if (least == 2 * (uint64_t)(i ? DOUBLED[i - 1] : 59))
            return DOUBLED[i];
    uint64_t count = MAX(MIN(least, LIMIT_HEAP_BYTES), 2);
    while (!is_prime(process, count))
        count++;
    return count;
}

// A policy holds the greatest load as a float, and at 8 the size at which the table must next grow.
static double greatest_load(HostProcess *process, uint64_t policy) {
    double load = host_float_value(host_load(&process->memory, policy, 4), 4);
    return load > 1e-6 && load < 1e6 ? load : 1;
}

static uint64_t settle(HostProcess *process, uint64_t policy, uint64_t buckets) {
    store_word(process, policy + 8, (uint64_t)((double)(uint32_t)buckets * greatest_load(process, policy)));
    return buckets;
}

static uint64_t next_bucket_count(HostProcess *process) {
    uint64_t policy = next_integer(process), least = next_integer(process);
    return least ? settle(process, policy, bucket_count(process, least)) : 1;
}

static uint64_t needs_rehash(HostProcess *process) {
    enum { FIRST_SIZE = 11 };
    uint64_t policy = next_integer(process), buckets = next_integer(process), size = next_integer(process);
    size += next_integer(process);
    uint64_t limit = load_word(process, policy + 8);
    if (size <= limit)
        return false;
    double least = (uint32_t)MAX(size, limit ? 0 : FIRST_SIZE) / greatest_load(process, policy);
    if (least < (double)buckets) {
        settle(process, policy, buckets);
        return false;
    }
    process->second_result =
        settle(process, policy, bucket_count(process, MAX((uint64_t)floor(least) + 1, 2 * buckets)));
    return true;
}

// MurmurHash64A, which is std::hash of a string.
static uint64_t murmur_hash(HostProcess *process) {
    const uint64_t factor = 0xc6a4a7935bd1e995;
    Bytes bytes = span_bytes(process, next_span(process));
    uint64_t hash = next_integer(process) ^ bytes.size * factor;
    for (size_t at = 0; at < bytes.size; at += 8) {
        uint64_t word = load_little_endian(bytes.data + at, MIN(bytes.size - at, 8));
        if (bytes.size - at >= 8) {
            word *= factor;
            word = (word ^ word >> 47) * factor;
        }
        hash = (hash ^ word) * factor;
    }
    hash = (hash ^ hash >> 47) * factor;
    return hash ^ hash >> 47;
}

const Import CONTAINER_IMPORTS[] = {
    {"_ZSt18_Rb_tree_increment*", tree_next},
    {"_ZSt18_Rb_tree_decrement*", tree_previous},
    {"_ZSt29_Rb_tree_insert_and_rebalance*", tree_insert},
    {"_ZSt28_Rb_tree_rebalance_for_erase*", tree_erase},
    {"_ZNSt8__detail15_List_node_base7_M_hookE*", list_hook},
    {"_ZNSt8__detail15_List_node_base9_M_unhookEv", list_unhook},
    {"_ZNSt8__detail15_List_node_base11_M_transferE*", list_transfer},
    {"_ZNSt8__detail15_List_node_base10_M_reverseEv", list_reverse},
    {"_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm", next_bucket_count},
    {"_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm", needs_rehash},
    {"_ZSt11_Hash_bytesPKvmm", murmur_hash},
    {0},
};
