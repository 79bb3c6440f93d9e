#include "findings/authorship.h"

#include "base/text.h"
#include "trace/path.h"

#include <string.h>

enum { MAX_CALL_DEPTH = 64, MAX_FOLLOWED_INSTRUCTIONS = 1000000 };

static bool has_source_in(const DebugInfo *lines, const char *part) {
    if (lines)
        LIST_EACH (file, *dwarf_files(lines))
            if (word_in(file->path, part))
                return true;
    return false;
}

static bool has_python_source(const DebugInfo *lines) {
    if (lines)
        LIST_EACH (file, *dwarf_files(lines))
            if (ends_with_word(file->path, ".py"))
                return true;
    return false;
}

// TileLang and PyPTO give every kernel's entry the same name.
static Dialect dialect_of(const KernelModel *model, const DebugInfo *lines) {
    const char *name = model->kernel->name;
    if (ends_with_word(model->file->name, ".npubin") || has_python_source(lines))
        return DIALECT_TRITON;
    if (text_equals(name, "main_kernel") || has_source_in(lines, "/tl_templates/"))
        return DIALECT_TILELANG;
    return model->run->is_call && text_equals(name, "kernel_entry") ? DIALECT_PYPTO : DIALECT_ASCEND_C;
}

static bool cube_serves_requests(const Run *run) {
    const Trace *cube = run->traces.items;
    if (run->traces.count > 0 && cube->kind == CORE_CUBE)
        LIST_EACH (handover, cube->handovers)
            if (run->polls[run->ops.items[cube->ops.items[handover->position]].code_index] &&
                run->traces.items[handover->writer].kind == CORE_VECTOR)
                return true;
    return false;
}

static bool has_queues(const KernelFile *file) {
    const Section *names = elf_section(file, ".strtab");
    static const char NAME[] = "TPipePtr";
    for (size_t i = 0; names && i + sizeof NAME <= names->bytes.size; i++)
        if (memcmp(names->bytes.data + i, NAME, sizeof NAME) == 0)
            return true;
    return false;
}

Authorship *authorship_of(Arena *arena, const KernelModel *model, const DebugInfo *lines) {
    Authorship *authorship = NEW(arena, Authorship);
    *authorship = (Authorship){arena,
                               model,
                               lines,
                               dialect_of(model, lines),
                               has_queues(model->file),
                               !model->assembly && cube_serves_requests(model->run)};
    return authorship;
}

static SourcePlace inlined_place(const Authorship *authorship, uint32_t code_index) {
    SourceFrames frames = {0};
    dwarf_frames(authorship->arena, authorship->lines,
                 program_address(authorship->model->program, code_index), &frames);
    const SourceFrame *frame = dwarf_charged_frame(authorship->lines, frames);
    const SourceFile *file = frame ? &dwarf_files(authorship->lines)->items[frame->file] : NULL;
    if (!file || file->is_library)
        return (SourcePlace){.call = frames.count ? LIST_LAST(frames).function : NULL};
    return (SourcePlace){file->path, frame->line, frame > frames.items ? frame[-1].function : NULL};
}

// An unoptimised build really calls the library, so only a run tells from where.
static void follow_calls(Authorship *authorship, const Trace *trace, Map *is_own) {
    const Program *program = authorship->model->program;
    const uint8_t *path = trace->path.items;
    uint32_t sites[MAX_CALL_DEPTH] = {0}, depth = 0, at = trace->entry;
    uint64_t left = MIN(trace->instructions, (uint64_t)MAX_FOLLOWED_INSTRUCTIONS);
    for (; left > 1 && at < program->code_words; left--) {
        const Instruction *instruction = &program->code[at];
        if (!authorship->call_sites[at])
            authorship->call_sites[at] = sites[depth];
        if (operation_has(instruction->operation, CALLS)) {
            if (depth + 1 == MAX_CALL_DEPTH)
                return;
            if (map_get(is_own, at) == NONE)
                map_put(authorship->arena, is_own, at, inlined_place(authorship, at).file != NULL);
            sites[depth + 1] = map_get(is_own, at) ? at + 1 : sites[depth];
            depth++;
        }
        depth -= instruction->operation == OP_RET && depth > 0;
        if (path_is_access(instruction->operation))
            path_take(&path);
        at = path_is_branch(instruction->operation) ? path_jump_target(at, path_take(&path))
                                                    : at + instruction->length / WORD_BYTES;
    }
}

static uint32_t call_site_of(Authorship *authorship, uint32_t code_index) {
    const Run *run = authorship->model->run;
    if (!authorship->call_sites) {
        authorship->call_sites = NEW_ARRAY(authorship->arena, uint32_t, run->program->code_words);
        bool has_calls = program_has(run->program, OP_CALL) || program_has(run->program, OP_CALLR);
        Map is_own = {0};
        for (size_t i = 0; has_calls && i < MIN(run->traces.count, (size_t)run_block_cores(run)); i++)
            follow_calls(authorship, &run->traces.items[i], &is_own);
    }
    return authorship->call_sites[code_index] - 1;
}

static SourcePlace find_place(Authorship *authorship, uint32_t code_index) {
    const KernelModel *model = authorship->model;
    if (code_index >= model->program->code_words)
        return (SourcePlace){0};
    if (model->assembly && model->line_by_index[code_index])
        return (SourcePlace){model->file->name, model->line_by_index[code_index]->line};
    if (!authorship->lines)
        return (SourcePlace){0};
    SourcePlace place = inlined_place(authorship, code_index);
    uint32_t site = place.file ? NONE : call_site_of(authorship, code_index);
    if (site == NONE)
        return place;
    SourcePlace caller = inlined_place(authorship, site);
    caller.call = caller.call ? caller.call : place.call;
    return caller;
}

SourcePlace author_place(Arena *arena, Authorship *authorship, uint32_t code_index) {
    SourcePlace place = find_place(authorship, code_index);
    if (place.call && !starts_with_word(place.call, "operator"))
        place.call = arena_substring(arena, place.call, strcspn(place.call, "<"));
    return place;
}

bool is_in_matmul_api(const Authorship *authorship, uint32_t code_index) {
    const KernelModel *model = authorship->model;
    return authorship->uses_matmul_api &&
           elf_function_at(model->file, program_address(model->program, code_index)) ==
               &model->file->functions.items[model->kernel->entries[CORE_CUBE]];
}

bool is_authors_sync(Authorship *authorship, uint32_t code_index) {
    const KernelModel *model = authorship->model;
    if (model->assembly)
        return true;
    if (is_in_matmul_api(authorship, code_index))
        return false;
    if (authorship->lines) {
        SourcePlace place = find_place(authorship, code_index);
        return place.file &&
               (!place.call || MATCHES_ANY(starts_with_word, place.call, "SetFlag", "WaitFlag", "PipeBarrier",
                                           "set_flag", "wait_flag", "pipe_barrier"));
    }
    if (authorship->uses_matmul_api) // its client is inlined among the author's code
        return false;
    // With no lines: a TQue keeps its event numbers in variables, where an author writes constants.
    const Instruction *instruction = &model->program->code[code_index];
    return instruction->operation == OP_BARRIER || !instruction->reads ||
           authorship->dialect != DIALECT_ASCEND_C || !authorship->has_queues;
}
