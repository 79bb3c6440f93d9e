// An instruction is: prefixes, REX, 1 to 3 bytes of opcode, ModRM, SIB, a displacement and an immediate.
//
//   REX    0100 W R X B          ModRM  mod:2 reg:3 rm:3          SIB  scale:2 index:3 base:3
#include "host/x86_64/decode.h"

#include "host/x86_64/handlers.h"

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };
enum { MOD_NO_DISPLACEMENT, MOD_BYTE_DISPLACEMENT, MOD_DWORD_DISPLACEMENT, MOD_REGISTER };

typedef struct {
    Bytes code;
    unsigned length; // may pass the end of `code`, where zeros are read
    uint8_t rex, modrm;
    bool has_modrm, is_invalid;
    X86Instruction *instruction;
} Decoder;

static const X86Row UNKNOWN = {x86_unknown};
static const X86Row GS_RELATIVE = {x86_unknown, .name = "GS"};

static uint8_t next_byte(Decoder *decoder) {
    unsigned at = decoder->length++;
    return at < decoder->code.size ? decoder->code.data[at] : 0;
}

static int64_t next_signed(Decoder *decoder, unsigned size) {
    uint64_t value = next_byte(decoder);
    unsigned width = 8;
    for (; width < 8 * size; width += 8)
        value |= (uint64_t)next_byte(decoder) << width;
    return sign_extend(value, width);
}

// Gives the byte that follows them.
static uint8_t read_prefixes(Decoder *decoder) {
    uint8_t *prefixes = &decoder->instruction->prefixes;
    for (;;) {
        uint8_t byte = next_byte(decoder);
        if (decoder->length > X86_MAX_LENGTH)
            return byte;
        switch (byte) {
        case 0x26:
        case 0x2e:
        case 0x36:
        case 0x3e: break; // segments whose base is 0, which also serve as hints
        case 0x64: *prefixes |= X86_PREFIX_FS; break;
        case 0x65: *prefixes |= X86_PREFIX_GS; break;
        case 0x66: *prefixes |= X86_PREFIX_66; break;
        case 0x67: *prefixes |= X86_PREFIX_SHORT_ADDRESS; break;
        case 0xf0: *prefixes |= X86_PREFIX_LOCK; break;
        case 0xf2: *prefixes = (*prefixes & ~X86_PREFIX_F3) | X86_PREFIX_F2; break;
        case 0xf3: *prefixes = (*prefixes & ~X86_PREFIX_F2) | X86_PREFIX_F3; break;
        default:
            if (byte >> 4 != 4)
                return byte;
        }
        decoder->rex = byte >> 4 == 4 ? byte : 0; // REX counts only as the last
    }
}

static unsigned extended(const Decoder *decoder, unsigned field, unsigned rex_bit) {
    return (field & 7) | (decoder->rex & rex_bit ? 8 : 0);
}

static void read_address(Decoder *decoder) {
    X86Instruction *instruction = decoder->instruction;
    unsigned mod = decoder->modrm >> 6, base = decoder->modrm & 7;
    bool has_sib = base == X86_RSP;
    if (has_sib) {
        uint8_t sib = next_byte(decoder);
        unsigned index = extended(decoder, sib >> 3, REX_X);
        instruction->index = index == X86_RSP ? X86_NO_REGISTER : index;
        instruction->scale = sib >> 6;
        base = sib & 7;
    }
    instruction->has_address = true;
    instruction->base = extended(decoder, base, REX_B);
    if (mod == MOD_NO_DISPLACEMENT && base == X86_RBP) {
        instruction->base = has_sib ? X86_NO_REGISTER : X86_RIP;
        mod = MOD_DWORD_DISPLACEMENT;
    }
    if (mod != MOD_NO_DISPLACEMENT)
        instruction->displacement = next_signed(decoder, mod == MOD_BYTE_DISPLACEMENT ? 1 : 4);
}

// Reads ModRM and its address when they are first needed.
static uint8_t modrm(Decoder *decoder) {
    if (!decoder->has_modrm) {
        decoder->has_modrm = true;
        decoder->modrm = next_byte(decoder);
        if (decoder->modrm >> 6 != MOD_REGISTER)
            read_address(decoder);
    }
    return decoder->modrm;
}

static unsigned choose(Decoder *decoder, X86Choice choice) {
    uint8_t prefixes = decoder->instruction->prefixes;
    switch (choice) {
    case X86_CHOICE_BY_NEXT_BYTE: return decoder->instruction->opcode = next_byte(decoder);
    case X86_CHOICE_BY_PREFIX:
        return prefixes & X86_PREFIX_F2 ? 3 : prefixes & X86_PREFIX_F3 ? 2 : prefixes & X86_PREFIX_66 ? 1 : 0;
    case X86_CHOICE_BY_REG: return bits(modrm(decoder), 5, 3);
    default: return modrm(decoder) >> 6 == MOD_REGISTER;
    }
}

