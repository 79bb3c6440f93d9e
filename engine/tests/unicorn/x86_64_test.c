// The x86-64 interpreter against Unicorn: random encodings of every row of the opcode maps, each from a
// random state.
#include "host/float.h"
#include "host/x86_64/decode.h"
#include "host/x86_64/handlers.h"
#include "host/x86_64/vector.h"
#include "tests/unicorn/bench.h"

enum { ENCODINGS_PER_ROW = 200, REGISTERS = 16, MAX_REPETITIONS = 8, ANY = -1 };

// A row, and the choices that lead to it.
typedef struct {
    const X86Row *row;
    uint8_t opcode[3], length;
    int prefix, reg, is_register;
} Path;

typedef struct {
    uint8_t bytes[2 * X86_MAX_LENGTH];
    unsigned length, rex;
} Encoding;

static void put(Encoding *encoding, uint64_t value, unsigned size) {
    store_little_endian(encoding->bytes + encoding->length, value, size);
    encoding->length += size;
}

static uint64_t data_address(Bench *bench) {
    return region_start(REGION_HEAP) + DATA_BYTES / 2 + (uint64_t)16 * below(bench, 64) +
           (below(bench, 2) ? below(bench, 16) : 0);
}

static bool has_method(const X86Row *row, X86Method first, X86Method last) {
    unsigned target = row->target >> 8, source = row->source >> 8;
    return (target >= first && target <= last) || (source >= first && source <= last);
}

static bool uses_vectors(const X86Row *row) {
    return has_method(row, X86_BY_REG_VECTOR, X86_BY_REG_VECTOR) ||
           has_method(row, X86_BY_RM_VECTOR, X86_BY_RM_VECTOR_ONLY);
}

static bool is_branch(const X86Row *row) {
    return row->run == x86_jump || row->run == x86_jump_if || row->run == x86_jump_if_no_count ||
           row->run == x86_call || row->run == x86_return;
}

static void put_prefixes(Bench *bench, Encoding *encoding, Path path) {
    static const uint8_t CHOSEN[4] = {0, 0x66, 0xf3, 0xf2};
    if (below(bench, 8) == 0)
        put(encoding, below(bench, 2) ? 0x64 : 0x2e, 1);
    if (below(bench, 12) == 0)
        put(encoding, 0x67, 1);
    // Intel's and AMD's processors differ on a branch of 16 bits.
    bool may_be_narrow =
        path.prefix == ANY ? !is_branch(path.row) : path.prefix > 1 && !uses_vectors(path.row);
    if (may_be_narrow && below(bench, 4) == 0)
        put(encoding, 0x66, 1);
    if (path.row->traits & X86_LOCKABLE && below(bench, 8) == 0)
        put(encoding, 0xf0, 1);
    if (path.row->run == x86_string && below(bench, 3))
        put(encoding, 0xf2 + below(bench, 2), 1);
    if (path.prefix > 0)
        put(encoding, CHOSEN[path.prefix], 1);
    encoding->rex = below(bench, 3) ? 0x40 + below(bench, 16) : 0;
    if (encoding->rex)
        put(encoding, encoding->rex, 1);
}

static void put_modrm(Bench *bench, Encoding *encoding, Path path) {
    bool is_register = path.is_register == ANY ? below(bench, 2) : (unsigned)path.is_register;
    unsigned mod = is_register ? 3 : below(bench, 3), rm = below(bench, 8), sib = below(bench, 256);
    put(encoding, mod << 6 | (path.reg == ANY ? below(bench, 8) : (unsigned)path.reg) << 3 | rm, 1);
    if (is_register)
        return;
    if (rm == X86_RSP)
        put(encoding, sib, 1);
    if (mod)
        put(encoding, edgy_integer(bench, 4), mod == 1 ? 1 : 4);
    else if (rm == X86_RBP)
        put(encoding, data_address(bench) - region_start(REGION_IMAGE), 4);
    else if (rm == X86_RSP && sib % 8 == X86_RBP)
        put(encoding, data_address(bench), 4);
}

