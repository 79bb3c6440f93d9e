// Where infinity and NaN first appear. One that is filled in or copied, as masks are, is not made there.
#include "explain/trail.h"
#include "values/loops.h"

enum { STRETCH = 256 };

// Without its sign, NaN is above infinity.
#define LARGEST_SIZE(name, Bits)                                                                             \
    WIDE_LOOPS static uint32_t name(const uint8_t *bytes, size_t count) {                                    \
        Bits padded[STRETCH], number, largest = 0;                                                           \
        if (count < STRETCH)                                                                                 \
            bytes = memcpy(memset(padded, 0, sizeof padded), bytes, count * sizeof(Bits));                   \
        for (size_t i = 0; i < STRETCH; i++) {                                                               \
            memcpy(&number, bytes + i * sizeof number, sizeof number);                                       \
            largest = MAX(largest, (Bits)(number & (Bits)-1 >> 1));                                          \
        }                                                                                                    \
        return largest;                                                                                      \
    }
LARGEST_SIZE(largest_of_16, uint16_t)
LARGEST_SIZE(largest_of_32, uint32_t)

static NumberClass class_of(const uint8_t *bytes, DataType type, size_t count) {
    uint32_t infinity = type == TYPE_HALF ? 0x7c00 : type == TYPE_BF16 ? 0x7f80 : 0x7f800000;
    uint32_t largest = type == TYPE_FLOAT ? largest_of_32(bytes, count) : largest_of_16(bytes, count);
    return largest < infinity ? NUMBER_FINITE : largest == infinity ? NUMBER_INFINITE : NUMBER_NAN;
}

static bool is_float(DataType type) {
    return type == TYPE_HALF || type == TYPE_BF16 || type == TYPE_FLOAT;
}

NumberClass worst_number(const uint8_t *bytes, DataType type, uint64_t count, uint64_t *index) {
    const size_t size = type_bytes(type);
    NumberClass worst = NUMBER_FINITE;
    for (uint64_t first = 0; is_float(type) && first < count && worst != NUMBER_NAN; first += STRETCH) {
        NumberClass found =
            class_of(bytes + first * size, type, (size_t)MIN(count - first, (uint64_t)STRETCH));
        if (found <= worst)
            continue;
        worst = found;
        for (*index = first; class_of(bytes + *index * size, type, 1) != found;)
            ++*index;
    }
    return worst;
}

typedef struct {
    TrailStart *origins;
    NumberClass read;
} Watch;

static bool can_make_one(const DecodedOp *decoded) {
    if (decoded->kind != DECODED_VECTOR)
        return decoded->kind == DECODED_MATMUL ||
               (decoded->kind == DECODED_COPY && decoded->copy.operation == OP_FIXPIPE);
    switch (decoded->vector.form) {
    case FORM_TWO_SOURCES:
    case FORM_ACCUMULATE_TWO:
    case FORM_ONE_SOURCE:
    case FORM_AXPY:
    case FORM_CONVERT:
    case FORM_REDUCE_SUM:
    case FORM_REDUCE_BLOCKS:
    case FORM_REDUCE_PAIRS: return true;
    default: return false;
    }
}

static NumberClass worst_of_operands(const Effect *effect, bool writes, TrailStart *where) {
    NumberClass worst = NUMBER_FINITE;
    Footprint footprint;
    decoded_footprint(effect->decoded, &footprint);
    for (uint32_t i = 0; i < footprint.count; i++) {
        Region region = region_merged(footprint.regions[i]);
        DataType type = operand_type(effect->decoded, &footprint.regions[i]);
        for (uint64_t piece = 0; region.writes == writes && is_float(type) && piece < region_pieces(&region);
             piece++) {
            uint8_t bytes[STRETCH * sizeof(float)];
            for (uint64_t done = 0, index; done < region.length; done += sizeof bytes) {
                size_t size = (size_t)MIN(region.length - done, (uint64_t)sizeof bytes);
                uint64_t address = region_piece(&region, piece) + done;
                memories_read(effect->memories, region.space, address, bytes, size);
                NumberClass found = worst_number(bytes, type, size / type_bytes(type), &index);
                if (found > worst)
                    *where = (TrailStart){region.space,
                                          address + index * type_bytes(type),
                                          type,
                                          {effect->trace, effect->position}};
                worst = MAX(worst, found);
            }
        }
    }
    return worst;
}

static bool is_watched(const Watch *watch, const Effect *effect) {
    return !(watch->origins[NUMBER_INFINITE].space && watch->origins[NUMBER_NAN].space) &&
           can_make_one(effect->decoded);
}

static void before(void *user, const Effect *effect) {
    Watch *watch = user;
    if (!is_watched(watch, effect))
        return;
    watch->read = worst_of_operands(effect, false, &(TrailStart){0});
    const Instruction *instruction = run_instruction(effect->run, &effect->run->ops.items[effect->op]);
    if (!(vector_scalar_register(instruction) & instruction->reads))
        return;
    const VectorOp *vector = &effect->decoded->vector;
    NumberClass scalar =
        worst_number((const uint8_t *)&vector->scalar, vector->from[0].type, 1, &(uint64_t){0});
    watch->read = MAX(watch->read, scalar);
}

static void after(void *user, const Effect *effect) {
    Watch *watch = user;
    TrailStart where;
    NumberClass written = is_watched(watch, effect) ? worst_of_operands(effect, true, &where) : NUMBER_FINITE;
    if (written > watch->read && !watch->origins[written].space)
        watch->origins[written] = where;
}

void find_non_finite(Arena *arena, const KernelModel *model, TrailStart origins[NUMBER_CLASSES]) {
    Arena *again = arena_new(arena);
    memset(origins, 0, NUMBER_CLASSES * sizeof *origins);
    kernel_observe(again, model, &(ValuesObserver){&(Watch){origins}, before, after});
    arena_free(again);
}
