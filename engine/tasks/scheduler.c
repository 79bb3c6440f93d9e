#include "tasks/scheduler.h"

#include <math.h>

// The set-up is what the simulator's first start, at cycle 3,623, leaves after one poll and one dispatch.
const Overhead VENDOR_OVERHEAD = {6, 543, 240, 390, 200};

enum { QUEUE_CORELESS = CORE_KIND_COUNT, QUEUE_COUNT };

typedef struct {
    double time;
    uint32_t order, task;
} Release;

typedef struct {
    uint32_t run; // in the placement, or NONE when idle
    CoreKind kind;
} CoreState;

typedef struct {
    Indexes cores;
    double time;
    bool has_polled;  // so dispatching is next
    bool has_acted;   // in this round
    double first_end; // of the runs on its cores; infinite if there is none
    bool has_idle[CORE_KIND_COUNT];
} Scheduler;

typedef struct {
    Indexes runs; // in `work`
    size_t taken;
} Queue;

typedef struct {
    Arena *arena, *scratch;
    Overhead overhead;
    const Dag *successors;
    const uint32_t *batches;
    TaskRuns work;
    Dag runs_of_task, tasks_of_batch;
    uint32_t *waiting, *unfinished_runs; // for each task
    uint32_t batch, unfinished_tasks;    // the batch that is running
    LIST(Release) releases;              // a heap of the tasks that are about to be ready
    uint32_t release_count;
    Queue queues[QUEUE_COUNT];
    LIST(CoreState) cores;
    Scheduler *schedulers;
    double last_dispatch, earlier_dispatch; // the two latest times at which any scheduler dispatched
    Placement placement;
} Simulation;

int task_runs_by_start(const void *a, const void *b) {
    return COMPARE(((const TaskRun *)a)->start, ((const TaskRun *)b)->start);
}

static bool is_sooner(Release a, Release b) {
    return a.time != b.time ? a.time < b.time : a.order < b.order;
}