// It ends with 8 bytes for an immediate, of which the decoder takes what it needs.
static Encoding random_encoding(Bench *bench, Path path) {
    Encoding encoding = {0};
    put_prefixes(bench, &encoding, path);
    for (unsigned i = 0; i < path.length; i++)
        put(&encoding, path.opcode[i], 1);
    if (path.reg != ANY || has_method(path.row, X86_BY_REG, X86_BY_RM_VECTOR_ONLY))
        put_modrm(bench, &encoding, path);
    bool is_address = has_method(path.row, X86_BY_ABSOLUTE_ADDRESS, X86_BY_ABSOLUTE_ADDRESS);
    put(&encoding, is_address ? data_address(bench) : edgy_integer(bench, 1 << below(bench, 4)), 8);
    return encoding;
}

static bool reads_floats(const X86Row *row) {
    return row->run == x86_float_lanes || row->run == x86_float_pairs || row->run == x86_subtract_and_add ||
           row->run == x86_compare_floats || row->run == x86_change_precision ||
           row->run == x86_float_to_integer || row->run == x86_floats_to_integers;
}

// Brings the operand in memory into the data, and gives it a value. False if no register can do that.
static bool place_operand(Bench *bench, X86Instruction *instruction, unsigned lane_size) {
    HostCpu *cpu = &bench->cpu;
    if (instruction->index != X86_NO_REGISTER && instruction->base == X86_NO_REGISTER)
        cpu->x[instruction->index] = below(bench, 64) - (uint64_t)32;
    if (instruction->base < X86_NO_REGISTER)
        cpu->x[instruction->base] += data_address(bench) - x86_offset(cpu, instruction);
    instruction->address = x86_segment_base(cpu, instruction) + x86_offset(cpu, instruction);
    uint64_t offset = instruction->address - region_start(REGION_HEAP);
    if (offset > DATA_BYTES - X86_VECTOR_BYTES)
        return false;
    bool is_expected = below(bench, 4) == 0; // by a compare-and-exchange
    unsigned half = instruction->row->run == x86_compare_and_exchange_pair ? instruction->target.size : 8;
    for (unsigned i = 0; i < 2; i++)
        store_little_endian(bench->unicorn_data + offset + i * half,
                            is_expected ? cpu->x[i ? X86_RDX : X86_RAX]
                                        : edgy_lanes(bench, lane_size, reads_floats(instruction->row)),
                            half);
    return true;
}

static bool randomise_state(Bench *bench, X86Instruction *instruction) {
    HostCpu *cpu = &bench->cpu;
    const X86Row *row = instruction->row;
    unsigned lane_size = !reads_floats(row) ? 1u << below(bench, 4)
                         : row->lane        ? row->lane
                                            : instruction->source.size;
    randomise_registers(bench, REGISTERS, lane_size, reads_floats(row));
    cpu->pc = region_start(REGION_IMAGE);
    cpu->flags = next_random(bench) & (X86_STATUS | X86_DIRECTION);
    cpu->thread_pointer = (uint64_t)16 * below(bench, 64);
    cpu->x[X86_RSP] = data_address(bench);
    if (row->run == x86_leave)
        cpu->x[X86_RBP] = data_address(bench);
    if (row->run == x86_string || row->run == x86_move_masked || row->run == x86_jump_if_no_count) {
        cpu->x[X86_RSI] = data_address(bench);
        cpu->x[X86_RDI] = below(bench, 4) ? data_address(bench) : cpu->x[X86_RSI];
        cpu->x[X86_RCX] = below(bench, MAX_REPETITIONS);
    }
    return !instruction->has_address || place_operand(bench, instruction, lane_size);
}

static unsigned shift_count(HostCpu *cpu, const X86Instruction *instruction) {
    X86Operand count = instruction->third.place ? instruction->third : instruction->source;
    return x86_read(cpu, instruction, count) & (instruction->target.size == 8 ? 63 : 31);
}

// Those that Intel's manual leaves undefined.
static uint32_t undefined_flags(HostCpu *before, const X86Instruction *instruction) {
    X86Handler *run = instruction->row->run;
    if (run == x86_shift || run == x86_shift_double || run == x86_rotate) {
        unsigned count = shift_count(before, instruction);
        return (count > 1 ? X86_OVERFLOW : 0) | (count && run != x86_rotate ? X86_ADJUST : 0) |
               (run == x86_shift && count >= 8u * instruction->target.size ? X86_CARRY : 0);
    }
    if (run == x86_multiply || run == x86_multiply_wide)
        return X86_STATUS & ~(X86_CARRY | X86_OVERFLOW);
    if (run == x86_test_bit || run == x86_count_zeros)
        return X86_STATUS & ~(X86_CARRY | X86_ZERO);
    if (run == x86_scan_bits)
        return X86_STATUS & ~X86_ZERO;
    return run == x86_divide ? X86_STATUS : 0;
}

