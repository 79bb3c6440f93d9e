#include "base/limits.h"
#include "run/fold/folder.h"

enum { WORTH_FOLDING = 400000 }; // instructions that the launch is expected to have

Proof *proof_begin(Folder *folder, unsigned slot, const EarlierState *earlier) {
    Machine *machine = folder->machine;
    Proof *proof = &folder->proofs[slot];
    uint32_t *places = proof->execution_places
                           ? proof->execution_places
                           : NEW_ARRAY(machine->scratch, uint32_t, machine->run->program->code_words);
    *proof = (Proof){shadow_new(folder->cores, earlier, places), .serial = ++folder->serials,
                     .budget = UINT64_MAX, .instances = 1, .execution_places = places};
    machine->folding.is_following = true;
    return proof;
}

DeltaShadow *proof_end(Folder *folder, Proof *proof) {
    DeltaShadow *shadow = proof->shadow;
    proof->shadow = NULL;
    folder->machine->folding.is_following = false;
    for (unsigned slot = 0; slot < SHADOWS; slot++)
        folder->machine->folding.is_following |= folder->proofs[slot].shadow != NULL;
    return shadow;
}

void proof_abandon(Folder *folder, Proof *proof) {
    if (!proof->shadow)
        return;
    if (proof->trial) {
        folder->wasted += proof->followed;
        trial_failed(proof->trial, &proof->shadow->terms);
    }
    shadow_free(proof_end(folder, proof));
}

uint64_t fold_instructions_left(const Machine *machine) {
    uint64_t limit = machine->has_usual_limit ? LIMIT_FOLDED_INSTRUCTIONS : machine->instruction_limit;
    return limit - MIN(limit, machine->run->instructions + machine->run->effort);
}

static void consider_folding(Machine *machine) {
    FoldState *folding = &machine->folding;
    const Run *run = machine->run;
    if (folding->folder || folding->mode == FOLD_NEVER ||
        (folding->mode == FOLD_IF_LONG &&
         run->instructions * run->blocks / (folding->blocks_ended + 1) < WORTH_FOLDING))
        return;
    folding->folder = NEW(machine->scratch, Folder);
    *folding->folder =
        (Folder){machine, folding->cores,
                 .loops = NEW_ARRAY(machine->scratch, struct Loop *, run->program->code_words)};
}

void fold_begin_turn(Machine *machine, Core *cores, uint32_t blocks_ended) {
    machine->folding.cores = cores;
    machine->folding.blocks_ended = blocks_ended;
    consider_folding(machine);
    Folder *folder = machine->folding.folder;
    if (!folder)
        return;
    folder->cores = cores;
    folder->turn++;
    template_begin(folder);
}

void fold_end_turn(Machine *machine) {
    Folder *folder = machine->folding.folder;
    if (!folder)
        return;
    template_end(folder);
    for (unsigned slot = 0; slot < SHADOWS; slot++)
        proof_abandon(folder, &folder->proofs[slot]);
}

uint32_t fold_trip_ended(Core *core, uint32_t code_index) {
    enum { TRIPS_BETWEEN_LOOKS = 16 };
    consider_folding(core->machine);
    FoldState *folding = &core->machine->folding;
    return folding->folder               ? loop_trip_ended(folding->folder, core, code_index)
           : folding->mode == FOLD_NEVER ? UINT32_MAX
                                         : TRIPS_BETWEEN_LOOKS;
}

// What an outer proof makes of a value must not change from one inner trip to the next.
static void compare_with_outer(Folder *folder, unsigned slot, size_t known_carried, uint32_t moving) {
    Proof *proof = &folder->proofs[slot];
    for (unsigned outer = 0; outer < slot; outer++) {
        DeltaShadow *shadow = folder->proofs[outer].shadow;
        if (!shadow)
            continue;
        proof->spoilt |= (uint32_t)((shadow->fixed_registers & moving) != 0) << outer;
        for (size_t i = known_carried; i < proof->shadow->carried.count; i++) {
            Carried *carried = &proof->shadow->carried.items[i];
            Core *core = &folder->cores[carried->core];
            carried->in_others[outer] = cells_load(shadow, core, core->stack_address + carried->offset,
                                                   carried->size, carried->value);
        }
    }
}

bool fold_execute_one(Core *core, uint32_t done) {
    Folder *folder = core->machine->folding.folder;
    const Instruction *instruction = &core->machine->run->program->code[core->code_index];
    Executed executed = {core,
                         instruction,
                         core->code_index,
                         core->x[instruction->d],
                         core->x[instruction->n],
                         core->x[instruction->m],
                         path_is_access(instruction->operation) ? core_access_address(core, instruction) : 0};
    size_t ops = core->trace.ops.count;
    core->effects &= ~(unsigned)EFFECTS_OF_ONE;
    if (!core_execute_one(core, done))
        return false;
    executed.op = core->trace.ops.count > ops ? core_last_op(core) : NULL;
    for (unsigned slot = 0; slot < SHADOWS; slot++) {
        Proof *proof = &folder->proofs[slot];
        if (!proof->shadow)
            continue;
        const CoreShadow *own = &proof->shadow->of_core[core - folder->cores];
        size_t known_carried = proof->shadow->carried.count;
        uint32_t moving = own->moving;
        shadow_follow(proof->shadow, &executed);
        compare_with_outer(folder, slot, known_carried, moving | own->moving);
        if (proof->shadow->terms.has_failed || ++proof->followed == proof->budget)
            proof_abandon(folder, proof);
    }
    return true;
}

void fold_note_copy(Core *core, Space from, uint64_t source, Space to, uint64_t target, size_t length) {
    DeltaShadow *shadow = core->machine->folding.folder->proofs[BLOCK_PROOF].shadow;
    if (shadow)
        cells_copy(shadow, core, from, source, to, target, length);
}

void fold_finish(Machine *machine) {
    if (machine->folding.folder)
        templates_finish(machine->folding.folder);
}
