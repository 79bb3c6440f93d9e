// Every calculator with its parameters. Names and factors are those of the vendor's asc-devkit (see NOTICE).
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "tiling/calculators/calculators.h"

#include <ctype.h>
#include <string.h>

const ParameterInfo PARAMETERS[PARAMETER_COUNT] = {
    [ARG_SHAPE] = {"shape", TAKES_SHAPE, N_("Shape")},
    [ARG_SHAPE2] = {"shape2", TAKES_SHAPE, N_("Second operand (1 for a scalar)"), ARG_SHAPE},
    [ARG_SRC] = {"src", TAKES_SHAPE, N_("Source shape")},
    [ARG_DST] = {"dst", TAKES_SHAPE, N_("Destination shape")},
    [ARG_SCALE_SHAPE] = {"scale_shape", TAKES_SHAPE, N_("Shape of the scale")},
    [ARG_MASK_SHAPE] = {"mask_shape", TAKES_SHAPE, N_("Shape of the mask"), ARG_SHAPE},
    [ARG_N] = {"n", TAKES_COUNT, N_("Elements in a row")},
    [ARG_INNER] = {"inner", TAKES_COUNT, N_("Elements in a row")},
    [ARG_OUTER] = {"outer", TAKES_COUNT, N_("Rows")},
    [ARG_KIND] = {"kind", TAKES_COUNT, N_("Transpose type (1 to 7, 13 to 15)")},
    [ARG_TYPE_SIZE] = {"type_size", TAKES_SIZE, N_("Type")},
    [ARG_TYPE_SIZE2] = {"type_size2", TAKES_SIZE, N_("Type of max and sum"), ARG_TYPE_SIZE},
    [ARG_TYPE_SIZE_U] = {"type_size_u", TAKES_SIZE, N_("Type of gamma and beta"), ARG_TYPE_SIZE},
    [ARG_ACC_SIZE] = {"acc_size", TAKES_SIZE, N_("Type of the accumulator"), ARG_TYPE_SIZE},
    [ARG_MASK_SIZE] = {"mask_size", TAKES_SIZE, N_("Type of the mask")},
    [ARG_DTYPE] = {"dtype", TAKES_TYPE, N_("Type")},
    [ARG_INDEX_DTYPE] = {"index_dtype", TAKES_TYPE, N_("Type of the indices")},
    [ARG_IN_DTYPE] = {"in_dtype", TAKES_TYPE, N_("Input type")},
    [ARG_OUT_DTYPE] = {"out_dtype", TAKES_TYPE, N_("Output type")},
    [ARG_PATTERN] = {"pattern", TAKES_CHOICE, N_("Axis (AR last, RA first)"), .choices = {"AR", "RA"}},
    [ARG_MODE] = {"mode", TAKES_CHOICE, N_("Mode"), .choices = {"normal", "nsmall"}},
    [ARG_REUSE] = {"reuse", TAKES_SWITCH, N_("May overwrite the source")},
    [ARG_IS_INT] = {"is_int", TAKES_SWITCH, N_("Integers")},
    [ARG_FRONT] = {"front", TAKES_SWITCH, N_("Front part only")},
    [ARG_UPDATE] = {"update", TAKES_SWITCH, N_("Updates max and sum")},
    [ARG_BASIC_BLOCK] = {"basic_block", TAKES_SWITCH, N_("Basic block")},
    [ARG_OUTPUT_BRC] = {"output_brc", TAKES_SWITCH, N_("Broadcast output")},
    [ARG_INNER_PAD] = {"inner_pad", TAKES_SWITCH, N_("Rows are padded to 32 bytes")},
    [ARG_LAST_AXIS] = {"last_axis", TAKES_SWITCH, N_("Along the last axis")},
    [ARG_TRANSPOSE] = {"transpose", TAKES_SWITCH, N_("Transposed")},
    [ARG_REUSE_MASK] = {"reuse_mask", TAKES_SWITCH, N_("May overwrite the mask")},
    [ARG_HAS_INDEX] = {"has_index", TAKES_SWITCH, N_("Indices are supplied")},
    [ARG_LARGEST] = {"largest", TAKES_SWITCH, N_("Largest first")},
    [ARG_MERGE] = {"merge", TAKES_SWITCH, N_("Merge sort, not radix sort")},
    [ARG_SRC_INDEX] = {"src_index", TAKES_SWITCH, N_("Indices are supplied")},
    [ARG_DST_INDEX] = {"dst_index", TAKES_SWITCH, N_("Indices are returned")},
};