static bool has_undefined_result(HostCpu *before, const X86Instruction *instruction) {
    if (instruction->row->run == x86_swap_bytes)
        return instruction->prefixes & X86_PREFIX_66;
    return instruction->row->run == x86_shift_double &&
           shift_count(before, instruction) > 8u * instruction->target.size;
}

// Unicorn 2.0 has no POPCNT or MOVBE, and its estimates differ from ours in the bits that are left open.
static bool unicorn_lacks(const X86Row *row) {
    return row->run == x86_count_ones ||
           (row->run == x86_swap_bytes && has_method(row, X86_BY_REG, X86_BY_REG)) ||
           (row->run == x86_float_lanes && (row->operation == X86_FRCP || row->operation == X86_FRSQRT));
}

static bool has_two_nans(HostCpu *cpu, const X86Instruction *instruction) {
    unsigned size = instruction->row->lane, count = 0;
    HostVector target = *x86_target_vector(cpu, instruction), source = cpu->v[instruction->source.number];
    if (instruction->has_address)
        source = (HostVector){host_load(cpu->memory, instruction->address, 8),
                              host_load(cpu->memory, instruction->address + 8, 8)};
    for (unsigned i = 0; i < 2 * X86_VECTOR_BYTES / size; i++)
        count += host_float_is_nan(x86_lane_of_both(target, source, size, i), size);
    return count > 1;
}

// Where Unicorn 2.0 does not do as the manual says and processors do. A test below has such cases.
static bool unicorn_errs(HostCpu *before, const X86Instruction *instruction, unsigned rex) {
    enum { REX_R = 4 };
    const X86Row *row = instruction->row;
    if (row->run == x86_float_lanes && row->operation == X86_FCMP) // refuses bits that are ignored
        return instruction->immediate > 7;
    if (row->run == x86_float_lanes || row->run == x86_float_pairs || row->run == x86_subtract_and_add)
        return row->operation <= X86_FDIV && has_two_nans(before, instruction); // chooses as the x87 does
    if (row->run == x86_integer_pairs) // reads lanes that it has written
        return !instruction->has_address && instruction->target.number == instruction->source.number;
    if (row->run == x86_shift_double) // counts the address from before the immediate
        return instruction->base == X86_RIP && instruction->third.place == X86_IN_IMMEDIATE;
    if (row->run == x86_compare_and_exchange) // clears the upper half of a register that is not written
        return instruction->target.size == 4;
    if (row->run == x86_scan_bits) // likewise
        return instruction->target.size == 4 && x86_read(before, instruction, instruction->source) == 0;
    if (row->run == x86_return) // takes the immediate as signed
        return (int64_t)instruction->immediate < 0;
    if (row->run == x86_negate) // sets the flags by the operand
        return instruction->prefixes & X86_PREFIX_LOCK;
    if (row->run == x86_change_flags) // takes SPL for AH
        return rex;
    return row->run == x86_move && instruction->opcode >= 0xc6 && rex & REX_R; // refuses it
}

static int unicorn_x(unsigned number) {
    static const int FIRST[8] = {UC_X86_REG_RAX, UC_X86_REG_RCX, UC_X86_REG_RDX, UC_X86_REG_RBX,
                                 UC_X86_REG_RSP, UC_X86_REG_RBP, UC_X86_REG_RSI, UC_X86_REG_RDI};
    return number < 8 ? FIRST[number] : UC_X86_REG_R8 + (int)number - 8;
}

static void give_unicorn_state(Bench *bench, const HostCpu *cpu) {
    for (unsigned i = 0; i < REGISTERS; i++) {
        uc_reg_write(bench->unicorn, unicorn_x(i), &cpu->x[i]);
        uc_reg_write(bench->unicorn, UC_X86_REG_XMM0 + (int)i, &cpu->v[i]);
    }
    uint64_t flags = cpu->flags;
    uc_reg_write(bench->unicorn, UC_X86_REG_EFLAGS, &flags);
    uc_reg_write(bench->unicorn, UC_X86_REG_FS_BASE, &cpu->thread_pointer);
}

