// Kernels, their arguments, and the launch that a text can carry.
#include "isa/assembler/assembler.h"

#include <inttypes.h>
#include <string.h>

enum { LIMIT_ARGUMENT_BYTES = 2048 };
enum { META_KIND = 1, META_SYNCHRONISES = 2, META_RATIO = 3, META_BLOCKS = 15 };
enum { KIND_CUBE = 2, KIND_VECTOR = 3, KIND_MIXED = 4 };

static void set_chip(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    if (as->now.has_emitted)
        refuse(as, NULL, say(as->arena, ".chip must come before all code"));
    const char *name = span_string(as, operand(as, 0));
    const Chip *chip = chip_find(name);
    if (!chip)
        refuse(as, operand(as, 0).start,
               say(as->arena, "%s is not a known chip; try %s or %s", name, chip_default(FAMILY_A2)->name,
                   chip_default(FAMILY_A5)->name));
    as->now.chip = chip;
}

static void set_blocks(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    as->now.blocks = evaluate_count(as, operand(as, 0), LIMIT_BLOCKS);
    if (!as->now.blocks)
        refuse(as, operand(as, 0).start, say(as->arena, "a launch needs at least one block"));
}

static void read_scalar_argument(Assembler *as, KernelArgument *argument) {
    static const KernelArgument TYPES[] = {{.type = "u32", .size = 4},
                                           {.type = "i32", .size = 4, .is_signed = true},
                                           {.type = "u64", .size = 8},
                                           {.type = "i64", .size = 8, .is_signed = true},
                                           {.type = "f32", .size = 4, .is_float = true}};
    *argument = TYPES[choose(as, operand(as, 1), "u32 i32 u64 i64 f32")];
    AsmSpan value = operand(as, 2);
    if (span_is_empty(value))
        refuse(as, operand(as, 1).end, say(as->arena, "the argument's value must follow its type"));
    if (argument->is_float && parse_real(value, &argument->real))
        return;
    argument->number = evaluate_count(as, value, UINT64_MAX);
    argument->real = (double)(int64_t)argument->number;
    uint64_t kept =
        argument->is_signed ? (uint64_t)sign_extend(argument->number, 32) : (uint32_t)argument->number;
    if (argument->size == 4 && !argument->is_float && kept != argument->number)
        refuse(as, value.start, say(as->arena, "this number does not fit in %u bits", 32));
}

static void add_argument(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    Progress *now = &as->now;
    KernelArgument argument = {.size = 8, .is_pointer = true};
    if (as->statement.operands.count > 1)
        read_scalar_argument(as, &argument);
    else if (!span_is_empty(option(as, "hex")))
        argument.hex = bytes_to_hex(as->arena, hex_operand(as, option(as, "hex")));
    name_define(as, operand(as, 0), NAME_ARGUMENT, constant(now->arguments.count), 0);
    argument.name = operand_string(as, operand(as, 0));
    argument.offset = round_up(now->argument_bytes, argument.size);
    now->argument_bytes = argument.offset + argument.size;
    if (now->argument_bytes > LIMIT_ARGUMENT_BYTES)
        refuse(as, NULL,
               say(as->arena, "the arguments take more than the limit of %d bytes", LIMIT_ARGUMENT_BYTES));
    LIST_ADD(as->arena, now->arguments, argument);
}

Value argument_load(Assembler *as, const KernelArgument *argument) {
    Value result = scratch_register(as);
    EMIT(as, "MOV", VALUE(result), WORD("PARA_BASE"));
    // The 950 keeps the size of the stack in the top bits.
    if (as->now.chip->family == FAMILY_A5)
        EMIT(as, "MOVK", VALUE(result), NUMBER(0), NAMED("lane", 3));
    EMIT(as, argument->size == 8 ? "LD.b64" : "LD.b32", VALUE(result),
         {.value = result, .brackets = OPENS_BRACKET},
         {.value = constant(argument->offset), .brackets = CLOSES_BRACKET});
    if (argument->is_signed && argument->size == 4)
        EMIT(as, "SIGNEXT.s32", VALUE(result), VALUE(result));
    result.space = argument->is_pointer ? SPACE_GM : SPACE_NONE;
    return result;
}

void kernel_open(Assembler *as, AsmSpan label, const char *name, CoreKind core) {
    const char *key = format_string(as->arena, "%d%s", core, name);
    if (names_find(&as->now.kernel_keys, key) != NONE)
        refuse(as, label.start, say(as->arena, "there is already a kernel %s for this kind of core", name));
    names_add(as->arena, &as->now.kernel_keys, key);
    function_open(as, label, (ObjectFunction){.name = name, .is_global = true}, false);
    LIST_ADD(as->arena, as->now.kernels, (KernelEntry){as->now.function, core});
}