// clang-format off
#define SHAPE {ARG_SHAPE, "32x128"}
#define HALF {ARG_TYPE_SIZE, "half"}
#define OFF(parameter) {parameter, "false"}
#define ON(parameter) {parameter, "true"}

static const ParameterUse PLAIN[] = {SHAPE, HALF, {0}};
static const ParameterUse REUSING[] = {SHAPE, HALF, OFF(ARG_REUSE), {0}};
static const ParameterUse BROADCAST[] = {{ARG_SRC, "32x1", "R1"}, {ARG_DST, "32x32", "RC"}, HALF, OFF(ARG_REUSE), {0}};
static const ParameterUse POWER[] = {SHAPE, {ARG_SHAPE2, "32x128"}, HALF, OFF(ARG_IS_INT), {0}};
static const ParameterUse GRADIENT[] = {SHAPE, HALF, OFF(ARG_FRONT), {0}};
static const ParameterUse FLASH[] = {SHAPE, HALF, {ARG_TYPE_SIZE2, "half"}, OFF(ARG_UPDATE), OFF(ARG_BASIC_BLOCK),
                                     OFF(ARG_OUTPUT_BRC), {0}};
static const ParameterUse LAYER_NORM[] = {{ARG_SHAPE, "1x32x128x128", "1RCC"}, HALF, OFF(ARG_REUSE), {0}};
static const ParameterUse NORMALIZE[] = {SHAPE, HALF, {ARG_TYPE_SIZE_U, "half"}, {0}};
static const ParameterUse RMS_NORM[] = {{ARG_SHAPE, "1x32x128", "1RC"}, HALF, OFF(ARG_BASIC_BLOCK), {0}};
static const ParameterUse REDUCE[] = {SHAPE, {ARG_DTYPE, "float"}, {ARG_PATTERN, "AR"}, ON(ARG_INNER_PAD),
                                      OFF(ARG_REUSE), {0}};
static const ParameterUse ROW[] = {{ARG_N, "4096"}, HALF, {0}};
static const ParameterUse MEAN[] = {{ARG_N, "4096"}, HALF, {ARG_ACC_SIZE, "half"}, {0}};
static const ParameterUse CUMULATIVE[] = {SHAPE, HALF, ON(ARG_LAST_AXIS), {0}};
static const ParameterUse TOP_K[] = {{ARG_INNER, "1024"}, {ARG_OUTER, "1"}, HALF, {ARG_MODE, "normal"},
                                     OFF(ARG_HAS_INDEX), ON(ARG_LARGEST), {0}};
static const ParameterUse SORT_CONFIG[] = {{ARG_SHAPE, "1024"}, {ARG_DTYPE, "float"}, {ARG_INDEX_DTYPE, "uint32"},
                                           OFF(ARG_REUSE), OFF(ARG_MERGE), OFF(ARG_SRC_INDEX), OFF(ARG_DST_INDEX), {0}};
static const ParameterUse DEQUANT[] = {SHAPE, {ARG_TYPE_SIZE, "int32"}, {0}};
static const ParameterUse ANTIQUANT[] = {SHAPE, {ARG_SCALE_SHAPE, "1x128", "1C"}, {ARG_IN_DTYPE, "int8"},
                                         {ARG_OUT_DTYPE, "bf16"}, OFF(ARG_TRANSPOSE), {0}};
static const ParameterUse TRANSPOSE[] = {{ARG_SHAPE, "1x2x64x32", "11RC"}, {ARG_KIND, "1", "1"}, HALF, {0}};
static const ParameterUse SELECT[] = {SHAPE, {ARG_SHAPE2, "1"}, {ARG_MASK_SHAPE, "32x128"}, HALF,
                                      {ARG_MASK_SIZE, "uint8"}, OFF(ARG_REUSE_MASK), {0}};

