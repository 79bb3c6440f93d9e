// Each store leaves a cell with its whole register, and a load takes fields from the cells that it meets.
// In the sparse memories a cell counts only while its line says so, since anything may write over it.
#include "run/fold/shadow.h"

enum { CELL_WORD_BYTES = 8, UNWRITTEN = 0, CONSTANT = 0xff };

typedef struct Word {
    uint8_t sizes[CELL_WORD_BYTES]; // of the store that wrote each byte, or one of those two
    uint64_t carried;               // a bit for each start and size that is in DeltaShadow.carried
    // One for each size and aligned place, so that only a store of all its bytes replaces it.
    Moving cells[2 * CELL_WORD_BYTES - 1];
} Word;

// Where a scalar address or a transfer leads. `memory` is NULL for the core's own stack.
typedef struct {
    Memory *memory;
    uint64_t address, key; // on the stack, the key is the core's index and the offset
} Spot;

static Spot spot_in(const DeltaShadow *shadow, Core *core, Space space, uint64_t address) {
    uint64_t owner = space == SPACE_GM ? 0 : (uint64_t)(core - shadow->cores + 1) << 4 | space;
    return (Spot){core_memory(core, space), address, owner << 56 | address};
}

static Spot spot_at(const DeltaShadow *shadow, Core *core, uint64_t address) {
    if (address - core->stack_address < STACK_BYTES)
        return (Spot){NULL, address,
                      (uint64_t)(core - shadow->cores) * STACK_BYTES + address - core->stack_address};
    if (address >= STACKS && address < GLOBAL_MEMORY)
        return (Spot){&core->other_stacks, address, (uint64_t)(core - shadow->cores + 1) << 60 | address};
    return address >= UB_WINDOW && address < STACKS ? spot_in(shadow, core, SPACE_UB, address - UB_WINDOW)
                                                    : spot_in(shadow, core, SPACE_GM, address);
}

// `ahead` bytes on from the spot.
static Word *word_at(DeltaShadow *shadow, Spot spot, unsigned ahead, bool makes) {
    uint64_t number = (spot.key + ahead) / CELL_WORD_BYTES;
    uint32_t index = spot.memory ? map_get(&shadow->words_by_key, number) : shadow->stack_words[number] - 1;
    if (index != NONE || !makes)
        return index == NONE ? NULL : LIST_AT(shadow->words, index);
    if (spot.memory)
        map_put(shadow->arena, &shadow->words_by_key, number, (uint32_t)shadow->words.count);
    else
        shadow->stack_words[number] = (uint32_t)shadow->words.count + 1;
    LIST_ADD(shadow->arena, shadow->words, NEW(shadow->arena, Word));
    return LIST_LAST(shadow->words);
}

static Moving *cell_of(Word *word, unsigned offset, unsigned size) {
    return &word->cells[CELL_WORD_BYTES / size - 1 + offset / size];
}

// A bit for each byte of the word.
static unsigned followed_bytes(Spot spot) {
    const Line *line = spot.memory ? memory_line(spot.memory, spot.address) : NULL;
    unsigned first = spot.address % CACHE_LINE_BYTES / CELL_WORD_BYTES * CELL_WORD_BYTES;
    return !spot.memory ? UINT8_MAX : line ? line->followed >> first & UINT8_MAX : 0;
}

uint64_t stack_taint_hash(const Core *core, uint32_t offset, uint32_t size) {
    return hash_bytes(core->stack->taints + offset, size * sizeof(Taint));
}

static uint64_t earlier_value(const EarlierState *earlier, uint32_t offset, unsigned size) {
    uint64_t value = 0;
    size_t first_kept = STACK_BYTES - earlier->stack.count;
    for (unsigned i = 0; i < size; i++)
        value |=
            offset + i < first_kept ? 0 : (uint64_t)earlier->stack.items[offset + i - first_kept] << 8 * i;
    return value;
}

static Delta carry_in(DeltaShadow *shadow, Core *core, Word *word, uint64_t address, unsigned size,
                      uint64_t value) {
    uint32_t index = (uint32_t)(core - shadow->cores), offset = (uint32_t)(address - core->stack_address);
    int64_t stride = sign_extend(value - earlier_value(&shadow->earlier[index], offset, size), 8 * size);
    uint64_t bit = (uint64_t)1 << (address % CELL_WORD_BYTES * CELL_WORD_BYTES + size - 1);
    if (!(word->carried & bit))
        LIST_ADD(shadow->arena, shadow->carried,
                 (Carried){index, offset, size, value, stack_taint_hash(core, offset, size), stride});
    word->carried |= bit;
    return delta_of_field(&shadow->terms, (Moving){value, {stride, TERM_TRIP}}, 0, 8 * size, true);
}