static unsigned operand_size(const Decoder *decoder, unsigned size) {
    bool is_wide = decoder->rex & REX_W;
    bool is_narrow = !is_wide && decoder->instruction->prefixes & X86_PREFIX_66;
    switch (size) {
    case X86_SIZE_2_4_8: return is_wide ? 8 : is_narrow ? 2 : 4;
    case X86_SIZE_2_4: return is_narrow ? 2 : 4;
    case X86_SIZE_4_8: return is_wide ? 8 : 4;
    case X86_SIZE_2_8: return is_narrow ? 2 : 8;
    default: return size;
    }
}

static X86Operand general_register(const Decoder *decoder, unsigned number, unsigned size) {
    if (size == 1 && !decoder->rex && number >= 4)
        return (X86Operand){X86_IN_HIGH_BYTE, number - 4, 1};
    return x86_register(number, size);
}

static X86Operand rm_operand(Decoder *decoder, X86Method method, unsigned size) {
    bool is_memory = modrm(decoder) >> 6 != MOD_REGISTER;
    decoder->is_invalid |= method == (is_memory ? X86_BY_RM_VECTOR_ONLY : X86_BY_RM_MEMORY_ONLY);
    if (is_memory)
        return (X86Operand){X86_IN_MEMORY, 0, size};
    unsigned number = extended(decoder, decoder->modrm, REX_B);
    if (method == X86_BY_RM_VECTOR || method == X86_BY_RM_VECTOR_ONLY)
        return (X86Operand){X86_IN_VECTOR, number, size};
    return general_register(decoder, number, method == X86_BY_RM_DWORD ? 4 : size);
}

static X86Operand read_operand(Decoder *decoder, uint16_t form) {
    X86Instruction *instruction = decoder->instruction;
    X86Method method = form >> 8;
    unsigned size = operand_size(decoder, form & 0xff);
    switch (method) {
    case X86_BY_NOTHING: return (X86Operand){X86_NOWHERE, 0, size};
    case X86_BY_REG: return general_register(decoder, extended(decoder, modrm(decoder) >> 3, REX_R), size);
    case X86_BY_REG_VECTOR:
        return (X86Operand){X86_IN_VECTOR, extended(decoder, modrm(decoder) >> 3, REX_R), size};
    case X86_BY_OPCODE: return general_register(decoder, extended(decoder, instruction->opcode, REX_B), size);
    case X86_ALWAYS_RAX: return x86_register(X86_RAX, size);
    case X86_ALWAYS_RCX: return x86_register(X86_RCX, size);
    case X86_ALWAYS_ONE:
    case X86_BY_IMMEDIATE:
        instruction->immediate = method == X86_ALWAYS_ONE ? 1 : next_signed(decoder, size);
        return (X86Operand){X86_IN_IMMEDIATE, 0, size};
    case X86_BY_ABSOLUTE_ADDRESS:
        instruction->has_address = true;
        instruction->displacement =
            next_signed(decoder, instruction->prefixes & X86_PREFIX_SHORT_ADDRESS ? 4 : 8);
        return (X86Operand){X86_IN_MEMORY, 0, size};
    default: return rm_operand(decoder, method, size);
    }
}

static bool may_be_locked(const X86Instruction *instruction) {
    return instruction->row->traits & X86_LOCKABLE && instruction->target.place == X86_IN_MEMORY;
}

bool x86_decode(Bytes code, X86Instruction *instruction) {
    *instruction = (X86Instruction){.base = X86_NO_REGISTER, .index = X86_NO_REGISTER};
    Decoder decoder = {code, .instruction = instruction};
    instruction->opcode = read_prefixes(&decoder);
    const X86Row *row = &X86_OPCODES[instruction->opcode];
    while (row->choice)
        row = &row->choices[choose(&decoder, row->choice)];
    instruction->row = row;
    instruction->target = read_operand(&decoder, row->target);
    instruction->source = read_operand(&decoder, row->source);
    if (row->third)
        instruction->third = read_operand(&decoder, row->third);
    instruction->length = decoder.length;

    if (!row->run || decoder.is_invalid || decoder.length > X86_MAX_LENGTH ||
        (instruction->prefixes & X86_PREFIX_LOCK && !may_be_locked(instruction)))
        instruction->row = &UNKNOWN;
    else if (instruction->prefixes & X86_PREFIX_GS)
        instruction->row = &GS_RELATIVE;
    return decoder.length <= code.size;
}
