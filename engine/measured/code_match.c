#include "measured/code_match.h"

#include <string.h>

enum { PAGE_BYTES = 4096, MAX_CANDIDATES = 64, RELOCATED_ONE_IN = 50 };

typedef struct {
    uint64_t pc;
    uint32_t word;
    bool has_word;
    Pipe pipe;
} Sample;

typedef struct {
    Arena *arena;
    LIST(Sample) samples;
    Map seen;
} Sampling;

static void add_sample(Sampling *sampling, Sample sample) {
    if (sample.pc && map_add_key(sampling->arena, &sampling->seen, sample.pc))
        LIST_ADD(sampling->arena, sampling->samples, sample);
}

static void collect_samples(Sampling *sampling, const Profile *profile) {
    LIST_EACH (core, profile->logs)
        LIST_EACH (line, (core->starts ? core->starts : core->finishes)->lines)
            add_sample(sampling, (Sample){line->pc, line->word, true});
    LIST_EACH (table, profile->tables) {
        for (size_t row = 0; (*table)->kind == TABLE_INSTRUCTIONS && row < table_rows(*table); row++) {
            const char *pipe = table_text(*table, row, "pipe");
            Track track = {.pipe = PIPE_NONE};
            if (pipe && track_for_pipe(pipe, strlen(pipe), &track) && track.pipe != PIPE_NONE)
                add_sample(sampling, (Sample){table_pc(*table, row), .pipe = track.pipe});
        }
    }
}

// Flags, barriers and writes of special registers are listed under various pipes, so they are not compared.
static bool differs(const Sample *sample, const Instruction *instruction) {
    if (sample->has_word)
        return instruction->length && instruction->word != sample->word;
    bool is_compared = operation_has(instruction->operation, MOVES_DATA | COMPUTES | BRANCHES) ||
                       instruction->operation == OP_READ_SPECIAL || instruction->operation == OP_LOOP;
    return is_compared && instruction->pipe != PIPE_UNKNOWN_MTE && instruction->pipe != sample->pipe;
}

static CodeMatch match_at(const Sampling *sampling, const Program *program, uint64_t load_address) {
    CodeMatch match = {(uint32_t)sampling->samples.count, 0, load_address};
    LIST_EACH (sample, sampling->samples) {
        uint32_t code_index = program_index(program, sample->pc - load_address);
        match.differing += code_index == NONE || differs(sample, &program->code[code_index]);
    }
    // The loader patches a few words of a file that is not linked.
    bool may_be_patched = sampling->samples.items[0].has_word &&
                          (program->file->is_relocatable || program->file->unresolved_relocations);
    match.matches = match.differing <= (may_be_patched ? match.compared / RELOCATED_ONE_IN : 0);
    return match;
}

// Some sample is the kernel's entry: the first of a log, the lowest, or one at the entry's place in its page.
CodeMatch code_match(Arena *arena, const Profile *profile, const Program *program, const Kernel *kernel) {
    Sampling sampling = {arena_new(arena)};
    collect_samples(&sampling, profile);
    CodeMatch best = {(uint32_t)sampling.samples.count, UINT32_MAX, 0, !sampling.samples.count};
    uint64_t lowest = UINT64_MAX;
    LIST_EACH (sample, sampling.samples)
        lowest = MIN(lowest, sample->pc);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        if (kernel->entries[kind] == NONE)
            continue;
        uint64_t entry = program->file->functions.items[kernel->entries[kind]].address;
        int tried = 0;
        LIST_EACH (sample, sampling.samples) {
            bool is_likely = sample == sampling.samples.items || sample->pc == lowest;
            if (!is_likely && ((sample->pc - entry) % PAGE_BYTES || tried++ >= MAX_CANDIDATES))
                continue;
            CodeMatch match = match_at(&sampling, program, sample->pc - entry);
            best = match.differing < best.differing ? match : best;
        }
    }
    arena_free(sampling.arena);
    return best;
}
