// A block that is followed from start to end becomes a template. Any other whose terms lie in their ranges
// shares its traces.
#include "run/fold/folder.h"

enum { FEWEST_BLOCKS_LEFT = 6, MAX_TEMPLATES = 16, USES_THAT_PAY = 3 };

typedef struct Template {
    DeltaShadow *shadow;
    uint32_t block, place;
    uint64_t uses;
    uint64_t digest, memory_version;
    const OpDeltas *deltas[MAX_BLOCK_CORES];
    Indexes moving_terms; // those that the deltas name, in the order of a trace's `terms`
    int64_t *values;
} Template;

static bool is_fresh(const Folder *folder) {
    for (uint32_t i = 0; i < run_block_cores(folder->machine->run); i++)
        if (folder->cores[i].trace.instructions)
            return false;
    return true;
}

// Following is several times as slow as running, so it pauses ever longer while it does not pay.
void template_begin(Folder *folder) {
    uint32_t block = folder->cores->trace.block;
    bool is_eager = folder->machine->folding.mode == FOLD_ALWAYS;
    if (folder->templates.count && LIST_LAST(folder->templates)->uses >= USES_THAT_PAY &&
        LIST_LAST(folder->templates)->block + 1 == folder->last_followed)
        folder->next_template = folder->template_pause = 0;
    if (block < folder->next_template ||
        (!is_eager && folder->machine->run->blocks - block < FEWEST_BLOCKS_LEFT) ||
        folder->templates.count == MAX_TEMPLATES || !is_fresh(folder))
        return;
    folder->next_template = block + 1 + folder->template_pause;
    folder->template_pause = 4 * folder->template_pause + 2;
    folder->last_followed = block + 1;
    proof_begin(folder, BLOCK_PROOF, NULL);
}

static bool has_ended_alone(const Folder *folder) {
    const Run *run = folder->machine->run;
    for (const Core *core = folder->cores; core < folder->cores + run_block_cores(run); core++) {
        if (core->state != CORE_STOPPED || core->trace.outcome != OUTCOME_ENDS)
            return false;
        LIST_EACH (handover, core->trace.handovers)
            if (run->traces.items[handover->writer].block != core->trace.block)
                return false;
    }
    return true;
}

static void renumber(Template *template, Map *numbers, Delta *delta) {
    uint32_t term = delta->scale ? delta->term : TERM_BLOCK;
    delta->term = map_number(template->shadow->arena, numbers, term);
    if (delta->term == template->moving_terms.count)
        LIST_ADD(template->shadow->arena, template->moving_terms, term);
}

static Template *template_of(Folder *folder, DeltaShadow *shadow) {
    Machine *machine = folder->machine;
    Template *template = NEW(shadow->arena, Template);
    *template = (Template){shadow,
                           folder->cores->trace.block,
                           folder->cores->place,
                           .digest = reaches_digest(shadow),
                           .memory_version = machine->memory_version,
                           .values = NEW_ARRAY(shadow->arena, int64_t, shadow->terms.list.count)};
    Map numbers = {0};
    renumber(template, &numbers, &(Delta){1, TERM_BLOCK});
    for (uint32_t i = 0; i < shadow_core_count(shadow); i++) {
        LIST_EACH (deltas, shadow->of_core[i].ops) {
            renumber(template, &numbers, &deltas->address);
            renumber(template, &numbers, &deltas->number);
        }
    }
    shadow_close_totals(shadow);
    LIST_EACH (executions, shadow->added.executions)
        shadow->execution_places[executions->code_index] = 0;
    return template;
}

void template_end(Folder *folder) {
    Proof *proof = &folder->proofs[BLOCK_PROOF];
    if (!proof->shadow || proof->shadow->terms.has_failed || proof->unsettled || !has_ended_alone(folder))
        return;
    Template *template = template_of(folder, proof->shadow);
    if (template->moving_terms.count > MAX_TRACE_TERMS)
        return;
    proof_end(folder, proof);
    LIST_ADD(folder->machine->scratch, folder->templates, template);
}

static bool fits(Machine *machine, Template *template, uint32_t block, uint32_t place) {
    template->values[TERM_BLOCK] = (int64_t)block - template->block;
    template->values[TERM_PLACE] = (int64_t)place - template->place;
    if (!terms_evaluate(&template->shadow->terms, template->values) ||
        template->shadow->added.instructions >= fold_instructions_left(machine))
        return false;
    if (template->memory_version != machine->memory_version &&
        reaches_digest(template->shadow) != template->digest)
        return false;
    template->memory_version = machine->memory_version;
    return reaches_repeat(template->shadow, template->values, template->values);
}

static void add_traces(Machine *machine, Template *template, uint32_t block) {
    Run *run = machine->run;
    uint32_t size = run_block_cores(run), first = template->block * size;
    int64_t *terms = NEW_ARRAY(machine->arena, int64_t, template->moving_terms.count);
    for (size_t i = 0; i < template->moving_terms.count; i++)
        terms[i] = template->values[template->moving_terms.items[i]];
    for (uint32_t i = 0; i < size; i++) {
        const CoreShadow *own = &template->shadow->of_core[i];
        if (!template->uses && own->ops.count)
            template->deltas[i] =
                arena_copy(machine->arena, own->ops.items, own->ops.count * sizeof(OpDeltas));
        Trace trace = run->traces.items[first + i];
        trace.block = block;
        trace.deltas = template->deltas[i];
        trace.terms = terms;
        trace.term_count = (uint32_t) template->moving_terms.count;
        trace.model = first + i;
        trace.stored_hash += template->shadow->has_stored_moving ? hash_mix(1, block) : 0;
        if (trace.handovers.count)
            trace.handovers.items =
                arena_copy(machine->arena, trace.handovers.items, trace.handovers.count * sizeof(Handover));
        LIST_EACH (handover, trace.handovers)
            handover->writer += block * size - first;
        machine->trace_bytes += trace.handovers.count * sizeof(Handover);
        LIST_ADD(machine->arena, run->traces, trace);
    }
}

bool fold_share_block(Machine *machine, uint32_t block, uint32_t place) {
    Folder *folder = machine->folding.folder;
    for (size_t i = 0; folder && i < folder->templates.count; i++) {
        Template *template = folder->templates.items[i];
        if (!fits(machine, template, block, place))
            continue;
        reaches_blur(template->shadow, template->values, template->values);
        add_traces(machine, template, block);
        totals_add_work(machine->run, &template->shadow->added, 1);
        template->uses++;
        return true;
    }
    return false;
}

void templates_finish(Folder *folder) {
    LIST_EACH (template, folder->templates)
        totals_add_counts(folder->machine->run, &(*template)->shadow->added, (*template)->uses);
}