static const char LAYOUT[] = N_("Layout"), MATHEMATICS[] = N_("Mathematics"), ACTIVATION[] = N_("Activation"),
                  NORMALISATION[] = N_("Normalisation"), REDUCTION[] = N_("Reduction"),
                  SORTING[] = N_("Sorting"), QUANTISATION[] = N_("Quantisation");

const Calculator CALCULATORS[] = {
    {"Broadcast", LAYOUT, BROADCAST, calculate_broadcast},
    {"Pad", LAYOUT, PLAIN, calculate_pad},
    {"Select", LAYOUT, SELECT, calculate_select},
    {"Transpose", LAYOUT, TRANSPOSE, calculate_transpose},
    {"UnPad", LAYOUT, PLAIN, calculate_unpad},

    {"Acos", MATHEMATICS, REUSING, calculate_by_factor, 6, 2},
    {"AddDeqRelu", MATHEMATICS, PLAIN, calculate_nothing},
    {"Asin", MATHEMATICS, REUSING, calculate_by_factor, 6, 2},
    {"Atan", MATHEMATICS, REUSING, calculate_by_factor, 12, 5},
    {"Axpy", MATHEMATICS, REUSING, calculate_by_factor, 4, 0},
    {"Ceil", MATHEMATICS, REUSING, calculate_by_factor, 2, 1},
    {"Clamp", MATHEMATICS, REUSING, calculate_clamp},
    {"Cos", MATHEMATICS, REUSING, calculate_by_factor, 8, 3, REUSE_SAVES_A_COPY},
    {"Cosh", MATHEMATICS, REUSING, calculate_by_factor, 6, 2},
    {"CumSum", MATHEMATICS, CUMULATIVE, calculate_cumulative_sum},
    {"Digamma", MATHEMATICS, REUSING, calculate_digamma, 16, 7},
    {"Erf", MATHEMATICS, REUSING, calculate_by_factor, 8, 3},
    {"Erfc", MATHEMATICS, REUSING, calculate_by_factor, 16, 7},
    {"Exp", MATHEMATICS, REUSING, calculate_exp},
    {"Floor", MATHEMATICS, REUSING, calculate_by_factor, 2, 0},
    {"Lgamma", MATHEMATICS, REUSING, calculate_lgamma, 26, 8},
    {"Log", MATHEMATICS, REUSING, calculate_nothing},
    {"Log10", MATHEMATICS, REUSING, calculate_nothing},
    {"Log2", MATHEMATICS, REUSING, calculate_log2},
    {"Power", MATHEMATICS, POWER, calculate_power},
    {"Round", MATHEMATICS, REUSING, calculate_round},
    {"Sign", MATHEMATICS, REUSING, calculate_by_factor, 3, 3, COMPUTES_WHEN_EMPTY},
    {"Sin", MATHEMATICS, REUSING, calculate_by_factor, 8, 3, REUSE_SAVES_A_COPY | COMPUTES_WHEN_EMPTY},
    {"Sinh", MATHEMATICS, REUSING, calculate_by_factor, 4, 1},
    {"Tan", MATHEMATICS, REUSING, calculate_by_factor, 10, 4},
    {"Tanh", MATHEMATICS, REUSING, calculate_by_factor, 4, 1},
    {"Trunc", MATHEMATICS, REUSING, calculate_by_factor, 2, 1},
    {"Xor", MATHEMATICS, REUSING, calculate_by_factor, 1, 1, COMPUTES_WHEN_EMPTY},

    {"DropOut", ACTIVATION, REUSING, calculate_drop_out},
    {"GeGLU", ACTIVATION, REUSING, calculate_by_factor, 4, 0, CHECKS_TYPE},
    {"Gelu", ACTIVATION, PLAIN, calculate_gelu},
    {"LogSoftMax", ACTIVATION, PLAIN, calculate_log_softmax},
    {"ReGlu", ACTIVATION, REUSING, calculate_reglu},
    {"Sigmoid", ACTIVATION, REUSING, calculate_by_factor, 1, 1, CHECKS_TYPE},
    {"Silu", ACTIVATION, REUSING, calculate_nothing},
    {"SoftMax", ACTIVATION, PLAIN, calculate_softmax},
    {"SoftMaxFlashV2", ACTIVATION, FLASH, calculate_softmax_flash},
    {"SoftMaxGrad", ACTIVATION, GRADIENT, calculate_softmax_gradient},
    {"SwiGLU", ACTIVATION, REUSING, calculate_by_factor, 6, 0, CHECKS_TYPE},
    {"Swish", ACTIVATION, REUSING, calculate_nothing},

    {"LayerNorm", NORMALISATION, LAYER_NORM, calculate_layer_norm},
    {"LayerNormRstd", NORMALISATION, PLAIN, calculate_layer_norm_rstd},
    {"Normalize", NORMALISATION, NORMALIZE, calculate_normalize},
    {"RmsNorm", NORMALISATION, RMS_NORM, calculate_rms_norm},

    {"Mean", REDUCTION, MEAN, calculate_mean},
    {"ReduceAll", REDUCTION, REDUCE, calculate_reduce_truth},
    {"ReduceAny", REDUCTION, REDUCE, calculate_reduce_truth},
    {"ReduceMax", REDUCTION, REDUCE, calculate_reduce_extreme, .traits = WIDER_ON_950},
    {"ReduceMean", REDUCTION, REDUCE, calculate_reduce_sum},
    {"ReduceMin", REDUCTION, REDUCE, calculate_reduce_extreme, .traits = WIDER_ON_950},
    {"ReduceProd", REDUCTION, REDUCE, calculate_reduce_product},
    {"ReduceSum", REDUCTION, REDUCE, calculate_reduce_sum, .traits = WIDER_ON_950},
    {"Sum", REDUCTION, ROW, calculate_sum},

    {"Concat", SORTING, ROW, calculate_concat},
    {"Sort", SORTING, ROW, calculate_sort},
    {"SortConfig", SORTING, SORT_CONFIG, calculate_sort_config},
    {"TopK", SORTING, TOP_K, calculate_top_k},

    {"AscendAntiQuant", QUANTISATION, ANTIQUANT, calculate_antiquant},
    {"AscendDequant", QUANTISATION, DEQUANT, calculate_dequant},
    {"AscendQuant", QUANTISATION, PLAIN, calculate_quant},
    {0},
};
// clang-format on

