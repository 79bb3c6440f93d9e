// Pseudo-instructions for copies and for the cube's path: GM, L1, L0A and L0B, L0C, and out by the fixpipe.
#include "chip/units.h"
#include "isa/assembler/assembler.h"

#define IN(space) (1U << SPACE_##space)

typedef struct {
    Value to, from, bytes, rows;
    Value from_stride, to_stride; // from the start of one row to the next, in bytes
    bool has_rows;
} Copy;

// Addresses go into registers last, so that few are held at once.
static void emit_work(Assembler *as, const char *mnemonic, Value to, Value from, Value first,
                      const Value *second) {
    to = value_in_register(as, to);
    from = value_in_register(as, from);
    if (second)
        EMIT(as, mnemonic, VALUE(to), VALUE(from), VALUE(first), VALUE(*second));
    else
        EMIT(as, mnemonic, VALUE(to), VALUE(from), VALUE(first));
}

static const char *place_name(Space space) {
    return space == SPACE_GM ? "OUT" : space_name(space);
}

static bool is_whole_blocks(Value bytes) {
    return value_is_known(bytes) && bytes.number % BLOCK_BYTES == 0;
}

static Value in_blocks(Assembler *as, Value bytes, AsmSpan source) {
    if (value_is_known(bytes) && !is_whole_blocks(bytes))
        refuse(as, source.start,
               say(as->arena, "this copy moves blocks of 32 bytes, so a multiple of 32 is needed here"));
    return value_of(as, bytes, DO_DIVIDE, constant(BLOCK_BYTES));
}

static Value gap_in_blocks(Assembler *as, const Copy *copy, Value stride, Value length, const char *name) {
    if (!copy->has_rows || span_is_empty(option(as, name)))
        return constant(0);
    return value_of(as, in_blocks(as, stride, option(as, name)), DO_SUBTRACT, length);
}

static void copy_blocks(Assembler *as, const Copy *copy, const char *mnemonic) {
    Value length = in_blocks(as, copy->bytes, operand(as, 2));
    Value from_gap = gap_in_blocks(as, copy, copy->from_stride, length, "from_stride");
    Value to_gap = gap_in_blocks(as, copy, copy->to_stride, length, "to_stride");
    Value shape =
        PACK(as, {copy->rows, 15, 4, option(as, "rows")}, {length, 31, 16, operand(as, 2)},
             {from_gap, 47, 32, option(as, "from_stride")}, {to_gap, 63, 48, option(as, "to_stride")});
    emit_work(as, mnemonic, copy->to, copy->from, shape, NULL);
}

// Between GM and UB, any number of bytes can be moved. Each row in UB still starts on a block.
static void copy_bytes(Assembler *as, const Copy *copy, const char *route) {
    bool is_load = copy->to.space == SPACE_UB;
    const char *gm_option = is_load ? "from_stride" : "to_stride",
               *ub_option = is_load ? "to_stride" : "from_stride";
    Value gm = is_load ? copy->from_stride : copy->to_stride,
          ub = is_load ? copy->to_stride : copy->from_stride;
    Value shape, steps;
    if (as->now.chip->family == FAMILY_A5) {
        if (span_is_empty(option(as, ub_option)))
            ub = value_of(as, value_divided_up(as, copy->bytes, BLOCK_BYTES), DO_MULTIPLY,
                          constant(BLOCK_BYTES));
        shape = PACK(as, {copy->rows, 24, 4, option(as, "rows")}, {copy->bytes, 45, 25, operand(as, 2)});
        steps = PACK(as, {gm, 39, 0, option(as, gm_option)}, {ub, 60, 40, option(as, ub_option)});
    } else {
        bool has_ub_stride = !span_is_empty(option(as, ub_option));
        ub = has_ub_stride
                 ? gap_in_blocks(as, copy, ub, value_divided_up(as, copy->bytes, BLOCK_BYTES), ub_option)
                 : constant(0);
        gm = span_is_empty(option(as, gm_option)) ? constant(0) : value_of(as, gm, DO_SUBTRACT, copy->bytes);
        shape = PACK(as, {copy->rows, 15, 4, option(as, "rows")}, {copy->bytes, 36, 16, operand(as, 2)});
        steps = PACK(as, {is_load ? gm : ub, 31, 0, option(as, "from_stride")},
                     {is_load ? ub : gm, 63, 32, option(as, "to_stride")});
    }
    const char *format = as->now.chip->family == FAMILY_A5 ? "%s_ALIGN_V2.b8" : "%s_ALIGN.b8";
    emit_work(as, format_string(as->arena, format, route), copy->to, copy->from, shape, &steps);
}

