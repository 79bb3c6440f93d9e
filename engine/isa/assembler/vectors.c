// Pseudo-instructions for vector work on elements that lie side by side in UB.
#include "chip/units.h"
#include "isa/assembler/assembler.h"

enum { MAX_REPEATS = 255, COUNT_MODE_BIT = 56 };
enum { PUSHED_WORDS = 8, MAX_PARAMETERS = 31 };

#define IN_UB (1U << SPACE_UB)
#define NUMBERS "f32 f16 s32 s16"
#define FLOATS "f32 f16"

typedef struct {
    const char *mnemonic;
    Value operands[3];
    size_t operand_count;
    unsigned widest;  // element, in bytes
    uint64_t strides; // the control word without its repeat count
} VectorWork;

static void set_count_mode(Assembler *as, Value control, Value mask, bool is_on) {
    EMIT(as, "MOV", VALUE(control), WORD("CTRL"));
    EMIT(as, "INSERT", VALUE(control), NUMBER(is_on), NAMED("at", COUNT_MODE_BIT));
    EMIT(as, "MOV", WORD("CTRL"), VALUE(control));
    EMIT(as, "MOVEMASK", VALUE(mask));
    if (is_on)
        value_move(as, control, constant(0));
    EMIT(as, "MOVEMASK", VALUE(is_on ? control : mask), NAMED("high", 1));
}

// Whole repeats run under the full mask that a core starts with. Any other count is put in the mask
// register, as Ascend C does, and the mask is restored afterwards.
static void emit_vector_work(Assembler *as, const VectorWork *work) {
    require_family(as, FAMILY_A2);
    AsmSpan given = operand(as, as->statement.operands.count - 1);
    Value count = evaluate(as, given), spare = scratch_register(as);
    if (!count.in_register && count.number > UINT32_MAX)
        refuse(as, given.start,
               say(as->arena, "a number from 0 to %s is needed here", grouped(as->arena, UINT32_MAX)));
    uint64_t each = REPEAT_BYTES / work->widest;
    bool is_whole = value_is_known(count) && count.number % each == 0 && count.number / each <= MAX_REPEATS;
    if (!is_whole)
        set_count_mode(as, spare, value_in_register(as, count), true);
    AsmArgument arguments[4] = {0};
    for (size_t i = 0; i < work->operand_count; i++)
        arguments[i].value = value_in_register(as, work->operands[i]);
    Value control = arguments[work->operand_count].value = scratch_register(as);
    value_move(as, control, constant(work->strides | (is_whole ? count.number / each : 1) << 56));
    encode(as, span_of(work->mnemonic), arguments, work->operand_count + 1);
    if (is_whole)
        return;
    value_move(as, control, constant(1));
    EMIT(as, "NEG", VALUE(control), VALUE(control));
    set_count_mode(as, spare, control, false);
}

static uint64_t one_source_strides(uint64_t to_blocks, uint64_t from_blocks) {
    return 1 | 1 << 16 | to_blocks << 32 | from_blocks << 40;
}

// With the destination and `sources` more addresses.
static VectorWork start_work(Assembler *as, const Keyword *keyword, Element element, size_t sources) {
    VectorWork work = {.mnemonic = format_string(as->arena, "%s.%s", keyword->detail, element.name),
                       .widest = element.bytes,
                       .strides = one_source_strides(REPEAT_BLOCKS, REPEAT_BLOCKS)};
    for (; work.operand_count <= sources; work.operand_count++)
        work.operands[work.operand_count] = address_operand(as, work.operand_count, IN_UB);
    return work;
}

static void two_sources(Assembler *as, const Keyword *keyword) {
    Element element = element_suffix(as, 0, same_word(keyword->detail, "VDIV") ? FLOATS : NUMBERS);
    VectorWork work = start_work(as, keyword, element, 2);
    work.strides = 0x080808010101;
    emit_vector_work(as, &work);
}

static void one_source(Assembler *as, const Keyword *keyword) {
    VectorWork work = start_work(as, keyword, element_suffix(as, 0, FLOATS), 1);
    emit_vector_work(as, &work);
}

static void with_scalar(Assembler *as, const Keyword *keyword) {
    Element element = element_suffix(as, 0, NUMBERS);
    VectorWork work = start_work(as, keyword, element, 1);
    work.operands[work.operand_count++] = element_operand(as, operand(as, 2), element);
    emit_vector_work(as, &work);
}

static void fill(Assembler *as, const Keyword *keyword) {
    Element element = element_suffix(as, 0, NUMBERS);
    VectorWork work = start_work(as, keyword, element, 0);
    work.mnemonic = element.bytes == 4 ? "MOVEV.b32" : "MOVEV.b16";
    work.operands[work.operand_count++] = element_operand(as, operand(as, 1), element);
    emit_vector_work(as, &work);
}

