// A call of one of the vendor's scratch-size calculators: which one, and with what arguments.
#pragma once

#include "base/json.h"
#include "chip/units.h"
#include "tensor/written_shape.h"

typedef enum {
    NO_PARAMETER,
    ARG_SHAPE,
    ARG_SHAPE2,
    ARG_SRC,
    ARG_DST,
    ARG_SCALE_SHAPE,
    ARG_MASK_SHAPE,
    ARG_N,
    ARG_INNER,
    ARG_OUTER,
    ARG_KIND,
    ARG_TYPE_SIZE,
    ARG_TYPE_SIZE2,
    ARG_TYPE_SIZE_U,
    ARG_ACC_SIZE,
    ARG_MASK_SIZE,
    ARG_DTYPE,
    ARG_INDEX_DTYPE,
    ARG_IN_DTYPE,
    ARG_OUT_DTYPE,
    ARG_PATTERN,
    ARG_MODE,
    ARG_REUSE,
    ARG_IS_INT,
    ARG_FRONT,
    ARG_UPDATE,
    ARG_BASIC_BLOCK,
    ARG_OUTPUT_BRC,
    ARG_INNER_PAD,
    ARG_LAST_AXIS,
    ARG_TRANSPOSE,
    ARG_REUSE_MASK,
    ARG_HAS_INDEX,
    ARG_LARGEST,
    ARG_MERGE,
    ARG_SRC_INDEX,
    ARG_DST_INDEX,
    PARAMETER_COUNT
} Parameter;

// A size is a type of which only the bytes matter, so a number will do for it.
typedef enum { TAKES_SHAPE, TAKES_COUNT, TAKES_SIZE, TAKES_TYPE, TAKES_CHOICE, TAKES_SWITCH } ParameterKind;

typedef struct {
    const char *name;
    ParameterKind kind;
    const char *label;
    Parameter follows;      // whose value it takes when it is not given
    const char *choices[2]; // for 0 and 1
} ParameterInfo;

extern const ParameterInfo PARAMETERS[PARAMETER_COUNT];

typedef struct {
    Parameter parameter;
    const char *example; // also the default, but for a shape or a count
    // What it is in a call that gives no shape. A letter for each size: the tile's Rows, its Columns, or 1.
    const char *from_tile;
} ParameterUse;

typedef struct Working Working;

typedef struct {
    const char *name;
    const char *group;
    const ParameterUse *parameters; // ended by {0}
    void (*calculate)(Working *working);
    uint8_t factor, float_factor; // for the element-wise table
    uint8_t traits;               // the calculator's own
} Calculator;

// Ended by {0}.
extern const Calculator CALCULATORS[];

// Any letter case, with or without Get...MaxMinTmpSize around it. Fails with the nearest names.
const Calculator *calculator_require(Arena *arena, const char *where, const char *name);

typedef struct {
    Shape shape;
    int64_t number; // a count, bytes, a choice, or 1 for true
    DataType type;
    const WrittenShape *written; // of a shape or a count, which has one size. A mend leaves it as it was.
    bool given;
    bool is_implied; // by a buffer, another argument or a default
} Argument;

typedef struct {
    const Calculator *calculator;
    Argument arguments[PARAMETER_COUNT];
} ScratchCall;

typedef struct {
    const WrittenShape *written;
    DataType type;
} PlanTensor;

// What the words of a call in a plan may name. The first tensor stands in for a shape that is left out.
typedef struct {
    Terms variables;
    LIST(PlanTensor) tensors;
} CallScope;

// "Broadcast 32x1 32x32 half", "ReduceSum 8x128 RA reuse", "TopK inner=64 outer=2".
ScratchCall call_from_text(Arena *arena, const char *where, const char *text, const CallScope *scope);
// Each member of `arguments` is a JSON value of its kind, or text. Others than the calculator's are refused,
// unless `has_other_members`.
ScratchCall call_from_json(Arena *arena, const char *where, const Calculator *calculator,
                           const cJSON *arguments, bool has_other_members);

const char *call_argument_text(Arena *arena, const ScratchCall *call, Parameter parameter);
// What call_from_text reads.
const char *call_text(Arena *arena, const ScratchCall *call);
// The same in the plan's own terms: sizes keep their variables, and what is implied stays out.
const char *call_words(Arena *arena, const ScratchCall *call, const CallScope *scope);
// The calculator's example, with every parameter named.
const char *calculator_usage(Arena *arena, const Calculator *calculator);

// Of a shape, or a count as a shape of one size.
Shape call_argument_sizes(const ScratchCall *call, Parameter parameter);
void argument_set_type(Argument *argument, DataType type);
// A string as it is, and a number, switch or array of sizes as text.
const char *member_as_text(Arena *arena, const cJSON *member);
