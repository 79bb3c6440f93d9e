// A long launch leaves many cores without a block. Another block count is another execution, so there is no
// what-if, and the gain is that of each core doing its smaller share while all are busy.
#include "findings/rule.h"

enum { MIN_CYCLES = 20000 }; // below this, starting more cores may cost more than it saves
static const double MAX_USED = 0.75;

static void finish(Checks *checks, void *state) {
    (void)state;
    const Run *run = checks->run;
    const Launch *launch = checks->model->launch;
    bool shares_chip =
        run->is_call || launch->busy_cores[CORE_CUBE] > 0 || launch->busy_cores[CORE_VECTOR] > 0;
    if (shares_chip || launch->blocks_assumed || checks->model->timing->schedule->cycles < MIN_CYCLES)
        return;
    CoreKind kind = run->cores_per_block[CORE_CUBE] > 0 ? CORE_CUBE : CORE_VECTOR;
    uint32_t used = run->blocks * run->cores_per_block[kind], cores = run->chip->cores[kind];
    if (used == 0 || used > MAX_USED * cores)
        return;
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "idle-cores",
        kind == CORE_CUBE
            ? say(arena, "The launch uses %u of the %u cube cores of %s.", used, cores, run->chip->name)
            : say(arena, "The launch uses %u of the %u vector cores of %s.", used, cores, run->chip->name),
        say(arena, "Split the work into %u blocks. %s", cores / run->cores_per_block[kind],
            remedy_text(arena, checks->authorship, REMEDY_SET_BLOCKS)));
    builder->work_share = (double)used / cores;
    builder->finding.count = cores - used;
}

const Rule IDLE_CORES_RULE = {.is_advice = true, .finish = finish};