static void copy(Assembler *as, const Keyword *keyword) {
    static const unsigned DESTINATIONS[SPACE_COUNT] = {
        [SPACE_GM] = IN(UB) | IN(L1), [SPACE_UB] = IN(GM) | IN(UB) | IN(L1), [SPACE_L1] = IN(GM) | IN(UB)};
    (void)keyword;
    Copy copy = {.has_rows = !span_is_empty(option(as, "rows"))};
    copy.to = address_operand(as, 0, IN(GM) | IN(UB) | IN(L1));
    copy.from = address_operand(as, 1, IN(GM) | IN(UB) | IN(L1));
    copy.bytes = evaluate(as, operand(as, 2));
    copy.rows = option_value(as, "rows", constant(1));
    copy.from_stride = option_value(as, "from_stride", copy.bytes);
    copy.to_stride = option_value(as, "to_stride", copy.bytes);
    Space from = copy.from.space, to = copy.to.space;
    if (!(DESTINATIONS[from] >> to & 1))
        refuse(
            as, NULL,
            say(as->arena, "no pipe copies from %s to %s; go through UB", space_name(from), space_name(to)));
    const char *route = format_string(as->arena, "MOV_%s_TO_%s", place_name(from), place_name(to));
    bool is_regular =
        is_whole_blocks(copy.bytes) && is_whole_blocks(copy.from_stride) && is_whole_blocks(copy.to_stride);
    if ((1U << from | 1U << to) == (IN(GM) | IN(UB)) && (!is_regular || as->now.chip->family == FAMILY_A5))
        copy_bytes(as, &copy, route);
    else
        copy_blocks(as, &copy, route);
}

static Value padded_rows(Assembler *as, Value rows) {
    return value_combine(as, DO_MULTIPLY, value_divided_up(as, rows, FRACTAL_SIDE), constant(FRACTAL_SIDE),
                         NULL);
}

static const char *sized(const Assembler *as, const char *name, Element element) {
    return format_string(as->arena, "%s.b%u", name, 8 * element.bytes);
}

static void load_matrix(Assembler *as, const Keyword *keyword) {
    require_family(as, FAMILY_A2);
    Element element = element_suffix(as, 0, keyword->detail);
    Value to = address_operand(as, 0, IN(L1)), from = address_operand(as, 1, IN(GM));
    Value rows = evaluate(as, operand(as, 2)), columns = evaluate(as, operand(as, 3));
    Value stride = option_value(as, "stride", columns), height = padded_rows(as, rows);
    Value shape =
        PACK(as, {constant(1), 15, 4}, {rows, 31, 16, operand(as, 2)}, {columns, 47, 32, operand(as, 3)});
    Value strides = PACK(as, {stride, 15, 0, option(as, "stride")}, {height, 31, 16, operand(as, 2)},
                         {constant(1), 47, 32});
    emit_work(as, sized(as, "MOV_OUT_TO_L1_MULTI_ND2NZ", element), to, from, shape, &strides);
}

// As PyPTO does it: the matrix is a feature map one pixel high, read through a filter of 1 x 1.
static void load_operand(Assembler *as, const Keyword *keyword) {
    require_family(as, FAMILY_A2);
    Element element = element_suffix(as, 0, keyword->detail);
    Value to = address_operand(as, 0, IN(L0A) | IN(L0B)), from = address_operand(as, 1, IN(L1));
    Value rows = evaluate(as, operand(as, 2)), columns = evaluate(as, operand(as, 3)), one = constant(1);
    bool is_right = to.space == SPACE_L0B;
    rows = padded_rows(as, rows);
    Value map = PACK(as, {rows, 15, 0, operand(as, 2)}, {one, 31, 16});
    EMIT(as, "MOV", WORD(is_right ? "FMATRIX_B" : "FMATRIX"), VALUE(map));
    Value extents = PACK(as, {columns, 15, 0, operand(as, 3)}, {rows, 31, 16});
    Value filter = PACK(as, {one, 5, 0}, {one, 11, 6}, {one, 19, 12}, {one, 27, 20}, {one, 35, 28},
                        {one, 43, 36}, {constant(is_right ? 3 : 0), 47, 46}, {columns, 63, 48});
    emit_work(as, sized(as, is_right ? "LOAD_L1_TO_L0B_3Dv2" : "LOAD_L1_TO_L0A_3Dv2", element), to, from,
              extents, &filter);
}

