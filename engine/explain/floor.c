#include "explain/floor.h"

#include "check/touches.h"

// The bytes of one buffer that are read, or written. Ranges that differ are taken not to overlap, unless they
// are more than lies between the lowest and the highest.
typedef struct {
    double distinct, unplaced;
    uint64_t low, high;
} Traffic;

static double traffic_bytes(const Traffic *traffic) {
    return MIN(traffic->distinct, (double)(traffic->high - traffic->low)) + traffic->unplaced;
}

static double lane_share(const VectorOp *vector) {
    const Lanes *lanes = &vector->lanes;
    double on = __builtin_popcountll(lanes->mask[0]) + __builtin_popcountll(lanes->mask[1]);
    double repeats = lanes->repeats + (lanes->tail > 0);
    return repeats > 0 ? (on * lanes->repeats + lanes->tail) / (repeats * lanes->per_repeat) : 1;
}

double vector_lane_share(const Run *run, const Op *op) {
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    return decoded.kind == DECODED_VECTOR ? lane_share(&decoded.vector) : 1;
}

static void add_work(const Run *run, const Constants *constants, const Op *op, double times, Floor *floor) {
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    if (decoded.kind == DECODED_MATMUL) {
        const MatmulOp *matmul = &decoded.matmul;
        double tiles = (double)(round_up(matmul->m, FRACTAL_SIDE) * round_up(matmul->n, FRACTAL_SIDE));
        floor->work_cycles[CORE_CUBE] += times * matmul->steps * matmul->m * matmul->n / MAX(tiles, 1) *
                                         (matmul->is_full_f32 ? constants->mmad_f32_step : 1);
    } else if (decoded.kind == DECODED_VECTOR) {
        const VectorOpcodeInfo *info = &VECTOR_OPCODES[decoded.vector.opcode];
        floor->work_cycles[CORE_VECTOR] +=
            times * decoded.vector.repeats * lane_share(&decoded.vector) *
            (decoded.vector.element_bytes >= 4 ? info->rate_32 : info->rate_16);
    }
}

// `traffic` has reads, then writes, for each buffer.
// The operation stands for so many `ranges` that differ.
static void add_traffic(Arena *arena, const Run *run, const Op *op, double times, double ranges, Map *seen,
                        Traffic *traffic) {
    Region region;
    const Tensor *buffer = op_global_region(run, op, &region) ? run_buffer_near(run, region.base) : NULL;
    if (!buffer)
        return;
    traffic += 2 * (buffer - run->buffers.items) + region.writes;
    double bytes = (double)region.length * (double)region_pieces(&region);
    if (op->address_marks & MARK_DATA) {
        traffic->unplaced += path_is_access(run_instruction(run, op)->operation) ? 0 : bytes * times;
        return;
    }
    if (!map_add_key(arena, seen,
                     hash_mix(hash_mix(region.base << 1 | region.writes, (uint64_t)bytes), (uint64_t)ranges)))
        return;
    Extent extent = region_extent(&region);
    traffic->low = traffic->high ? MIN(traffic->low, extent.start) : extent.start;
    traffic->high = MAX(traffic->high, extent.end);
    traffic->distinct += bytes * ranges;
}

static double ranges_of_trips(const Trace *trace, uint32_t position) {
    double ranges = 1;
    for (const Repeat *repeat = position_repeat(trace, position); repeat;
         repeat = repeat_around(trace, repeat))
        ranges *= repeat_stride(repeat, position) ? repeat->trips : 1;
    return ranges;
}

// Of very many blocks that share another's operations, some stand for all.
static void add_left_out(Arena *arena, const Run *run, Map *seen, Traffic *traffic) {
    enum { MOST_LOOKED_AT = 50000 };
    uint64_t shared = 0, turn = 0;
    LIST_EACH (trace, run->traces)
        shared += trace->deltas ? trace->global_positions.count : 0;
    uint64_t step = shared / MOST_LOOKED_AT | 1;
    for (uint32_t i = 0; i < run->traces.count; i++) {
        const Trace *trace = &run->traces.items[i];
        if (trace->deltas ? turn++ % step != 0 : !trace->standings)
            continue;
        LIST_EACH (position, trace->global_positions) {
            Place place = {i, *position};
            Op op = op_at(run, place);
            double ranges = ranges_of_trips(trace, *position);
            ranges = trace->deltas && place_shift(run, place) ? ranges * (double)step : ranges - 1;
            if (ranges > 0)
                add_traffic(arena, run, &op, 0, ranges, seen, traffic);
        }
    }
    Places extremes = run_extreme_places(arena, run);
    LIST_EACH (place, extremes) {
        Op op = op_at(run, *place);
        add_traffic(arena, run, &op, 0, 0, seen, traffic);
    }
}

