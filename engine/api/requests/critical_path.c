#include "api/session.h"
#include "report/breakdown_json.h"

typedef struct {
    uint32_t address, example;
    uint32_t count;
    double cycles;
} Site;

static int compare_sites(const void *a, const void *b) {
    return COMPARE(((const Site *)b)->cycles, ((const Site *)a)->cycles);
}

static void add_addresses(const Schedule *schedule, const CriticalPath *path, Json addresses) {
    Arena *arena = addresses.arena;
    LIST(Site) sites = {0};
    Map by_address = {0};
    LIST_EACH (step, path->steps) {
        uint32_t address = schedule->events.items[step->event].address;
        if (address == NONE)
            continue;
        uint32_t index = map_get(&by_address, address);
        if (index >= sites.count) {
            index = (uint32_t)sites.count;
            map_put(arena, &by_address, address, index);
            LIST_ADD(arena, sites, (Site){address, step->event, 0, 0});
        }
        Site *site = &sites.items[index];
        site->count++;
        site->cycles += step->gap + step->cycles;
    }
    LIST_SORT(arena, sites, compare_sites);
    LIST_EACH (site, sites) {
        const Event *example = &schedule->events.items[site->example];
        Json entry = json_add_object(addresses, NULL);
        json_add_hex(entry, "address", site->address);
        json_add_string(entry, "label", schedule->labels.list.items[example->label]);
        json_add_string(entry, "pipe", pipe_name(schedule->lanes.items[example->lane].pipe));
        json_add_integer(entry, "event", site->example);
        json_add_integer(entry, "count", site->count);
        json_add_rounded(entry, "cycles", site->cycles, 2);
    }
}

static void answer_critical_path(Request *request) {
    const Schedule *schedule = request_schedule(request, request_analysis(request, "analysis"));
    CriticalPath path = critical_path(request->arena, schedule);
    breakdown_to_json(schedule, &path, json_add_object(request->answer, "breakdown"));
    add_addresses(schedule, &path, json_add_array(request->answer, "addresses"));
    size_t count = path.steps.count;
    uint32_t *events = request_add_column(request, "event", COLUMN_U32, count);
    double *starts = request_add_column(request, "start", COLUMN_F64, count);
    double *ends = request_add_column(request, "end", COLUMN_F64, count);
    for (size_t i = 0; i < count; i++) {
        events[i] = path.steps.items[i].event;
        starts[i] = path.steps.items[i].start;
        ends[i] = path.steps.items[i].end;
    }
}

static void answer_idle(Request *request) {
    const Schedule *schedule = request_schedule(request, request_analysis(request, "analysis"));
    json_add_rounded(request->answer, "cycles", schedule->cycles, 2);
    lane_times_to_json(lane_times(request->arena, schedule), json_add_array(request->answer, "lanes"));
}

const RequestType critical_path_requests[] = {
    {"critical_path", answer_critical_path}, {"idle", answer_idle}, {0}};