static void open_kernel(Assembler *as, const Keyword *keyword) {
    (void)keyword;
    CoreKind core =
        as->statement.operands.count > 1 ? choose(as, operand(as, 1), "cube vector") : CORE_VECTOR;
    kernel_open(as, operand(as, 0), operand_string(as, operand(as, 0)), core);
}

static void put_record(Assembler *as, uint32_t type, uint32_t value) {
    output_number(as, type | 4 << 16 | (uint64_t)value << 32, 8);
}

static void add_meta(Assembler *as, const char *symbol, CoreKind core, bool is_mixed) {
    const char *name = format_string(as->arena, ".ascend.meta.%s", symbol);
    section_open(as, (ObjectSection){.name = name, .type = OBJECT_NOTE, .alignment = 4}, false);
    put_record(as, META_KIND, is_mixed ? KIND_MIXED : core == CORE_CUBE ? KIND_CUBE : KIND_VECTOR);
    if (is_mixed) {
        put_record(as, META_SYNCHRONISES, 1);
        put_record(as, META_RATIO, 1 | 2 << 16);
    }
    if (as->now.blocks)
        put_record(as, META_BLOCKS, as->now.blocks);
}

static uint32_t flags_of(Family family, bool uses_cube) {
    static const uint8_t CODES[FAMILY_COUNT][2] = {[FAMILY_A2] = {0x93, 0x94},
                                                   [FAMILY_A5] = {0x99, 0x9a},
                                                   [FAMILY_310B] = {0x95, 0x95},
                                                   [FAMILY_310P] = {0x8a, 0x8a},
                                                   [FAMILY_910A] = {0x86, 0x86}};
    return (uint32_t)CODES[family][uses_cube] << 16;
}

void kernels_finish(Assembler *as) {
    Progress *now = &as->now;
    bool uses_cube = false;
    size_t launchable = 0;
    LIST_EACH (kernel, now->kernels) {
        ObjectFunction *function = &as->object.functions.items[kernel->function];
        const char *partner = format_string(as->arena, "%d%s", !kernel->core, function->name);
        bool is_mixed = names_find(&now->kernel_keys, partner) != NONE;
        if (is_mixed)
            function->name = format_string(as->arena, "%s_mix_%s", function->name,
                                           kernel->core == CORE_CUBE ? "aic" : "aiv");
        add_meta(as, function->name, kernel->core, is_mixed);
        uses_cube |= kernel->core == CORE_CUBE;
        launchable += !is_mixed || kernel->core == CORE_CUBE;
    }
    if (launchable && now->arguments.count) {
        section_open(as,
                     (ObjectSection){.name = "__CCE_KernelArgSize", .type = OBJECT_PROGBITS, .alignment = 4},
                     false);
        while (launchable-- > 0)
            output_number(as, round_up(now->argument_bytes, 8), 4);
    }
    if (!now->has_flags)
        as->object.flags = flags_of(now->chip->family, uses_cube);
}

static void add_argument_json(Json entry, const KernelArgument *argument) {
    if (argument->is_pointer) {
        json_add_string(entry, "buffer", argument->name);
        json_add_string(entry, "hex", argument->hex);
        return;
    }
    json_add_string(entry, "name", argument->name);
    if (argument->is_float) {
        json_add_number(entry, argument->type, argument->real);
    } else {
        const char *digits = argument->is_signed
                                 ? format_string(entry.arena, "%" PRId64, (int64_t)argument->number)
                                 : format_string(entry.arena, "%" PRIu64, argument->number);
        if (argument->size == 8)
            json_add_string(entry, argument->type, digits);
        else
            json_add_raw(entry, argument->type, digits);
    }
}

const char *launch_json(const Assembler *as, const KernelFile *file, Arena *arena) {
    if (!as->now.blocks && !as->now.arguments.count)
        return NULL;
    Json launch = json_new_object(as->arena);
    json_add_integer(launch, "version", 1);
    if (file->kernels.count == 1)
        json_add_string(launch, "kernel", file->kernels.items[0].name);
    json_add_string(launch, "chip", as->now.chip->name);
    json_add_integer(launch, "blocks", MAX(as->now.blocks, 1));
    Json arguments = json_add_array(launch, "args");
    LIST_EACH (argument, as->now.arguments)
        add_argument_json(json_add_object(arguments, NULL), argument);
    return json_print(arena, launch.node, false);
}

const Keyword LAUNCH_DIRECTIVES[] = {
    {".chip", ".chip name", N_("Names the chip, and so the instruction set."), set_chip, 1, 1},
    {".blocks", ".blocks count", N_("Sets how many blocks the launch starts."), set_blocks, 1, 1},
    {".arg", ".arg name, u32|i32|u64|i64|f32, value",
     N_("Adds an argument to the launch: a number, or with no type a pointer to a buffer in global memory."),
     add_argument, 1, 3},
    {".kernel", ".kernel name, vector|cube",
     N_("Starts a kernel, which ends with END. Two with one name make a mixed kernel."), open_kernel, 1, 2},
    {0},
};