// Of `size` bytes within one word.
static Delta load_from_word(DeltaShadow *shadow, Core *core, Spot spot, unsigned size, uint64_t value) {
    unsigned followed = followed_bytes(spot), start = spot.address % CELL_WORD_BYTES, end = start + size;
    bool carries = shadow->earlier && !spot.memory;
    Word *word = followed ? word_at(shadow, spot, 0, carries) : NULL;
    Delta sum = STILL;
    for (unsigned at = start, next; word && at < end; at = next) {
        unsigned stored = followed >> at & 1 ? word->sizes[at] : CONSTANT;
        bool is_cell = stored != UNWRITTEN && stored != CONSTANT;
        for (next = at + 1; next < end && word->sizes[next] == stored && followed >> next & 1 &&
                            (!is_cell || next % stored);)
            next++;
        Delta part = STILL;
        if (is_cell)
            part = delta_of_field(&shadow->terms, *cell_of(word, at, stored), 8 * (at % stored),
                                  8 * (next - at), true);
        else if (stored == UNWRITTEN && carries)
            part = carry_in(shadow, core, word, spot.address + at - start, next - at,
                            bits(value, 8 * (next - start) - 1, 8 * (at - start)));
        sum = delta_sum(&shadow->terms, sum, delta_times(part, (uint64_t)1 << 8 * (at - start)));
    }
    return sum;
}

Delta cells_load(DeltaShadow *shadow, Core *core, uint64_t address, unsigned size, uint64_t value) {
    unsigned first = MIN(size, CELL_WORD_BYTES - (unsigned)(address % CELL_WORD_BYTES));
    Spot spot = spot_at(shadow, core, address);
    if (spot.memory && !shadow->has_moving_memory)
        return STILL;
    Delta low = load_from_word(shadow, core, spot, first, value);
    if (first == size)
        return low;
    Delta high = load_from_word(shadow, core, spot_at(shadow, core, address + first), size - first,
                                value >> 8 * first);
    return delta_sum(&shadow->terms, low, delta_times(high, (uint64_t)1 << 8 * first));
}

static void mark_followed(DeltaShadow *shadow, Spot spot, unsigned bytes_of_word) {
    Line *line = memory_line(spot.memory, spot.address);
    shadow->terms.has_failed |= !line;
    shadow->has_moving_memory = true;
    if (line)
        line->followed |= (uint64_t)bytes_of_word
                          << spot.address % CACHE_LINE_BYTES / CELL_WORD_BYTES * CELL_WORD_BYTES;
}

void cells_store(DeltaShadow *shadow, Core *core, uint64_t address, unsigned size, Moving moving) {
    Spot spot = spot_at(shadow, core, address);
    // A loop may not read what it writes to global memory, and must leave the other memories as it found
    // them.
    bool is_followed = address % size == 0 && (!spot.memory || !shadow->earlier);
    if (!is_followed && !(shadow->earlier && spot.memory == &core->machine->global))
        keep_still(&shadow->terms, moving.delta);
    bool moves = is_followed && moving.delta.scale;
    if (spot.memory && !moves)
        return;
    Word *word = NULL;
    for (unsigned i = 0; i < size; i++) {
        if (i == 0 || (address + i) % CELL_WORD_BYTES == 0)
            word = word_at(shadow, spot, i, moves || shadow->earlier);
        if (word)
            word->sizes[(address + i) % CELL_WORD_BYTES] = moves ? (uint8_t)size : CONSTANT;
    }
    if (moves && word)
        *cell_of(word, address % CELL_WORD_BYTES, size) = moving;
    if (spot.memory)
        mark_followed(shadow, spot, ((1U << size) - 1) << address % CELL_WORD_BYTES);
}

void cells_copy(DeltaShadow *shadow, Core *core, Space from, uint64_t source, Space to, uint64_t target,
                size_t length) {
    for (size_t done = 0; shadow->has_moving_memory && done < length + source % CELL_WORD_BYTES;
         done += CELL_WORD_BYTES) {
        Spot read = spot_in(shadow, core, from, source + done),
             written = spot_in(shadow, core, to, target + done);
        unsigned followed = followed_bytes(read);
        const Word *word = followed ? word_at(shadow, read, 0, false) : NULL;
        if (!word)
            continue;
        shadow->terms.has_failed |= (source | target | length) % CELL_WORD_BYTES != 0;
        *word_at(shadow, written, 0, true) = *word;
        mark_followed(shadow, written, followed);
    }
}
