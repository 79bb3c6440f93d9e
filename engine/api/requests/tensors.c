// A tensor's map, and the accesses to one of its elements (docs/tensors.md).
#include "analysis/kernel/tensors.h"
#include "analysis/kernel/source_lines.h"
#include "analysis/kernel/values.h"
#include "api/session.h"
#include "base/i18n.h"
#include "base/text.h"
#include "explain/tensor_map.h"
#include "trace/places.h"

#include <math.h>

enum { MAX_SIDE = 128, MAX_LISTED_ACCESSES = 32 };

typedef struct {
    const Analysis *analysis;
    const Run *run;
    const Tensor *tensor;
    size_t index;
    int64_t unit;
} Asked;

static Asked asked_tensor(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    if (!analysis_global_check(analysis))
        fail(arena, "%s has no maps of tensors, because it is not a kernel that was run and checked",
             analysis->subject.title);
    const Run *run = analysis_checked_run(analysis);
    const char *name = json_required_string(arena, request->name, request->json, "tensor");
    LIST_EACH (tensor, run->buffers)
        if (text_equals(tensor->name, name))
            return (Asked){analysis, run, tensor, (size_t)(tensor - run->buffers.items),
                           tensor_unit_bytes(tensor)};
    fail(arena, "the launch has no tensor named \"%s\"", name);
}

// Rounded down to an element.
static int64_t asked_offset(Request *request, const Asked *asked, const char *key, int64_t fallback) {
    double offset = json_number_or(request->arena, request->name, request->json, key, (double)fallback);
    if (!(fabs(offset) <= 2.0 * (double)BUFFER_SPACING))
        fail(request->arena, "%s: \"%s\" is further from the tensor than any memory reaches", request->name,
             key);
    return (int64_t)floor(offset / (double)asked->unit) * asked->unit;
}

static _Noreturn void fail_on_count(Arena *arena, const Tensor *tensor) {
    fail_as(arena, FAILURE_LIMIT, "%s has too many accesses for a map; try a smaller shape", tensor->name);
}

static const char *element_name(Arena *arena, const Asked *asked, int64_t offset) {
    Region element = region_read(SPACE_GM, asked->tensor->address + (uint64_t)offset, (uint64_t)asked->unit);
    return offset < 0
               ? format_string(arena, "%s - %s B", asked->tensor->name, grouped(arena, (uint64_t)-offset))
               : tensor_elements_text(arena, asked->tensor, &element);
}

static void add_block(Json json, const char *key, uint32_t block) {
    if (block != NONE)
        json_add_integer(json, key, block == SEVERAL_BLOCKS ? -1 : (int64_t)block);
}

static void add_count(Json json, const char *key, uint64_t bytes) {
    if (bytes)
        json_add_integer(json, key, (int64_t)bytes);
}

// A wrong value goes before any other state. `wrong` may be NULL.
static void add_cell(const Asked *asked, const TensorCell *cell, const WrongCell *wrong, Json json) {
    static const char *const STATES[CELL_STATES] = {
        "untouched", "read", "written", "added", "rewritten", "read-outside", "gap", "written-outside"};
    bool is_wrong = wrong && wrong->wrong;
    int64_t focus = is_wrong ? wrong->focus : cell->focus;
    if (!cell->bytes && !cell->state && !is_wrong) {
        json_add_string(json, "state", "none");
        return;
    }
    json_add_string(json, "state",
                    !is_wrong                        ? STATES[cell->state]
                    : wrong->wrong < wrong->compared ? "partly-wrong"
                                                     : "wrong");
    json_add_integer(json, "offset", focus);
    json_add_string(json, "place", element_name(json.arena, asked, focus));
    add_count(json, "wrong", is_wrong ? wrong->wrong : 0);
    add_count(json, "bytes", cell->bytes);
    add_count(json, "read_bytes", cell->read);
    add_count(json, "written_bytes", cell->written);
    add_count(json, "rewritten_bytes", cell->rewritten);
    add_count(json, "read_outside_bytes", cell->read_outside);
    add_count(json, "written_outside_bytes", cell->written_outside);
    add_block(json, "reader", cell->reader);
    add_block(json, "writer", cell->writer);
}

static void answer_map(Request *request) {
    Arena *arena = request->arena;
    Json answer = request->answer;
    Asked asked = asked_tensor(request);
    const BufferUse *use = &analysis_global_check(asked.analysis)->uses.buffers[asked.index];
    int64_t whole = tensor_shown_bytes(asked.tensor, use), from = asked_offset(request, &asked, "from", 0);
    int64_t to = asked_offset(request, &asked, "to", whole + asked.unit - 1);
    if (to <= from)
        fail(arena, "%s: \"to\" must be at least an element after \"from\"", request->name);
    TensorMap *maps = NEW_ARRAY(arena, TensorMap, asked.run->buffers.count), *map = &maps[asked.index];
    uint32_t rows = json_positive_or(arena, request->name, request->json, "rows", 16, MAX_SIDE);
    uint32_t columns = json_positive_or(arena, request->name, request->json, "columns", 64, MAX_SIDE);
    *map = (TensorMap){WANTS_READS | WANTS_WRITES, tensor_gaps_are_known(asked.analysis, asked.tensor),
                       tensor_grid(asked.tensor, from, to, rows, columns)};
    if (!tensor_maps_fill(arena, asked.run, maps, LIMIT_SWEEP_EFFORT))
        fail_on_count(arena, asked.tensor);
    const TensorGrid *grid = &map->grid;
    json_add_integer(answer, "element_bytes", asked.unit);
    json_add_integer(answer, "whole_bytes", whole);
    json_add_integer(answer, "from", grid->from);
    json_add_integer(answer, "to", grid->to);
    json_add_string(answer, "first", element_name(arena, &asked, grid->from));
    json_add_string(answer, "last", element_name(arena, &asked, grid->to - asked.unit));
    json_add_integer(answer, "pitch", (int64_t)grid->pitch);
    json_add_integer(answer, "cell_bytes", (int64_t)grid->cell_bytes);
    json_add_integer(answer, "cell_lines", (int64_t)grid->cell_lines);
    json_add_integer(answer, "rows", grid->rows);
    json_add_integer(answer, "columns", grid->columns);
    const WrongValues *wrong = analysis_wrong_values(asked.analysis, asked.index);
    const WrongCell *wrong_cells = wrong ? wrong_values_cells(arena, wrong, grid) : NULL;
    Json cells = json_add_array(answer, "cells");
    for (size_t i = 0; i < (size_t)grid->rows * grid->columns; i++)
        add_cell(&asked, &map->cells[i], wrong ? &wrong_cells[i] : NULL, json_add_object(cells, NULL));
    add_cell(&asked, &map->before, NULL, json_add_object(answer, "before"));
    add_cell(&asked, &map->after, NULL, json_add_object(answer, "after"));
}