// "GetReduceSumMaxMinTmpSize" and "reduce_sum" both give "ReduceSum" but for case.
static const char *bare_name(Arena *arena, const char *name) {
    static const char *const ENDINGS[] = {"MaxMinTmpSize", "MinTmpSize", "MaxTmpSize", "TmpSize"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(ENDINGS) && starts_with_word(name, "Get"); i++) {
        if (ends_with_word(name + 3, ENDINGS[i])) {
            name += 3;
            length -= 3 + strlen(ENDINGS[i]);
            break;
        }
    }
    Text bare = text_new(arena);
    for (size_t i = 0; i < length; i++)
        if (name[i] != '_' && name[i] != '-')
            text_add_char(&bare, name[i]);
    return text_string(&bare);
}

// The vendor's longer name, and TileLang's.
static const char *own_name(const char *bare) {
    static const char *const ALIASES[][2] = {
        {"SelectWithBytesMask", "Select"}, {"pow", "Power"}, {"BitwiseXor", "Xor"}};
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (same_word(ALIASES[i][0], bare))
            return ALIASES[i][1];
    return bare;
}

static size_t shared_start(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && tolower((unsigned char)a[length]) == tolower((unsigned char)b[length]))
        length++;
    return length;
}

const Calculator *calculator_require(Arena *arena, const char *where, const char *name) {
    const char *bare = own_name(bare_name(arena, name));
    size_t best = 1;
    for (const Calculator *calculator = CALCULATORS; calculator->name; calculator++) {
        if (same_word(calculator->name, bare))
            return calculator;
        best = MAX(best, shared_start(calculator->name, bare));
    }
    Text nearest = text_new(arena);
    for (const Calculator *calculator = CALCULATORS; calculator->name; calculator++)
        if (shared_start(calculator->name, bare) == best)
            text_printf(&nearest, "%s%s", nearest.count ? ", " : "", calculator->name);
    if (nearest.count)
        fail(arena, "%s: no calculator is named \"%.80s\"; the nearest are %s", where, name,
             text_string(&nearest));
    fail(arena, "%s: no calculator is named \"%.80s\"; \"pipescope tiling list\" names them all", where,
         name);
}