static void compare_states(Bench *bench, uint32_t flags) {
    const HostCpu *cpu = &bench->cpu;
    uint64_t value = 0;
    uc_reg_read(bench->unicorn, UC_X86_REG_EFLAGS, &value);
    expect_same(bench, "RFLAGS", 0, cpu->flags & flags, value & flags);
    uc_reg_read(bench->unicorn, UC_X86_REG_RIP, &value);
    expect_same(bench, "RIP", 0, cpu->pc, value);
    for (unsigned i = 0; i < REGISTERS; i++) {
        HostVector vector;
        uc_reg_read(bench->unicorn, unicorn_x(i), &value);
        uc_reg_read(bench->unicorn, UC_X86_REG_XMM0 + (int)i, &vector);
        expect_same(bench, "register", i, cpu->x[i], value);
        expect_same(bench, "the low half of XMM", i, cpu->v[i].low, vector.low);
        expect_same(bench, "the high half of XMM", i, cpu->v[i].high, vector.high);
    }
    expect_same_data(bench);
}

// False if we refuse the encoding, or it faults.
static bool compare_encoding(Bench *bench, Path path) {
    Encoding encoding = random_encoding(bench, path);
    X86Instruction instruction;
    CHECK(x86_decode((Bytes){encoding.bytes, encoding.length}, &instruction));
    if (instruction.row != path.row || !randomise_state(bench, &instruction))
        return false;
    restore_data(bench);
    HostCpu before = bench->cpu;
    if (has_undefined_result(&before, &instruction) || unicorn_errs(&before, &instruction, encoding.rex))
        return false;
    // With steps to spare for repetitions, the run ends at a trap.
    bool is_string = path.row->run == x86_string;
    unsigned steps = is_string ? 2 * MAX_REPETITIONS : 1;
    encoding.bytes[instruction.length] = 0xcc;
    run_code(bench, (Bytes){encoding.bytes, instruction.length + 1}, steps);
    bench->code.size = instruction.length;
    if (bench->memory.stop != (is_string ? STOP_TRAP : STOP_LIMIT))
        return false;
    // Unicorn may abort on translating what a jump finds within the instruction.
    if (is_branch(path.row) && bench->cpu.pc - before.pc < instruction.length)
        return false;
    give_unicorn_state(bench, &before);
    run_unicorn(bench, steps);
    compare_states(bench, (X86_STATUS | X86_DIRECTION) & ~undefined_flags(&before, &instruction));
    return true;
}

static void compare_row(Bench *bench, Path path) {
    unsigned compared = 0;
    for (unsigned tries = 0; compared < ENCODINGS_PER_ROW && tries < 20 * ENCODINGS_PER_ROW; tries++)
        compared += compare_encoding(bench, path);
    if (compared < ENCODINGS_PER_ROW)
        test_stop(__FILE__, __LINE__, "only %u encodings of the opcode %s were compared", compared,
                  bytes_to_hex(bench->arena, (Bytes){path.opcode, path.length}));
}

static Path chosen(Path path, unsigned index) {
    switch (path.row->choice) {
    case X86_CHOICE_BY_NEXT_BYTE: path.opcode[path.length++] = index; break;
    case X86_CHOICE_BY_PREFIX: path.prefix = (int)index; break;
    case X86_CHOICE_BY_REG: path.reg = (int)index; break;
    default: path.is_register = (int)index;
    }
    path.row = &path.row->choices[index];
    return path;
}

static void compare_maps(Bench *bench) {
    static const unsigned CHOICES[] = {[X86_CHOICE_BY_NEXT_BYTE] = 256,
                                       [X86_CHOICE_BY_PREFIX] = 4,
                                       [X86_CHOICE_BY_REG] = 8,
                                       [X86_CHOICE_BY_MOD] = 2};
    const X86Row root = {.choice = X86_CHOICE_BY_NEXT_BYTE, .choices = X86_OPCODES};
    Path pending[4 * 256] = {{&root, .prefix = ANY, .reg = ANY, .is_register = ANY}};
    for (unsigned count = 1; count > 0;) {
        Path path = pending[--count];
        for (unsigned i = 0; i < CHOICES[path.row->choice]; i++)
            pending[count++] = chosen(path, i);
        if (path.row->run && path.row->run != x86_unknown && path.row->run != x86_trap &&
            !unicorn_lacks(path.row))
            compare_row(bench, path);
    }
}

