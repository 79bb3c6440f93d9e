#include "report/core_state_json.h"

#include "trace/footprint.h"
#include "trace/places.h"

enum { MAX_LISTED_OPS = 12, MAX_LISTED_REGIONS = 6 };

// In the order in which data passes through them.
static const Pipe PIPES[] = {PIPE_SCALAR, PIPE_MTE2, PIPE_MTE1, PIPE_CUBE, PIPE_FIXP, PIPE_VECTOR, PIPE_MTE3};

static void add_mark(Json json, uint8_t marks) {
    if (marks)
        json_add_string(json, "mark", marks & MARK_DATA ? "data" : "assumed");
}

static void add_instruction(const Program *program, uint32_t code_index, Json json) {
    Text text = text_new(json.arena);
    program_print_instruction(&text, program, code_index);
    json_add_hex(json, "address", program_address(program, code_index));
    json_add_string(json, "text", text_string(&text));
}

static void add_regions(const Run *run, const Op *op, Json list) {
    Footprint footprint;
    op_footprint(run, op, &footprint);
    for (uint32_t i = 0; i < MIN(footprint.count, (uint32_t)MAX_LISTED_REGIONS); i++) {
        const Region *region = &footprint.regions[i];
        Extent extent = region_extent(region);
        Json json = json_add_object(list, NULL);
        json_add_string(json, "memory", space_name(region->space));
        json_add_bool(json, "writes", region->writes);
        json_add_string(json, "place", run_describe_region(list.arena, run, region));
        json_add_hex(json, "start", extent.start);
        json_add_hex(json, "end", extent.end);
        json_add_number(json, "bytes", (double)region_pieces(region) * (double)region->length);
        add_mark(json, op->address_marks | op->shape_marks);
    }
}

static void add_stay(const Run *run, const Stay *stay, const char *state, int64_t time, Json json) {
    const Op moved = op_at(run, stay->place), *op = &moved;
    const Instruction *instruction = run_instruction(run, op);
    add_instruction(run->program, op->code_index, json);
    json_add_string(json, "name", instruction_name(json.arena, run->program->family, instruction));
    json_add_string(json, "state", state);
    if (stay->event != NONE)
        json_add_integer(json, "event", stay->event);
    if (instruction->operation == OP_SET_FLAG || instruction->operation == OP_WAIT_FLAG)
        json_add_integer(json, "flag", sync_decode(instruction, op).number);
    if (stay->works && stay->start <= time) {
        json_add_rounded(json, "progress", (double)(time - stay->start) / (double)(stay->end - stay->start),
                         3);
        add_regions(run, op, json_add_array(json, "regions"));
    }
}

static const char *state_of(const Stay *stay, bool is_first, int64_t time) {
    if (stay->works && stay->start <= time)
        return "running";
    if (!is_first || !stay->waits)
        return "queued";
    return stay->end == NEVER ? "stuck" : "waiting";
}

static void add_pipe(const CoreHistory *history, Pipe pipe, CoreMoment moment, Json json) {
    Stays queue = {0};
    if (moment.time < history->detail_end)
        queue = core_history_queue(json.arena, history, pipe, moment);
    json_add_string(json, "name", pipe_name(pipe));
    json_add_integer(json, "length", (int64_t)queue.count);
    Json ops = json_add_array(json, "ops");
    for (size_t i = 0; i < MIN(queue.count, (size_t)MAX_LISTED_OPS); i++)
        add_stay(history->model->run, &queue.items[i], state_of(&queue.items[i], i == 0, moment.time),
                 moment.time, json_add_object(ops, NULL));
}

static bool has_pipe(const CoreHistory *history, Pipe pipe) {
    bool is_cube = history->model->run->traces.items[history->trace].kind == CORE_CUBE;
    bool is_usual = is_cube ? pipe == PIPE_MTE1 || pipe == PIPE_CUBE || pipe == PIPE_FIXP
                            : pipe == PIPE_VECTOR || pipe == PIPE_MTE3;
    if (is_usual || pipe == PIPE_SCALAR || pipe == PIPE_MTE2)
        return true;
    LIST_EACH (stay, history->pipes[pipe])
        if (stay->works || stay->end == NEVER)
            return true;
    return false;
}

static void add_memories(const CoreHistory *history, Json list) {
    static const Space SPACES[] = {SPACE_L1, SPACE_L0A, SPACE_L0B, SPACE_L0C, SPACE_UB};
    for (size_t i = 0; i < COUNT_OF(SPACES); i++) {
        if (!has_pipe(history, SPACES[i] == SPACE_UB ? PIPE_VECTOR : PIPE_CUBE))
            continue;
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", space_name(SPACES[i]));
        json_add_integer(json, "bytes", chip_capacity(history->model->chip, SPACES[i]));
    }
}

static void add_flags(const CoreHistory *history, int64_t time, Json list) {
    LIST_EACH (flag, history->flags) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "from", pipe_name(flag->producer));
        json_add_string(json, "to", pipe_name(flag->consumer));
        json_add_integer(json, "number", flag->number);
        json_add_integer(json, "sets", (int64_t)flag_level(flag, time));
    }
}

static void add_neighbouring_events(StayTimes moments, int64_t time, Json json) {
    size_t earlier = times_up_to(moments, time - 1), later = times_up_to(moments, time);
    if (earlier)
        json_add_integer(json, "previous_event_time", moments.items[earlier - 1]);
    if (later < moments.count)
        json_add_integer(json, "next_event_time", moments.items[later]);
}

void core_state_to_json(const CoreHistory *history, CoreMoment moment, Json json) {
    const Run *run = history->model->run;
    bool has_detail = moment.time < history->detail_end;
    json_add_integer(json, "core", history->trace);
    json_add_integer(json, "block", run->traces.items[history->trace].block);
    json_add_string(json, "name", trace_name(json.arena, run, &run->traces.items[history->trace]));
    json_add_integer(json, "start", history->start);
    json_add_integer(json, "end", history->end);
    json_add_integer(json, "time", moment.time);
    json_add_integer(json, "step", (int64_t)moment.step);
    json_add_integer(json, "steps", (int64_t)history->issues.count);
    json_add_bool(json, "has_detail", has_detail);
    if (history->detail_end < history->end)
        json_add_integer(json, "detail_end", history->detail_end);
    if (moment_is_leapt_over(history, moment))
        json_add_bool(json, "is_leapt_over", true);
    add_neighbouring_events(history->moments, moment.time, json);
    if (moment.step < history->issues.count)
        add_instruction(run->program, issue_log_at(&history->issues, moment.step).code_index,
                        json_add_object(json, "next"));
    Json pipes = json_add_array(json, "pipes"), flags = json_add_array(json, "flags");
    for (size_t i = 0; i < COUNT_OF(PIPES); i++)
        if (has_pipe(history, PIPES[i]))
            add_pipe(history, PIPES[i], moment, json_add_object(pipes, NULL));
    if (has_detail)
        add_flags(history, moment.time, flags);
    add_memories(history, json_add_array(json, "memories"));
}

void registers_to_json(const Run *run, const Registers *registers, const Registers *before, Json list) {
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        Json json = json_add_object(list, NULL);
        uint64_t value = registers->values[i];
        json_add_hex(json, "value", value);
        add_mark(json, registers->marks[i]);
        const Tensor *buffer = run_buffer_at(run, value);
        if (buffer && value - buffer->address <= UINT32_MAX)
            json_add_string(json, "place", run_describe_address(list.arena, run, SPACE_GM, value));
        if (before && before->values[i] != value)
            json_add_bool(json, "changed", true);
    }
}
