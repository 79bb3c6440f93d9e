// What a calculator works with. It states its checks in the vendor's order, names its terms, and gives its
// formulas. Once a check has stopped it, every later call here does nothing, so a calculator needs no early
// returns.
#pragma once

#include "base/i18n.h"
#include "tiling/scratch.h"

struct Working {
    Arena *arena;
    const ScratchCall *call;
    uint32_t architecture;
    Scratch *result;
};

static inline int64_t number_of(const Working *working, Parameter parameter) {
    return working->call->arguments[parameter].number;
}

static inline const Shape *shape_of(const Working *working, Parameter parameter) {
    return &working->call->arguments[parameter].shape;
}

static inline DataType type_of(const Working *working, Parameter parameter) {
    return working->call->arguments[parameter].type;
}

static inline bool has_stopped(const Working *working) {
    return working->result->status >= SCRATCH_REJECTED;
}

// --- Terms. Each `meaning` is English, marked with N_.

void given(Working *working, const char *name, int64_t value, const char *meaning);
// Each returns the term's exact value.
int64_t given_elements(Working *working, const char *name, Parameter shape, const char *meaning);
int64_t derive(Working *working, const char *name, const char *formula, const char *meaning);
// t: the bytes of an element.
int64_t given_type_size(Working *working);
// n and t, the usual pair.
void given_tensor(Working *working);

void set_sizes(Working *working, const char *min_formula, const char *max_formula);
void set_size(Working *working, const char *formula);

// --- Checks. `status` is what the vendor's function does when the check fails.

void remark(Working *working, RemarkKind kind, const char *code, const char *message);
// Returns a copy of the arguments, in which the caller puts the fault right.
Argument *object_to(Working *working, ScratchStatus status, const char *code, const char *message);
void lack_architecture(Working *working, ScratchStatus status);
void warn_of_idle_reuse(Working *working);

// Each is true if the check passes. An `axis` of -1 is the last.
bool want_elements(Working *working, ScratchStatus status, Parameter shape);
bool want_count(Working *working, ScratchStatus status, Parameter count);
bool want_rank(Working *working, ScratchStatus status, Parameter shape, uint32_t least, uint32_t most);
bool want_multiple(Working *working, ScratchStatus status, Parameter shape, int axis, int64_t unit);
bool want_some_size(Working *working, Parameter size);
bool want_half_or_float(Working *working, ScratchStatus status, Parameter size);
// `types` has a bit for each DataType.
bool want_type(Working *working, Parameter type, uint32_t types);

// The smallest positive multiple of `unit` that is no less than `size`.
int64_t next_multiple(int64_t size, int64_t unit);