static void add_source(const Analysis *analysis, uint32_t code_index, uint32_t address, Json json) {
    const KernelModel *model = analysis->kernel;
    const DebugInfo *info = analysis->source_lines ? analysis->source_lines->info : NULL;
    SourceFrames frames = {0};
    if (info)
        dwarf_frames(json.arena, info, address, &frames);
    const SourceFrame *frame = frames.count ? dwarf_charged_frame(info, frames) : NULL;
    const SourceLine *line = model->line_by_index ? model->line_by_index[code_index] : NULL;
    if (!line && (!frame || frame->file == NONE))
        return;
    const Input *input = analysis->subject.input; // assembly text contains its kernel
    Json source = json_add_object(json, "source");
    json_add_string(source, "file",
                    line ? (input->container ? input->container : input)->path
                         : dwarf_files(info)->items[frame->file].path);
    json_add_integer(source, "line", line ? line->line : frame->line);
}

static void add_access(const Asked *asked, const Touch *touch, Json json) {
    static const char *const KINDS[] = {
        [TOUCH_READ] = "read", [TOUCH_WRITE] = "write", [TOUCH_ATOMIC] = "atomic"};
    const Run *run = asked->run;
    const Trace *trace = &run->traces.items[touch->place.trace];
    const Op *op = place_op(run, touch->place);
    uint32_t address = (uint32_t)program_address(run->program, op->code_index);
    uint32_t event = kernel_event_at(asked->analysis->kernel, touch->place);
    Region region;
    place_global_region(run, touch->place, &region);
    json_add_string(json, "kind", KINDS[touch->kind]);
    json_add_integer(json, "block", trace->block);
    json_add_string(json, "core", trace_name(json.arena, run, trace));
    json_add_string(json, "place", run_describe_region(json.arena, run, &region));
    json_add_string(json, "instruction",
                    instruction_name(json.arena, run->program->family, run_instruction(run, op)));
    json_add_hex(json, "address", address);
    if (event != NONE)
        json_add_integer(json, "event", event);
    add_source(asked->analysis, op->code_index, address, json);
}

static bool meets(Region region, uint64_t address, uint64_t bytes) {
    Extent extent = region_extent(&region);
    for (uint64_t at = MAX(address, extent.start); at < MIN(address + bytes, extent.end); at++)
        if (region_piece_at(&region, at) != NO_PIECE)
            return true;
    return false;
}

static void answer_accesses(Request *request) {
    Arena *arena = request->arena;
    Asked asked = asked_tensor(request);
    int64_t offset = asked_offset(request, &asked, "offset", 0);
    uint64_t address = asked.tensor->address + (uint64_t)offset, count = 0, nearest_end = 0;
    uint8_t *wanted = NEW_ARRAY(arena, uint8_t, asked.run->buffers.count);
    wanted[asked.index] = WANTS_READS | WANTS_WRITES;
    Touches touches = touches_collect(arena, asked.run, wanted);
    if (!touches.is_complete)
        fail_on_count(arena, asked.tensor);
    json_add_string(request->answer, "place", element_name(arena, &asked, offset));
    Json list = json_add_array(request->answer, "accesses");
    const Touch *nearest = NULL;
    bool is_written = false;
    for (int reads = 0; reads < 2; reads++) {
        LIST_EACH (touch, touches.list) {
            if ((touch->kind == TOUCH_READ) != reads)
                continue;
            Region region = touches.patterns.items[touch->pattern];
            region.base = touch->start;
            uint64_t end = region_extent(&region).end;
            if (meets(region, address, (uint64_t)asked.unit)) {
                is_written |= !reads;
                if (count++ < MAX_LISTED_ACCESSES)
                    add_access(&asked, touch, json_add_object(list, NULL));
            } else if (!reads && touch->start < address && MIN(end, address) >= nearest_end) {
                nearest = touch, nearest_end = MIN(end, address);
            }
        }
    }
    json_add_integer(request->answer, "count", (int64_t)count);
    if (nearest && !is_written)
        add_access(&asked, nearest, json_add_object(request->answer, "write_before"));
}

const RequestType tensors_requests[] = {
    {"tensor_map", answer_map}, {"tensor_accesses", answer_accesses}, {0}};