static void multiply(Assembler *as, const Keyword *keyword) {
    Element element = element_suffix(as, 0, keyword->detail);
    const char *mnemonic = element.bytes == 1               ? "MMAD.s8"
                           : element.bytes == 4             ? "MMAD.f32_2_f32"
                           : same_word(element.name, "f16") ? "MMAD.f16_to_f32"
                                                            : "MMAD.bf16_2_f32";
    Value result = address_operand(as, 0, IN(L0C)), left = address_operand(as, 1, IN(L0A));
    Value right = value_in_register(as, address_operand(as, 2, IN(L0B)));
    Value m = evaluate(as, operand(as, 3)), k = evaluate(as, operand(as, 4)),
          n = evaluate(as, operand(as, 5));
    Value from_zero =
        value_combine(as, DO_EQUAL, option_value(as, "accumulate", constant(0)), constant(0), NULL);
    Value unit_flag = option_value(as, "unit_flag", constant(0));
    Value sizes =
        PACK(as, {m, 11, 0, operand(as, 3)}, {k, 23, 12, operand(as, 4)}, {n, 35, 24, operand(as, 5)},
             {unit_flag, 56, 55, option(as, "unit_flag")}, {from_zero, 63, 63});
    emit_work(as, mnemonic, result, left, right, &sizes);
}

static void store_matrix(Assembler *as, const Keyword *keyword) {
    require_family(as, FAMILY_A2);
    Element element = element_suffix(as, 0, keyword->detail);
    unsigned conversion = element.bytes == 4 ? 0 : same_word(element.name, "f16") ? 1 : 16;
    Value to = address_operand(as, 0, IN(GM)), from = address_operand(as, 1, IN(L0C));
    Value rows = evaluate(as, operand(as, 2)), columns = evaluate(as, operand(as, 3));
    Value stride = option_value(as, "stride", columns), height = padded_rows(as, rows);
    Value unit_flag = option_value(as, "unit_flag", constant(0)),
          matrices = value_in_register(as, constant(1));
    EMIT(as, "MOV", WORD("ND_PARA"), VALUE(matrices));
    Value shape = PACK(as, {columns, 15, 4, operand(as, 3)}, {rows, 31, 16, operand(as, 2)},
                       {stride, 63, 32, option(as, "stride")});
    Value manner = PACK(as, {height, 15, 0, operand(as, 2)}, {unit_flag, 33, 32, option(as, "unit_flag")},
                        {constant(conversion), 38, 34}, {constant(1), 43, 43});
    emit_work(as, "FIX_L0C_TO_OUT", to, from, shape, &manner);
}

const Keyword TRANSFER_KEYWORDS[] = {
    {"copy", "copy to, from, bytes, rows=N, from_stride=bytes, to_stride=bytes",
     N_("Copies between global memory, UB and L1: in on MTE2, out on MTE3."), copy, 3, 3},
    {"load_matrix", "load_matrix.type to_l1, from_gm, rows, columns, stride=elements",
     N_("Copies a row-major matrix into L1 on MTE2, in the blocked layout that the cube needs."), load_matrix,
     4, 4, "f16 bf16 f32 s8", true},
    {"load_operand", "load_operand.type to_l0, from_l1, rows, columns",
     N_("Moves a matrix from L1 to L0A or L0B on MTE1."), load_operand, 4, 4, "f16 bf16 f32 s8", true},
    {"matmul", "matmul.type l0c, l0a, l0b, M, K, N, accumulate=0|1, unit_flag=0|2|3",
     N_("Multiplies an M x K by a K x N matrix on the cube, into L0C or added to it."), multiply, 6, 6,
     "f16 bf16 f32 s8", true},
    {"store_matrix", "store_matrix.type to_gm, from_l0c, rows, columns, stride=elements, unit_flag=0|2|3",
     N_("Writes a result from L0C to global memory on the fixpipe, row-major and in this type."),
     store_matrix, 4, 4, "f32 s32 f16 bf16", true},
    {0},
};