static void release_at(Simulation *simulation, uint32_t task, double time) {
    Release release = {time, simulation->release_count++, task};
    LIST_ADD(simulation->scratch, simulation->releases, release);
    Release *heap = simulation->releases.items;
    size_t at = simulation->releases.count - 1;
    for (; at && is_sooner(release, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = release;
}

static uint32_t take_release(Simulation *simulation) {
    Release *heap = simulation->releases.items;
    size_t count = --simulation->releases.count, at = 0;
    uint32_t task = heap[0].task;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_sooner(heap[child + 1], heap[child]);
        if (!is_sooner(heap[child], heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return task;
}

static void start_batch(Simulation *simulation, double time) {
    simulation->unfinished_tasks = dag_out_degree(&simulation->tasks_of_batch, simulation->batch);
    DAG_EACH (task, &simulation->tasks_of_batch, simulation->batch)
        if (!simulation->waiting[*task])
            release_at(simulation, *task, time);
}

// Returns the time at which the task's edges are resolved.
static double finish_run(Simulation *simulation, uint32_t task, double time) {
    if (--simulation->unfinished_runs[task])
        return time;
    simulation->placement.finished_tasks++;
    DAG_EACH (successor, simulation->successors, task) {
        time += simulation->overhead.edge_cycles;
        if (--simulation->waiting[*successor] == 0 && simulation->batches[*successor] == simulation->batch)
            release_at(simulation, *successor, time);
    }
    if (--simulation->unfinished_tasks == 0 && ++simulation->batch < simulation->tasks_of_batch.count)
        start_batch(simulation, time);
    return time;
}

// A poll sees the runs that had ended when it began.
static void poll(Simulation *simulation, Scheduler *scheduler) {
    double began = scheduler->time;
    LIST_EACH (index, scheduler->cores) {
        CoreState *core = &LIST_AT(simulation->cores, *index);
        scheduler->time += simulation->overhead.poll_cycles;
        if (core->run == NONE || simulation->placement.runs.items[core->run].end > began)
            continue;
        scheduler->time =
            finish_run(simulation, simulation->placement.runs.items[core->run].task, scheduler->time);
        simulation->placement.cycles = MAX(simulation->placement.cycles, began);
        core->run = NONE;
        scheduler->has_acted = true;
    }
}

static bool is_waiting(const Queue *queue) {
    return queue->taken < queue->runs.count;
}

static const TaskRun *start_run(Simulation *simulation, Queue *queue, uint32_t core, double time) {
    TaskRun run = simulation->work.items[queue->runs.items[queue->taken++]];
    run.core = core;
    run.start = time;
    run.end += time;
    LIST_ADD(simulation->arena, simulation->placement.runs, run);
    simulation->placement.cycles = MAX(simulation->placement.cycles, run.end);
    return &LIST_LAST(simulation->placement.runs);
}

static void admit_releases(Simulation *simulation, double released_by, double time) {
    while (simulation->releases.count && simulation->releases.items[0].time <= released_by) {
        uint32_t task = take_release(simulation);
        DAG_EACH (run, &simulation->runs_of_task, task) {
            TaskCore kind = simulation->work.items[*run].kind;
            size_t queue = kind == TASK_AIC ? CORE_CUBE : kind == TASK_AIV ? CORE_VECTOR : QUEUE_CORELESS;
            LIST_ADD(simulation->scratch, simulation->queues[queue].runs, *run);
        }
        for (Queue *queue = &simulation->queues[QUEUE_CORELESS]; is_waiting(queue);)
            finish_run(simulation, task, start_run(simulation, queue, NONE, time)->end);
    }
}

// In PyPTO's simulator a ready task takes a step to reach the shared queue. So a scheduler that has just
// resolved edges sees all that is ready, and any other only what was ready at the dispatch before.
static void dispatch(Simulation *simulation, Scheduler *scheduler) {
    if (scheduler->time > simulation->last_dispatch) {
        simulation->earlier_dispatch = simulation->last_dispatch;
        simulation->last_dispatch = scheduler->time;
    }
    bool lags = simulation->overhead.schedulers > 1 && !scheduler->has_acted;
    admit_releases(simulation, lags ? simulation->earlier_dispatch : scheduler->time, scheduler->time);
    LIST_EACH (index, scheduler->cores) {
        CoreState *core = &LIST_AT(simulation->cores, *index);
        if (core->run != NONE || !is_waiting(&simulation->queues[core->kind]))
            continue;
        scheduler->time += simulation->overhead.dispatch_cycles;
        core->run = (uint32_t)simulation->placement.runs.count;
        start_run(simulation, &simulation->queues[core->kind], *index, scheduler->time);
        scheduler->has_acted = true;
    }
}

static void review_cores(const Simulation *simulation, Scheduler *scheduler) {
    scheduler->first_end = INFINITY;
    scheduler->has_idle[CORE_CUBE] = scheduler->has_idle[CORE_VECTOR] = false;
    LIST_EACH (index, scheduler->cores) {
        const CoreState *core = &LIST_AT(simulation->cores, *index);
        if (core->run == NONE)
            scheduler->has_idle[core->kind] = true;
        else
            scheduler->first_end =
                MIN(scheduler->first_end, LIST_AT(simulation->placement.runs, core->run).end);
    }
}

// No scheduler can find anything to do before this. Infinite once nothing is left that can run.
static double next_chance(const Simulation *simulation) {
    double time = simulation->releases.count ? simulation->releases.items[0].time : INFINITY;
    for (uint32_t i = 0; i < simulation->overhead.schedulers; i++) {
        const Scheduler *scheduler = &simulation->schedulers[i];
        time = MIN(time, MAX(scheduler->time, scheduler->first_end));
        for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
            if (scheduler->has_idle[kind] && is_waiting(&simulation->queues[kind]))
                time = MIN(time, scheduler->time);
    }
    return time;
}

// Rounds in which nothing can happen are passed over whole. False when the graph has run its course.
static bool end_round(Simulation *simulation, Scheduler *scheduler) {
    double chance = scheduler->has_acted ? 0 : next_chance(simulation);
    if (chance == INFINITY)
        return false;
    double round = simulation->overhead.poll_cycles * (double)scheduler->cores.count;
    if (round == 0 && simulation->overhead.schedulers == 1) {
        scheduler->time = MAX(scheduler->time, chance);
    } else {
        double idle_rounds = floor((chance - scheduler->time) / (round + 1)) - 1;
        double next = scheduler->time + 1 + MAX(idle_rounds, 0) * (round + 1);
        scheduler->time = MAX(next, nextafter(scheduler->time, INFINITY));
    }
    scheduler->has_acted = false;
    return true;
}

static void share_cores(Simulation *simulation, const TaskMachine *machine) {
    Overhead *overhead = &simulation->overhead;
    bool is_free = overhead->poll_cycles + overhead->edge_cycles + overhead->dispatch_cycles == 0;
    uint32_t most = MAX(machine->cores[CORE_CUBE], machine->cores[CORE_VECTOR]);
    overhead->schedulers = is_free ? 1 : MIN(overhead->schedulers, most);
    simulation->schedulers = NEW_ARRAY(simulation->scratch, Scheduler, overhead->schedulers);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < machine->cores[kind]; i++) {
            Scheduler *owner = &simulation->schedulers[i * overhead->schedulers / machine->cores[kind]];
            owner->time = overhead->setup_cycles;
            owner->first_end = INFINITY;
            owner->has_idle[kind] = true;
            LIST_ADD(simulation->scratch, owner->cores, (uint32_t)simulation->cores.count);
            LIST_ADD(simulation->scratch, simulation->cores, (CoreState){NONE, kind});
        }
    }
}

static void index_tasks(Simulation *simulation) {
    Arena *scratch = simulation->scratch;
    uint32_t tasks = simulation->successors->count, batches = 1;
    DagLinks runs = {0}, members = {0};
    simulation->unfinished_runs = NEW_ARRAY(scratch, uint32_t, tasks);
    for (uint32_t run = 0; run < simulation->work.count; run++) {
        LIST_ADD(scratch, runs, (DagLink){simulation->work.items[run].task, run});
        simulation->unfinished_runs[simulation->work.items[run].task]++;
    }
    for (uint32_t task = 0; task < tasks; task++) {
        LIST_ADD(scratch, members, (DagLink){simulation->batches[task], task});
        batches = MAX(batches, simulation->batches[task] + 1);
    }
    simulation->runs_of_task = dag_from_links(scratch, tasks, runs);
    simulation->tasks_of_batch = dag_from_links(scratch, batches, members);
    simulation->waiting = dag_in_degrees(scratch, simulation->successors);
}

Placement place_tasks(Arena *arena, const TaskMachine *machine, const Dag *successors,
                      const uint32_t *batches, TaskRuns work) {
    Simulation simulation = {.arena = arena,
                             .scratch = arena_new(arena),
                             .overhead = machine->overhead,
                             .successors = successors,
                             .batches = batches,
                             .work = work};
    LIST_RESERVE(arena, simulation.placement.runs, work.count);
    index_tasks(&simulation);
    share_cores(&simulation, machine);
    start_batch(&simulation, 0);
    for (bool goes_on = true; goes_on;) {
        Scheduler *scheduler = simulation.schedulers;
        for (uint32_t i = 1; i < simulation.overhead.schedulers; i++)
            if (simulation.schedulers[i].time < scheduler->time)
                scheduler = &simulation.schedulers[i];
        scheduler->has_polled = !scheduler->has_polled;
        if (scheduler->has_polled)
            poll(&simulation, scheduler);
        else
            dispatch(&simulation, scheduler);
        if (scheduler->has_acted)
            review_cores(&simulation, scheduler);
        if (!scheduler->has_polled)
            goes_on = end_round(&simulation, scheduler);
    }
    arena_free(simulation.scratch);
    LIST_SORT(arena, simulation.placement.runs, task_runs_by_start);
    return simulation.placement;
}
