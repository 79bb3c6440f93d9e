// The vendor's files about a fused kernel.
#include "fusion/scope_read.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

enum { LIMIT_NAME_BYTES = 4096 };

static void read_cores(Arena *arena, const char *where, const char *type, SubKernel *kernel) {
    if (!strstr(type, "AIC_") && !strstr(type, "AIV_"))
        fail(arena, "%s: \"%.80s\" is no kernel type that can be fused, such as KERNEL_TYPE_AIV_ONLY", where,
             type);
    kernel->per_block[CORE_CUBE] = strstr(type, "AIC_") != NULL;
    kernel->per_block[CORE_VECTOR] =
        ends_with_word(type, "_1_2") ? 2 : strstr(type, "AIV_") || ends_with_word(type, "_1_1");
}

static void read_compiled_facts(Arena *arena, const char *where, const cJSON *json, SubKernel *kernel) {
    kernel->marks_tail |= json_bool_or(arena, where, json, "sub_operator_early_start_set_flag", false);
    kernel->marks_head |= json_bool_or(arena, where, json, "sub_operator_early_start_wait_flag", false);
    kernel->flushes_before |=
        json_bool_or(arena, where, json, "sub_operator_call_dcci_before_kernel_start", false);
    kernel->flushes_after |=
        json_bool_or(arena, where, json, "sub_operator_call_dcci_after_kernel_end", false);
    if (json_get(json, "sub_op_with_sync_all"))
        kernel->all_core_barrier =
            json_bool_or(arena, where, json, "sub_op_with_sync_all", false) ? KNOWN_PRESENT : KNOWN_ABSENT;
}

void sub_kernel_describe(Arena *arena, const char *where, const cJSON *json, SubKernel *kernel) {
    if (sub_kernel_is(kernel->name, json_string_or(arena, where, json, "kernelName", "")))
        read_compiled_facts(arena, where, json, kernel);
}

void scope_add_kernel(Arena *arena, const char *where, FusionScope *scope, SubKernel kernel) {
    if (scope->kernels.count == LIMIT_SUB_KERNELS)
        fail_as(arena, FAILURE_LIMIT, "%s: there are more than the limit of %d sub-kernels", where,
                LIMIT_SUB_KERNELS);
    if (strlen(kernel.name) > LIMIT_NAME_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: a name is longer than the limit of %d bytes", where,
                LIMIT_NAME_BYTES);
    kernel.title = kernel.name;
    LIST_ADD(arena, scope->kernels, kernel);
}

static FusionScope read_compiled(Arena *arena, const char *name, const cJSON *json) {
    FusionScope scope = {json_string_or(arena, name, json, "kernelName", base_name(name)), SCOPE_COMPILED};
    size_t events = 0;
    JSON_EACH (entry, json_array_or_null(
                          arena, name, json_get(json_get(json, "SuperkernelInfo"), "kernelList"), "aicore")) {
        const char *where = say(arena, "%s: sub-kernel %zu", name, scope.kernels.count + 1);
        SubKernel kernel = {
            json_required_string(arena, where, entry, "func_name"),
            .blocks = (uint32_t)MAX(json_count_or(arena, where, entry, "blockDim", 1, LIMIT_BLOCKS), 1),
            .stream = id_member_or(arena, where, entry, "streamid", 0),
            .sends = numbers_member(arena, where, entry, "send_event_list"),
            .receives = numbers_member(arena, where, entry, "recv_event_list"),
            .copies = (uint32_t)json_count_or(arena, where, entry, "split_mode", 0, 64),
        };
        read_cores(arena, where, json_required_string(arena, where, entry, "sub_operator_kernel_type"),
                   &kernel);
        read_compiled_facts(arena, where, entry, &kernel);
        scope_add_kernel(arena, name, &scope, kernel);
        if ((events += kernel.sends.count + kernel.receives.count) > LIMIT_SCOPE_EVENTS)
            fail_as(arena, FAILURE_LIMIT, "%s: there are more than the limit of %d events", name,
                    LIMIT_SCOPE_EVENTS);
    }
    if (scope.kernels.count == 0)
        fail(arena, "%s: SuperkernelInfo.kernelList.aicore lists no sub-kernel", name);
    return scope;
}

static void add_dumped(Arena *arena, Scopes *scopes, FusionScope scope) {
    if (scope.kernels.count)
        LIST_ADD(arena, *scopes, scope);
}

Scopes *scopes_read(Arena *arena, const char *name, const char *text) {
    const cJSON *json = json_parse(arena, name, text);
    Scopes *scopes = NEW(arena, Scopes);
    if (json_get(json, "SuperkernelInfo"))
        LIST_ADD(arena, *scopes, read_compiled(arena, name, json));
    size_t position = 0;
    if (json_get(json, "taskQueues")) // the first form of the dump is one scope, with no list around it
        add_dumped(arena, scopes, scope_read_dumped(arena, name, json, position++));
    JSON_EACH (entry, json_array_or_null(arena, name, json, "scopes"))
        add_dumped(arena, scopes, scope_read_dumped(arena, name, entry, position++));
    if (scopes->count == 0)
        fail(arena, "%s holds no fused kernel: it has no SuperkernelInfo, and no scope with a FUNC task",
             name);
    return scopes;
}