TEST(every_x86_64_row_does_what_unicorn_does) {
    compare_in_rounds(arena, &HOST_X86_64, compare_maps);
}

static const char *run_hex(Bench *bench, const char *hex) {
    Bytes code;
    CHECK(bytes_from_hex(bench->arena, hex, &code));
    return run_code(bench, code, 1);
}

// RAX, XMM0 and the data begin as `a`, and RCX and XMM1 as `b`. RBX points to the data.
TEST(x86_64_follows_the_manual_where_unicorn_does_not) {
    enum { RAX, XMM0, XMM0_HIGH, DATA, FLAGS, RSP };
    static const struct {
        const char *hex;
        uint64_t a, b;
        unsigned place;
        uint64_t expected;
    } CASES[] = {
        {"f3480fb8c1", 0, 0xf0000000000000ff, RAX, 12},                  // popcnt rax, rcx
        {"66f30fb8c1", 0x1ffff, 0x70003, RAX, 0x10002},                  // popcnt ax, cx
        {"f30fb8c1", 1, 0x100000000, FLAGS, X86_ZERO},                   // popcnt eax, ecx
        {"0f38f003", 0x1122334455667788, 0, RAX, 0x88776655},            // movbe eax, [rbx]
        {"660f38f003", 0x11223344, 0, RAX, 0x11224433},                  // movbe ax, [rbx]
        {"480f38f10b", 0, 0x1122334455667788, DATA, 0x8877665544332211}, // movbe [rbx], rcx
        {"660f38f10b", 0x11223344, 0x5566, DATA, 0x11226655},            // movbe [rbx], cx
        {"0f53c1", 0, 0x8000000140800000, XMM0, 0xff8000003e800000},     // rcpps of 4 and a subnormal
        {"f30f53c1", 0x700000000, 0x7f7fffff, XMM0, 0x700000000},        // rcpss of the largest
        {"0f52c1", 0, 0xbf80000040800000, XMM0, 0xffc000003f000000},     // rsqrtps of 4 and -1
        {"f30f52c1", 0x700000000, 0x41800000, XMM0, 0x73e800000},        // rsqrtss of 16
        {"f30fc2c109", 0x3f800000, 0x40000000, XMM0, 0xffffffff},        // cmpss xmm0, xmm1, 9
        {"f30f58c1", 0x7f800001, 0xffffffff, XMM0, 0x7fc00001},          // addss of two NaNs
        {"660f3802c0", 0x200000001, 0, XMM0_HIGH, 3},                    // phaddd xmm0, xmm0
        {"0fac0df8ffff1f04", 0x12345678, 9, DATA, 0x91234567},           // shrd [rip + ...], ecx, 4
        {"0fb10b", 0x500000007, 9, RAX, 0x500000007},                    // cmpxchg [rbx], ecx
        {"0fb10b", 0x500000007, 9, DATA, 0x500000009},
        {"0fb1d9", 0x500000007, 0x600000009, RAX, 9},                  // cmpxchg ecx, ebx
        {"0fbdc1", 0x500000007, 0, RAX, 0x500000007},                  // bsr eax, ecx
        {"c2f8ff", 0, 0, RSP, 0x30010000},                             // ret 0xfff8
        {"f0f71b", 0x10, 0, FLAGS, X86_CARRY | X86_SIGN | X86_PARITY}, // lock neg dword [rbx]
        {"409f", 0, 0, RAX, 0x200},                                    // rex lahf
        {"44c60307", 0x100, 0, DATA, 0x107},                           // rex.r mov byte [rbx], 7
    };
    Bench bench;
    start_bench(&bench, arena, &HOST_X86_64);
    HostCpu *cpu = &bench.cpu;
    uint64_t data = region_start(REGION_HEAP);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        uint64_t a = CASES[i].a, b = CASES[i].b;
        *cpu = (HostCpu){&bench.memory, {a, b, [X86_RBX] = data, [X86_RSP] = data}, {{a}, {b}}};
        host_store(&bench.memory, data, 8, a);
        run_hex(&bench, CASES[i].hex);
        uint64_t places[] = {cpu->x[X86_RAX], cpu->v[0].low,
                             cpu->v[0].high,  host_load(&bench.memory, data, 8),
                             cpu->flags,      cpu->x[X86_RSP]};
        CHECK_EQUAL(bench.memory.stop, STOP_LIMIT);
        check_equal(__FILE__, __LINE__, CASES[i].hex, places[CASES[i].place], CASES[i].expected);
    }
}