static void convert(Assembler *as, const Keyword *keyword) {
    Element from = element_suffix(as, 0, NUMBERS " bf16 s8 u8"),
            to = element_suffix(as, 1, NUMBERS " bf16 s8 u8");
    VectorWork work = start_work(as, keyword, from, 1);
    work.mnemonic = format_string(as->arena, "%s.%s.even", work.mnemonic, to.name);
    work.widest = MAX(from.bytes, to.bytes);
    work.strides =
        one_source_strides(REPEAT_BLOCKS * to.bytes / work.widest, REPEAT_BLOCKS * from.bytes / work.widest);
    emit_vector_work(as, &work);
}

static void sum(Assembler *as, const Keyword *keyword) {
    VectorWork work = start_work(as, keyword, element_suffix(as, 0, FLOATS), 1);
    work.strides = 1 | 1 << 16 | (uint64_t)REPEAT_BLOCKS << 32;
    emit_vector_work(as, &work);
}

// Word 0 of a parameter block has a bit for each later word that is used.
static Value parameter_word(Assembler *as, size_t index) {
    size_t count = as->statement.operands.count;
    if (index == 0)
        return constant(((uint64_t)1 << count) - 2);
    return index < count ? evaluate(as, operand(as, index)) : constant(0);
}

static void run_vector_function(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    require_family(as, FAMILY_A5);
    const Definition *found = span_is_name(operand(as, 0)) ? name_find(as, operand(as, 0)) : NULL;
    if (!found || found->kind != NAME_LABEL || (as->pass == PASS_BYTES && !found->size))
        refuse(as, operand(as, 0).start, say(as->arena, "the name of a .vector_function is needed here"));
    uint32_t words = found->size / WORD_BYTES;
    for (size_t first = 0; first < as->statement.operands.count; first += PUSHED_WORDS) {
        AsmArgument pushed[4] = {0};
        for (size_t i = 0; i < COUNT_OF(pushed); i++) {
            size_t index = first + 2 * i;
            Value low = parameter_word(as, index), high = parameter_word(as, index + 1);
            pushed[i].value =
                PACK(as, {low, 31, 0, operand(as, index)}, {high, 63, 32, operand(as, index + 1)});
        }
        encode(as, span_of("PUSH_PB"), pushed, COUNT_OF(pushed));
        as->now.scratch = 0;
    }
    Value target = name_value(as, operand(as, 0));
    EMIT(as, "VFI", VALUE(target), NUMBER(words));
}

// clang-format off
#define BINARY(name, mnemonic, summary) {name, name ".type to, left, right, count", summary, two_sources, 4, 4, mnemonic, true}
#define UNARY(name, mnemonic, summary) {name, name ".type to, from, count", summary, one_source, 3, 3, mnemonic, true}
#define SCALAR(name, mnemonic, summary) {name, name ".type to, from, scalar, count", summary, with_scalar, 4, 4, mnemonic, true}
// clang-format on

const Keyword VECTOR_KEYWORDS[] = {
    BINARY("vec_add", "VADD", N_("Adds two vectors, element by element.")),
    BINARY("vec_sub", "VSUB", N_("Subtracts one vector from another, element by element.")),
    BINARY("vec_mul", "VMUL", N_("Multiplies two vectors, element by element.")),
    BINARY("vec_div", "VDIV", N_("Divides one vector by another, element by element.")),
    BINARY("vec_max", "VMAX", N_("Takes the larger of each pair of elements.")),
    BINARY("vec_min", "VMIN", N_("Takes the smaller of each pair of elements.")),
    SCALAR("vec_adds", "VADDS", N_("Adds a scalar to each element.")),
    SCALAR("vec_muls", "VMULS", N_("Multiplies each element by a scalar.")),
    UNARY("vec_abs", "VABS", N_("Takes the absolute value of each element.")),
    UNARY("vec_relu", "VRELU", N_("Replaces each negative element with 0.")),
    UNARY("vec_exp", "VEXP", N_("Takes the exponential of each element.")),
    UNARY("vec_ln", "VLN", N_("Takes the natural logarithm of each element.")),
    UNARY("vec_sqrt", "VSQRT", N_("Takes the square root of each element.")),
    UNARY("vec_rec", "VREC", N_("Takes the reciprocal of each element.")),
    {"vec_fill", "vec_fill.type to, scalar, count", N_("Fills a vector with one value."), fill, 3, 3, "MOVEV",
     true},
    {"vec_cast", "vec_cast.from_type.to_type to, from, count", N_("Converts each element to another type."),
     convert, 3, 3, "VCONV", true},
    {"vec_sum", "vec_sum.type to, from, count", N_("Sums each 256 bytes of a vector into one element."), sum,
     3, 3, "VCADD", true},
    {"run_vector", "run_vector function, parameter, ...",
     N_("Runs a SIMD function of the 950, which finds its 32-bit parameters in S2, S4, S6 and so on."),
     run_vector_function, 1, MAX_PARAMETERS + 1},
    {0},
};
