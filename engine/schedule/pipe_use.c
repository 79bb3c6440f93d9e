#include "schedule/pipe_use.h"

PipeUses schedule_pipe_uses(Arena *arena, const Schedule *schedule) {
    PipeUses uses = {0};
    Names names = {0};
    LIST_EACH (lane, schedule->lanes) {
        if (lane->busy <= 0 || schedule->lacks_totals)
            continue;
        uint32_t index = names_add(arena, &names, lane->name);
        if (index >= uses.count) {
            LIST_ADD(arena, uses, (PipeUse){lane->name, lane->pipe, 1, lane->busy, lane->busy});
            continue;
        }
        PipeUse *use = &uses.items[index];
        use->lanes++;
        use->busy_total += lane->busy;
        use->busy_most = MAX(use->busy_most, lane->busy);
    }
    return uses;
}
