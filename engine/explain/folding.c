#include "explain/folding.h"

#include "base/map.h"

#include <string.h>

enum { SCREEN_ROWS = 10 };

typedef struct {
    Arena *arena;
    const Outline *outline;
    const SiteText *words;
    Folding folding;
    uint32_t *frame_of; // by site: the innermost loop with a frame, or NONE
} Folder;

static uint64_t mix_text(uint64_t hash, const char *text) {
    return hash_mix(hash, hash_bytes(text, strlen(text)));
}

// A loop that keeps one pipe busy is a detail of one step, such as a copy row by row.
static bool deserves_frame(const OutlineLoop *loop) {
    uint32_t pipes = loop->pipes & ~(1U << PIPE_SCALAR);
    return loop->most_trips > 1 && (pipes & (pipes - 1)) != 0;
}

static void choose_frames(Folder *folder, uint32_t most_depth) {
    const Outline *outline = folder->outline;
    bool *has_frame = folder->folding.has_frame = NEW_ARRAY(folder->arena, bool, outline->loops.count);
    uint32_t *depths = NEW_ARRAY(folder->arena, uint32_t, outline->loops.count);
    for (size_t i = 0; i < outline->loops.count; i++) {
        const OutlineLoop *loop = &outline->loops.items[i];
        uint32_t around = loop->parent == NONE ? 0 : depths[loop->parent];
        has_frame[i] = around < most_depth && deserves_frame(loop);
        depths[i] = around + has_frame[i];
    }
    for (size_t i = 0; i < outline->sites.count; i++) {
        uint32_t loop = outline->sites.items[i].loop;
        while (loop != NONE && !has_frame[loop])
            loop = outline->loops.items[loop].parent;
        folder->frame_of[i] = loop;
    }
}

// A run is vector work that no other pipe's work interrupts. Its sites all get the hash of its instructions,
// so that the copies in an unrolled loop come together again.
static void key_vector_runs(const Folder *folder, uint64_t *keys) {
    const Site *sites = folder->outline->sites.items;
    size_t count = folder->outline->sites.count;
    for (size_t first = 0, end; first < count; first = MAX(end, first + 1)) {
        uint64_t hash = 0;
        for (end = first; end < count && folder->frame_of[end] == folder->frame_of[first] &&
                          (sites[end].pipe == PIPE_VECTOR || (end > first && sites[end].pipe == PIPE_SCALAR));
             end++)
            if (sites[end].pipe == PIPE_VECTOR)
                hash = mix_text(hash, folder->words[end].instruction);
        for (size_t i = first; i < end; i++)
            if (sites[i].pipe == PIPE_VECTOR)
                keys[i] = hash;
    }
}

static void group_sites(Folder *folder, Level level) {
    size_t count = folder->outline->sites.count;
    uint64_t *keys = NEW_ARRAY(folder->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        if (level == LEVEL_SITE)
            keys[i] = i;
        else if (folder->outline->sites.items[i].pipe != PIPE_VECTOR)
            keys[i] = mix_text(0, level == LEVEL_ROLE ? folder->words[i].label : folder->words[i].route);
    if (level == LEVEL_ROLE)
        key_vector_runs(folder, keys);

    uint32_t *leader = folder->folding.leader[level] = NEW_ARRAY(folder->arena, uint32_t, count);
    uint32_t *members = folder->folding.members[level] = NEW_ARRAY(folder->arena, uint32_t, count);
    Map leaders = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t place = (uint64_t)folder->frame_of[i] << 8 | folder->outline->sites.items[i].pipe;
        uint64_t key = hash_mix(hash_mix(1, keys[i]), place);
        if (map_get(&leaders, key) == NONE)
            map_put(folder->arena, &leaders, key, i);
        leader[i] = map_get(&leaders, key);
        members[leader[i]]++;
    }
}

// Roughly, in the tallest column. A frame takes about half a row.
static bool fits_screen(const Folder *folder, Level level) {
    uint32_t nodes[PIPE_COUNT] = {0}, tallest = 0, frames = 0;
    for (uint32_t i = 0; i < folder->outline->sites.count; i++) {
        Pipe pipe = folder->outline->sites.items[i].pipe;
        nodes[pipe] += folder->folding.leader[level][i] == i;
        tallest = MAX(tallest, nodes[pipe]);
    }
    for (size_t i = 0; i < folder->outline->loops.count; i++)
        frames += folder->folding.has_frame[i];
    return tallest + frames / 2 <= SCREEN_ROWS;
}

Folding fold_outline(Arena *arena, const Outline *outline, const SiteText *words) {
    static const uint32_t DEPTHS[] = {MAX_LOOP_DEPTH, 3, 2, 1, 0};
    Folder folder = {arena, outline, words, .frame_of = NEW_ARRAY(arena, uint32_t, outline->sites.count)};
    for (size_t i = 0; i < COUNT_OF(DEPTHS); i++) {
        choose_frames(&folder, DEPTHS[i]);
        for (Level level = 0; level < LEVEL_COUNT; level++)
            group_sites(&folder, level);
        folder.folding.level = fits_screen(&folder, LEVEL_ROLE) ? LEVEL_ROLE : LEVEL_SUMMARY;
        if (fits_screen(&folder, LEVEL_SUMMARY))
            break;
    }
    return folder.folding;
}
