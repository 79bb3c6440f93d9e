#include "analysis/kernel/kernel.h"
#include "explain/buffer_map.h"

static void report(const Analysis *analysis, Json json) {
    const KernelModel *model = analysis->kernel;
    if (!model || !model->run)
        return;
    MemoryUses uses = memory_uses(json.arena, model->run);
    Json buffers = json_add_array(json, "buffers");
    LIST_EACH (use, uses.memories) {
        Json entry = json_add_object(buffers, NULL);
        json_add_string(entry, "memory", space_name(use->space));
        json_add_integer(entry, "peak_bytes", (int64_t)use->peak_bytes);
        json_add_integer(entry, "top_bytes", (int64_t)use->top);
        json_add_integer(entry, "capacity_bytes", chip_capacity(model->chip, use->space));
        json_add_integer(entry, "core", use->trace);
        if (uses.is_lower_bound)
            json_add_bool(entry, "is_lower_bound", true);
    }
}

const Stage buffers_stage = {.report = report};
