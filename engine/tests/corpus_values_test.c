// Every form of pipe work that real 910B kernels hold is one whose values are known.
#include "isa/program.h"
#include "tests/support/values.h"
#include "trace/path.h"

// With empty registers an instruction does no work, but its form is still judged.
static uint32_t check_file(Arena *arena, Rig *rig, const char *path, Names *mnemonics) {
    Arena *scratch = arena_new(arena);
    const Program *program =
        program_decode(scratch, elf_read(scratch, path, corpus_file(scratch, path)), FAMILY_A2);
    uint32_t checked = 0;
    for (const Instruction *at = program->code; at < program->code + program->code_words; at++) {
        if (!at->length || !path_is_op(at) ||
            !(operation_has(at->operation, MOVES_DATA) || at->operation == OP_OPAQUE))
            continue;
        const char *name = instruction_name(scratch, FAMILY_A2, at);
        if (!rig_try(rig, at->word, (Op){0}))
            test_stop(__FILE__, __LINE__, "%s has %s, 0x%08x, which is not computed", path, name, at->word);
        names_add_substring(arena, mnemonics, name, strcspn(name, "."));
        checked++;
    }
    arena_free(scratch);
    return checked;
}

TEST(all_pipe_work_of_the_corpus_is_computed) {
    Rig *rig = rig_new(arena);
    Names mnemonics = {0};
    uint32_t checked = 0;
    for (const char *row = (const char *)shared_file(arena, "corpus/manifest.tsv").data; row;
         row = strchr(row, '\n')) {
        size_t length = strcspn(++row, "\t");
        if (text_starts_with(row + length, "\tkernel\ta2\t"))
            checked += check_file(arena, rig, arena_substring(arena, row, length), &mnemonics);
    }
    CHECK(checked > 3000 && mnemonics.list.count > 45);
}
