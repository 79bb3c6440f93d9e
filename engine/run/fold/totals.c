#include "run/fold/shadow.h"

Totals totals_so_far(Arena *arena, const Run *run) {
    Totals totals = {run->instructions, run->work};
    LIST_EACH (branch, run->data_branches)
        LIST_ADD(arena, totals.data_branches, *branch);
    return totals;
}

void shadow_count(DeltaShadow *shadow, uint32_t code_index, uint64_t count) {
    uint32_t *place = &shadow->execution_places[code_index];
    if (!*place) {
        LIST_ADD(shadow->arena, shadow->added.executions, (struct Executions){code_index});
        *place = (uint32_t)shadow->added.executions.count;
    }
    LIST_AT(shadow->added.executions, *place - 1).count += count;
}

static void add_work(Work *sum, const Work *work, uint64_t times) {
    sum->gm_read_bytes += work->gm_read_bytes * times;
    sum->gm_write_bytes += work->gm_write_bytes * times;
    sum->gm_scalar_write_bytes += work->gm_scalar_write_bytes * times;
    sum->macs += work->macs * times;
}

void shadow_close_totals(DeltaShadow *shadow) {
    Totals now = totals_so_far(shadow->arena, shadow->cores->machine->run);
    const Totals *before = &shadow->before;
    now.instructions -= before->instructions;
    add_work(&now.work, &before->work, UINT64_MAX);
    for (size_t i = 0; i < before->data_branches.count; i++) {
        LIST_AT(now.data_branches, i).executions -= before->data_branches.items[i].executions;
        LIST_AT(now.data_branches, i).taken -= before->data_branches.items[i].taken;
    }
    now.executions = shadow->added.executions;
    shadow->added = now;
}

void totals_add_work(Run *run, const Totals *totals, uint64_t times) {
    run->instructions += totals->instructions * times;
    add_work(&run->work, &totals->work, times);
    run->left_out += totals->instructions * times;
}

void totals_add_counts(Run *run, const Totals *totals, uint64_t times) {
    LIST_EACH (executions, totals->executions)
        run->executions[executions->code_index] += executions->count * times;
    for (size_t i = 0; i < totals->data_branches.count; i++) {
        run->data_branches.items[i].executions += totals->data_branches.items[i].executions * times;
        run->data_branches.items[i].taken += totals->data_branches.items[i].taken * times;
    }
}
