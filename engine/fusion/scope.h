// The kernels that are fused into one launch, and the two task queues that run them.
#pragma once

#include "base/lists.h"
#include "kernel/kernel.h"

enum { LIMIT_SUB_KERNELS = 2048, LIMIT_SCOPE_EVENTS = 16384, LIMIT_QUEUE_TASKS = 32768 };

typedef enum { KERNEL_TIME_ASSUMED, KERNEL_TIME_GIVEN, KERNEL_TIME_MODELLED } TimeOrigin;
typedef enum { KNOWN_NOTHING, KNOWN_ABSENT, KNOWN_PRESENT } Knowledge;

typedef struct {
    uint32_t kernel; // NONE for an event that nothing in the scope sends
    bool by_event;   // else by the order of a stream or queue
    uint64_t event;
} KernelNeed;

typedef struct {
    const char *name; // the symbol, which patterns are tried on
    const char *title;
    uint32_t per_block[CORE_KIND_COUNT]; // cores of each kind
    uint32_t blocks;
    bool blocks_are_assumed;
    uint64_t stream;
    Numbers sends, receives;
    LIST(KernelNeed) needs;

    // As it was compiled.
    bool marks_tail, marks_head; // for early start
    bool flushes_before, flushes_after;
    uint32_t copies; // 0 when not recorded
    Knowledge all_core_barrier;
    uint64_t code_bytes[CORE_KIND_COUNT]; // 0 when not known

    double microseconds;
    TimeOrigin time_origin;
    bool is_lower_bound;
    const char *subject;   // id of the open kernel that it is, or NULL
    const char *time_note; // what its time rests on, or NULL
} SubKernel;

typedef enum {
    TASK_KERNEL,
    TASK_PRELOAD,
    TASK_FLUSH_BEFORE,
    TASK_FLUSH_AFTER,
    TASK_BARRIER,      // among the cores of one queue
    TASK_FULL_BARRIER, // with the other queue's too
    TASK_SIGNAL,       // the nth signal of one queue ends the nth wait of the other
    TASK_WAIT,
    TASK_NOTIFY, // these three are on a word in memory
    TASK_AWAIT,
    TASK_RESET,
    TASK_KIND_COUNT
} TaskKind;

enum { PRELOAD_UNIT_BYTES = 2048 };
#define UNKNOWN_UNITS UINT64_MAX

typedef struct {
    TaskKind kind;
    uint32_t kernel; // that it belongs to, or NONE
    uint64_t value;  // units of a preload, or the number of an event
    uint32_t event;  // in the fused schedule; NONE if it is never reached
} QueueTask;

typedef LIST(QueueTask) Queue;

typedef struct {
    Queue of[CORE_KIND_COUNT];
} Queues;

typedef enum { SCOPE_OF_KERNELS, SCOPE_COMPILED, SCOPE_DUMPED } ScopeOrigin;

typedef struct {
    const char *name;
    ScopeOrigin origin;
    LIST(SubKernel) kernels;
    Queues dumped;
} FusionScope;

typedef LIST(FusionScope) Scopes;

// The JSON beside a fused .o, or sk_task_queue.json.
Scopes *scopes_read(Arena *arena, const char *name, const char *text);
// Adds what a kernel's own JSON says, if it is this sub-kernel's.
void sub_kernel_describe(Arena *arena, const char *where, const cJSON *json, SubKernel *kernel);
// Whether `symbol` is this kernel, or its build for fusion.
bool sub_kernel_is(const char *name, const char *symbol);
// Takes the time, code size and barriers; and the cores, unless the sub-kernel has some.
void sub_kernel_take_model(Arena *arena, SubKernel *kernel, const KernelModel *model);
// Fills `needs` from streams and events.
void scope_link(Arena *arena, FusionScope *scope);
bool scope_has_streams(const FusionScope *scope);
// Each symbol once.
Strings scope_names(Arena *arena, const FusionScope *scope);

static inline bool is_mixed(const SubKernel *kernel) {
    return kernel->per_block[CORE_CUBE] && kernel->per_block[CORE_VECTOR];
}

static inline CoreKind other_kind(CoreKind kind) {
    return kind == CORE_CUBE ? CORE_VECTOR : CORE_CUBE;
}

static inline Pipe queue_pipe(CoreKind queue) {
    return queue == CORE_CUBE ? PIPE_CUBE : PIPE_VECTOR;
}