static Traffic *survey_ops(Arena *arena, const Run *run, const Constants *constants, Floor *floor) {
    Traffic *traffic = NEW_ARRAY(arena, Traffic, 2 * run->buffers.count);
    const double *times = run_op_times(arena, run);
    Map seen = {0};
    for (size_t i = 0; i < run->ops.count; i++) {
        const Op *op = &run->ops.items[i];
        Operation operation = run_instruction(run, op)->operation;
        if (operation == OP_VECTOR || operation == OP_MMAD)
            add_work(run, constants, op, times[i], floor);
        else
            add_traffic(arena, run, op, times[i], 1, &seen, traffic);
    }
    if (run->left_out)
        add_left_out(arena, run, &seen, traffic);
    return traffic;
}

typedef struct {
    double read, written;
    double cold; // read, and surely not in L2 before
} Moved;

// Writes stay in L2, and warm data is there, until reads and writes together have filled it.
static double memory_cycles(const Run *run, const TimingOptions *options, const Constants *constants,
                            Moved moved, const double cores[]) {
    double own = cores[CORE_CUBE] + cores[CORE_VECTOR];
    double busy = MAX(own, options->busy_cores[CORE_CUBE] + options->busy_cores[CORE_VECTOR]);
    double ports = run->chip->cores[CORE_CUBE] * own / busy, all = moved.read + moved.written;
    double held = MIN((double)run->chip->l2_bytes / MAX(all, 1), 1);
    double from_memory = moved.cold + (all - moved.cold) * (1 - held);
    double read_rate =
        cores[CORE_CUBE] * constants->l2_to_l1_rate + cores[CORE_VECTOR] * constants->ub_read_rate;
    double write_rate = cores[CORE_CUBE] * constants->fixpipe_rate + own * constants->write_rate;
    double memory_ports =
        run->chip->cores[CORE_CUBE] * own / MAX(busy, own + constants->half_bandwidth_cores);
    double through_l2 = all + moved.written * (constants->l2_write_cost - 1) * own / busy;
    double of_chip = MAX(from_memory / constants->memory_rate_per_core / memory_ports,
                         through_l2 / constants->l2_rate_per_core / ports);
    return MAX(of_chip, MAX(moved.read / read_rate, moved.written / write_rate));
}

static double fixed_cycles(const Run *run, const Constants *constants, Moved moved) {
    double exit = run->is_call                        ? 0
                  : run->cores_per_block[CORE_VECTOR] ? constants->vector_exit
                                                      : constants->cube_exit;
    return constants->code_miss + (run->is_call ? constants->data_miss : constants->read_latency) + exit +
           (moved.read > 0 ? constants->l2_read_latency : 0) +
           (moved.written > 0 ? constants->write_latency : 0);
}

const Floor *floor_of_run(Arena *arena, const Run *run, const TimingOptions *options) {
    Constants constants = constants_at_clock(options->constants, options->mhz);
    Arena *scratch = arena_new(arena);
    Floor *floor = NEW(arena, Floor);
    floor->read_bytes = NEW_ARRAY(arena, double, run->buffers.count);
    const Traffic *traffic = survey_ops(scratch, run, &constants, floor);
    Moved moved = {0};
    for (size_t i = 0; i < run->buffers.count; i++) {
        if (tensor_is_workspace(&run->buffers.items[i]))
            continue;
        double read = floor->read_bytes[i] = traffic_bytes(&traffic[2 * i]);
        double written = traffic_bytes(&traffic[2 * i + 1]);
        moved = (Moved){moved.read + read, moved.written + written,
                        moved.cold + (options->l2_warm || written > 0 ? 0 : read)};
    }
    arena_free(scratch);
    floor->bytes = moved.read + moved.written;
    floor->is_for_share =
        run->is_call || options->busy_cores[CORE_CUBE] + options->busy_cores[CORE_VECTOR] > 0;
    double cores[CORE_KIND_COUNT], parts[FLOOR_KIND_COUNT];
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        cores[kind] = floor->is_for_share ? run_resident_blocks(run) * run->cores_per_block[kind]
                                          : run->chip->cores[kind];
        parts[kind == CORE_CUBE ? FLOOR_CUBE : FLOOR_VECTOR] = floor->work_cycles[kind] / MAX(cores[kind], 1);
    }
    parts[FLOOR_MEMORY] = memory_cycles(run, options, &constants, moved, cores);
    for (FloorKind kind = 0; kind < FLOOR_KIND_COUNT; kind++)
        floor->kind = parts[kind] > parts[floor->kind] ? kind : floor->kind;
    floor->fixed_cycles = fixed_cycles(run, &constants, moved);
    floor->cycles = floor->fixed_cycles + parts[floor->kind];
    return floor;
}