TEST(x86_64_stops_at_the_instruction_and_names_it) {
    static const struct {
        const char *hex;
        HostStop stop;
        const char *message;
    } CASES[] = {
        {"0f05", STOP_TRAP, "makes a system call"},
        {"0f0b", STOP_TRAP, "UD2"},
        {"c5f877", STOP_UNKNOWN_INSTRUCTION, "AVX (VEX), with the bytes c5f877"}, // vzeroupper
        {"db6c2408", STOP_UNKNOWN_INSTRUCTION, "x87, with the bytes db6c2408"},   // fld tbyte [rsp + 8]
        {"0fefc0", STOP_UNKNOWN_INSTRUCTION, "MMX"},                              // pxor mm0, mm0
        {"0fa2", STOP_UNKNOWN_INSTRUCTION, "CPUID"},
        {"f001c0", STOP_UNKNOWN_INSTRUCTION, "f001c0"}, // lock add eax, eax
        {"65488b00", STOP_UNKNOWN_INSTRUCTION, "GS"},   // mov rax, gs:[rax]
        {"488b00", STOP_BAD_ADDRESS, "null pointer"},   // mov rax, [rax]
        {"0f2803", STOP_BAD_ADDRESS, "not aligned"},    // movaps xmm0, [rbx]
        {"f7f6", STOP_DIVISION, "divides by zero"},     // div esi
        {"f7f9", STOP_DIVISION, "overflows"},           // idiv ecx
    };
    Bench bench;
    start_bench(&bench, arena, &HOST_X86_64);
    bench.cpu.x[X86_RBX] = region_start(REGION_HEAP) + 8;
    bench.cpu.x[X86_RCX] = 2;
    bench.cpu.x[X86_RDX] = 1;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        CHECK_CONTAINS(run_hex(&bench, CASES[i].hex), CASES[i].message);
        CHECK_EQUAL(bench.memory.stop, CASES[i].stop);
        CHECK_EQUAL(bench.cpu.pc, region_start(REGION_IMAGE));
        CHECK_EQUAL(bench.cpu.x[X86_RAX], 0);
    }
}

TEST(x86_64_arguments_overflow_to_the_stack) {
    Bench bench;
    start_bench(&bench, arena, &HOST_X86_64);
    HostCpu *cpu = &bench.cpu;
    uint64_t stack = region_start(REGION_HEAP) + 64, stub = region_start(REGION_STUBS);
    HOST_X86_64.enter(cpu, region_start(REGION_IMAGE), (uint64_t[]){11, 12}, 2, stack + 8, stub);
    host_store(&bench.memory, stack, 8, 21);
    host_store(&bench.memory, stack + 8, 8, 22);
    cpu->v[7].low = 31;
    ArgumentCursor cursor = {.floats = 7};
    CHECK_EQUAL(HOST_X86_64.result_address(cpu, &cursor), 11);
    CHECK_EQUAL(HOST_X86_64.integer_argument(cpu, &cursor), 12);
    CHECK_EQUAL(HOST_X86_64.float_argument(cpu, &cursor), 31);
    CHECK_EQUAL(HOST_X86_64.float_argument(cpu, &cursor), 21);
    cursor.integers = 6;
    CHECK_EQUAL(HOST_X86_64.integer_argument(cpu, &cursor), 22);
    CHECK(!run_hex(&bench, "f3c3")); // rep ret
    CHECK_EQUAL(cpu->pc, stub);
}

TEST(x86_64_va_list_gives_saved_registers_and_then_the_stack) {
    Bench bench;
    start_bench(&bench, arena, &HOST_X86_64);
    uint64_t list = region_start(REGION_HEAP), saved = list + 64;
    // The list, with one register of each kind left, and then the stack.
    uint64_t words[] = {(uint64_t)160 << 32 | 40, list + 24, saved, 3, 4};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        host_store(&bench.memory, list + 8 * i, 8, words[i]);
    host_store(&bench.memory, saved + 40, 8, 1);
    host_store(&bench.memory, saved + 160, 8, 2);
    for (unsigned expected = 1; expected <= 4; expected++)
        CHECK_EQUAL(HOST_X86_64.listed_argument(&bench.cpu, list, expected % 2 == 0), expected);
}
