// The opcode maps, in the order and the notation of appendix A of Intel's manual. What has no row stops the
// run.
#include "host/float.h"
#include "host/x86_64/decode.h"
#include "host/x86_64/handlers.h"

// The forms of operands. The capital says where one is:
//   G, V  a general or a vector register in reg     E, W  the same in rm, or memory     U  a vector register
//   in rm M  memory     R  memory, or a register of 4 bytes     Z  a register in the opcode     A  RAX I  an
//   immediate     O  an absolute address     S  the stack
// and the small letter its size:
//   b, w, d, q, x  1, 2, 4, 8 and 16 bytes     v  2, 4 or 8     z  2 or 4     y  4 or 8     s  2 or 8
#define FORMS(letter, method)                                                                                \
    letter##b = X86_FORM(method, 1), letter##w = X86_FORM(method, 2), letter##d = X86_FORM(method, 4),       \
    letter##q = X86_FORM(method, 8), letter##x = X86_FORM(method, X86_VECTOR_BYTES),                         \
    letter##v = X86_FORM(method, X86_SIZE_2_4_8), letter##z = X86_FORM(method, X86_SIZE_2_4),                \
    letter##y = X86_FORM(method, X86_SIZE_4_8), letter##s = X86_FORM(method, X86_SIZE_2_8)

enum {
    FORMS(G, X86_BY_REG),
    FORMS(V, X86_BY_REG_VECTOR),
    FORMS(E, X86_BY_RM),
    FORMS(W, X86_BY_RM_VECTOR),
    FORMS(U, X86_BY_RM_VECTOR_ONLY),
    FORMS(M, X86_BY_RM_MEMORY_ONLY),
    FORMS(R, X86_BY_RM_DWORD),
    FORMS(Z, X86_BY_OPCODE),
    FORMS(A, X86_ALWAYS_RAX),
    FORMS(I, X86_BY_IMMEDIATE),
    FORMS(O, X86_BY_ABSOLUTE_ADDRESS),
    FORMS(S, X86_BY_NOTHING),
    CL = X86_FORM(X86_ALWAYS_RCX, 1),
    ONE = X86_FORM(X86_ALWAYS_ONE, 1),
};

// clang-format off
#define CHOICE(by, count, ...) {.choice = (by), .choices = (const X86Row[count]){__VA_ARGS__}}
#define BY_PREFIX(...) CHOICE(X86_CHOICE_BY_PREFIX, 4, __VA_ARGS__)
#define BY_REG(...) CHOICE(X86_CHOICE_BY_REG, 8, __VA_ARGS__)
#define BY_MOD(...) CHOICE(X86_CHOICE_BY_MOD, 2, __VA_ARGS__)
#define ESCAPE(map) {.choice = X86_CHOICE_BY_NEXT_BYTE, .choices = (map)}

// The same row for several opcodes in a run.
#define TWO(...) __VA_ARGS__, __VA_ARGS__
#define FOUR(...) TWO(__VA_ARGS__), TWO(__VA_ARGS__)
#define EIGHT(...) FOUR(__VA_ARGS__), FOUR(__VA_ARGS__)
#define SIXTEEN(...) EIGHT(__VA_ARGS__), EIGHT(__VA_ARGS__)

#define GAP {0}
#define TRAP(mnemonic) {x86_trap, .name = (mnemonic)}
#define REFUSED(kind) {x86_unknown, .name = (kind)}
#define SYSTEM REFUSED("system")
#define MMX REFUSED("MMX")

#define LOCKABLE(run, target, source) {run, target, source, .traits = X86_LOCKABLE}
#define ARITHMETIC(run, lock) \
    {run, Eb, Gb, .traits = (lock)}, {run, Ev, Gv, .traits = (lock)}, {run, Gb, Eb}, {run, Gv, Ev}, \
    {run, Ab, Ib}, {run, Av, Iz}
#define ARITHMETIC_GROUP(target, source) BY_REG( \
    LOCKABLE(x86_add, target, source), LOCKABLE(x86_or, target, source), \
    LOCKABLE(x86_add_with_carry, target, source), LOCKABLE(x86_subtract_with_borrow, target, source), \
    LOCKABLE(x86_and, target, source), LOCKABLE(x86_subtract, target, source), \
    LOCKABLE(x86_xor, target, source), {x86_compare, target, source})
#define SHIFT_GROUP(target, count) BY_REG( \
    {x86_rotate, target, count, 0, X86_ROL}, {x86_rotate, target, count, 0, X86_ROR}, \
    {x86_rotate, target, count, 0, X86_RCL}, {x86_rotate, target, count, 0, X86_RCR}, \
    {x86_shift, target, count, 0, X86_SHL}, {x86_shift, target, count, 0, X86_SHR}, \
    GAP, {x86_shift, target, count, 0, X86_SAR})
#define UNARY_GROUP(operand, rax, immediate) BY_REG( \
    {x86_test, operand, immediate}, GAP, LOCKABLE(x86_not, operand, 0), LOCKABLE(x86_negate, operand, 0), \
    {x86_multiply_wide, rax, operand, 0, X86_UNSIGNED}, {x86_multiply_wide, rax, operand, 0, X86_SIGNED}, \
    {x86_divide, rax, operand, 0, X86_UNSIGNED}, {x86_divide, rax, operand, 0, X86_SIGNED})
#define STRING(operation) {x86_string, Ab, 0, 0, operation}, {x86_string, Av, 0, 0, operation}
#define FLAGS(which) {x86_change_flags, .operation = (which)}
#define CHANGE_BIT(operation, position) {x86_test_bit, Ev, position, 0, operation, .traits = X86_LOCKABLE}
#define SCAN(from) BY_PREFIX(TWO({x86_scan_bits, Gv, Ev, 0, from}), {x86_count_zeros, Gv, Ev, 0, from})

// Most SSE instructions on integers have the prefix 66, and work on MMX registers without it.
#define SSE(...) BY_PREFIX(MMX, __VA_ARGS__)
#define SSE4(...) BY_PREFIX(GAP, __VA_ARGS__)
#define PACKED(run, operation, lane) {run, Vx, Wx, 0, operation, lane}
#define LANES(operation, lane) PACKED(x86_integer_lanes, operation, lane)
#define PAIRS(operation, lane) PACKED(x86_integer_pairs, operation, lane)
#define SHIFT(operation, lane) PACKED(x86_shift_lanes, operation, lane)
#define SHIFT_BY_IMMEDIATE(operation, lane) {x86_shift_lanes, Ux, Ib, 0, operation, lane}
#define UNALIGNED(target, source) {x86_move_vector, target, source, .traits = X86_UNALIGNED}
#define WIDEN(operation) \
    SSE4({x86_widen_lanes, Vx, Wq, 0, operation, 2}), SSE4({x86_widen_lanes, Vx, Wd, 0, operation, 4}), \
    SSE4({x86_widen_lanes, Vx, Ww, 0, operation, 8}), SSE4({x86_widen_lanes, Vx, Wq, 0, operation, 4}), \
    SSE4({x86_widen_lanes, Vx, Wd, 0, operation, 8}), SSE4({x86_widen_lanes, Vx, Wq, 0, operation, 8})

// On floats, the prefix chooses among packed single, packed double, scalar single and scalar double.
#define PS(third, operation) {x86_float_lanes, Vx, Wx, third, operation, 4}
#define PD(third, operation) {x86_float_lanes, Vx, Wx, third, operation, 8}
#define SS(third, operation) {x86_float_lanes, Vx, Wd, third, operation, 4, X86_SCALAR}
#define SD(third, operation) {x86_float_lanes, Vx, Wq, third, operation, 8, X86_SCALAR}
#define FLOATS(third, operation) \
    BY_PREFIX(PS(third, operation), PD(third, operation), SS(third, operation), SD(third, operation))
#define TO_INTEGER(rounding) BY_PREFIX( \
    TWO(MMX), {x86_float_to_integer, Gy, Wd, 0, rounding, 4}, {x86_float_to_integer, Gy, Wq, 0, rounding, 8})

static const X86Row AFTER_0F_38[256] = {
    [0x00] = SSE({x86_shuffle_bytes, Vx, Wx}),
    [0x01] = SSE(PAIRS(X86_PADD, 2)), SSE(PAIRS(X86_PADD, 4)), SSE(PAIRS(X86_PADDS, 2)),
    [0x04] = SSE(LANES(X86_PMADDUBSW, 2)),
    [0x05] = SSE(PAIRS(X86_PSUB, 2)), SSE(PAIRS(X86_PSUB, 4)), SSE(PAIRS(X86_PSUBS, 2)),
    [0x08] = SSE(LANES(X86_PSIGN, 1)), SSE(LANES(X86_PSIGN, 2)), SSE(LANES(X86_PSIGN, 4)),
    [0x0b] = SSE(LANES(X86_PMULHRS, 2)),
    [0x10] = SSE4(PACKED(x86_blend, 0, 1)),
    [0x14] = SSE4(PACKED(x86_blend, 0, 4)), SSE4(PACKED(x86_blend, 0, 8)),
    [0x17] = SSE4({x86_test_vector, Vx, Wx}),
    [0x1c] = SSE(LANES(X86_PABS, 1)), SSE(LANES(X86_PABS, 2)), SSE(LANES(X86_PABS, 4)),
    [0x20] = WIDEN(X86_SIGNED),
    [0x28] = SSE4(LANES(X86_PMULDQ, 8)),
    [0x29] = SSE4(LANES(X86_PCMPEQ, 8)),
    [0x2a] = SSE4({x86_move_vector, Vx, Mx}),
    [0x2b] = SSE4(PACKED(x86_pack, X86_UNSIGNED, 2)),
    [0x30] = WIDEN(X86_UNSIGNED),
    [0x37] = SSE4(LANES(X86_PCMPGT, 8)),
    [0x38] = SSE4(LANES(X86_PMINS, 1)), SSE4(LANES(X86_PMINS, 4)),
    [0x3a] = SSE4(LANES(X86_PMINU, 2)), SSE4(LANES(X86_PMINU, 4)),
    [0x3c] = SSE4(LANES(X86_PMAXS, 1)), SSE4(LANES(X86_PMAXS, 4)),
    [0x3e] = SSE4(LANES(X86_PMAXU, 2)), SSE4(LANES(X86_PMAXU, 4)),
    [0x40] = SSE4(LANES(X86_PMULL, 4)),
    [0x41] = SSE4({x86_find_minimum, Vx, Wx}),
    [0xc8] = FOUR(REFUSED("SHA")), TWO(REFUSED("SHA")),
    [0xdb] = FOUR(REFUSED("AES")), REFUSED("AES"),
    [0xf0] = BY_PREFIX(TWO({x86_swap_bytes, Gv, Mv}), GAP, {x86_crc32, Gy, Eb}),
    [0xf1] = BY_PREFIX(TWO({x86_swap_bytes, Mv, Gv}), GAP, {x86_crc32, Gy, Ev}),
    [0xf6] = REFUSED("ADX"),
};

static const X86Row AFTER_0F_3A[256] = {
    [0x08] = SSE4(PS(Ib, X86_FROUND)), SSE4(PD(Ib, X86_FROUND)), SSE4(SS(Ib, X86_FROUND)), SSE4(SD(Ib, X86_FROUND)),
    [0x0c] = SSE4({x86_blend, Vx, Wx, Ib, .lane = 4}),
    [0x0d] = SSE4({x86_blend, Vx, Wx, Ib, .lane = 8}),
    [0x0e] = SSE4({x86_blend, Vx, Wx, Ib, .lane = 2}),
    [0x0f] = SSE({x86_align_bytes, Vx, Wx, Ib}),
    [0x14] = SSE4({x86_extract_lane, Rb, Vb, Ib}), SSE4({x86_extract_lane, Rw, Vw, Ib}),
    [0x16] = SSE4({x86_extract_lane, Ey, Vy, Ib}), SSE4({x86_extract_lane, Ed, Vd, Ib}),
    [0x20] = SSE4({x86_insert_lane, Vb, Rb, Ib}),
    [0x21] = SSE4({x86_insert_float, Vx, Wd, Ib}),
    [0x22] = SSE4({x86_insert_lane, Vy, Ey, Ib}),
    [0x40] = REFUSED("DPPS"), REFUSED("DPPD"), REFUSED("MPSADBW"),
    [0x44] = REFUSED("PCLMULQDQ"),
    [0x60] = REFUSED("PCMPESTRM"), REFUSED("PCMPESTRI"), REFUSED("PCMPISTRM"), REFUSED("PCMPISTRI"),
    [0xcc] = REFUSED("SHA"),
    [0xdf] = REFUSED("AES"),
};

static const X86Row AFTER_0F[256] = {
    [0x00] = FOUR(SYSTEM),
    [0x05] = TRAP("SYSCALL"),
    [0x06] = FOUR(SYSTEM),
    [0x0b] = TRAP("UD2"),
    [0x0d] = {x86_nothing, Mb}, // PREFETCHW
    [0x10] = BY_PREFIX(TWO(UNALIGNED(Vx, Wx)), {x86_move_scalar, Vd, Wd}, {x86_move_scalar, Vq, Wq}),
    [0x11] = BY_PREFIX(TWO(UNALIGNED(Wx, Vx)), {x86_move_scalar, Wd, Vd}, {x86_move_scalar, Wq, Vq}),
    [0x12] = BY_PREFIX(BY_MOD({x86_move_to_half, Vx, Mq, 0, X86_LOW_HALF}, {x86_move_high_half, Vx, Ux}),
                       {x86_move_to_half, Vx, Mq, 0, X86_LOW_HALF},
                       PACKED(x86_duplicate_lanes, X86_EVEN_LANES, 4),
                       {x86_duplicate_lanes, Vx, Wq, 0, X86_EVEN_LANES, 8}),
    [0x13] = BY_PREFIX(TWO({x86_move_vector, Mq, Vq})),
    [0x14] = BY_PREFIX(PACKED(x86_interleave, X86_LOW_HALF, 4), PACKED(x86_interleave, X86_LOW_HALF, 8)),
    [0x15] = BY_PREFIX(PACKED(x86_interleave, X86_HIGH_HALF, 4), PACKED(x86_interleave, X86_HIGH_HALF, 8)),
    [0x16] = BY_PREFIX({x86_move_to_half, Vx, Wq, 0, X86_HIGH_HALF}, {x86_move_to_half, Vx, Mq, 0, X86_HIGH_HALF},
                       PACKED(x86_duplicate_lanes, X86_ODD_LANES, 4)),
    [0x17] = BY_PREFIX(TWO({x86_move_high_half, Mq, Vx})),
    [0x18] = {x86_nothing, Mb}, // PREFETCH
    [0x1e] = TWO({x86_nothing, Ev}), // ENDBR64 and NOP
    [0x20] = FOUR(SYSTEM),
    [0x28] = BY_PREFIX(TWO({x86_move_vector, Vx, Wx})),
    [0x29] = BY_PREFIX(TWO({x86_move_vector, Wx, Vx})),
    [0x2a] = BY_PREFIX(TWO(MMX), {x86_integer_to_float, Vx, Ey, .lane = 4}, {x86_integer_to_float, Vx, Ey, .lane = 8}),
    [0x2b] = BY_PREFIX(TWO({x86_move_vector, Mx, Vx})),
    [0x2c] = TO_INTEGER(HOST_ROUND_TO_ZERO),
    [0x2d] = TO_INTEGER(HOST_ROUND_EVEN),
    [0x2e] = TWO(BY_PREFIX({x86_compare_floats, Vd, Wd}, {x86_compare_floats, Vq, Wq})),
    [0x30] = SYSTEM, REFUSED("RDTSC"), TWO(SYSTEM), TRAP("SYSENTER"), SYSTEM,
    [0x38] = ESCAPE(AFTER_0F_38),
    [0x3a] = ESCAPE(AFTER_0F_3A),
    [0x40] = SIXTEEN({x86_move_if, Gv, Ev}),
    [0x50] = BY_PREFIX({x86_gather_signs, Gd, Ux, .lane = 4}, {x86_gather_signs, Gd, Ux, .lane = 8}),
    [0x51] = FLOATS(0, X86_FSQRT),
    [0x52] = BY_PREFIX(PS(0, X86_FRSQRT), GAP, SS(0, X86_FRSQRT)),
    [0x53] = BY_PREFIX(PS(0, X86_FRCP), GAP, SS(0, X86_FRCP)),
    [0x54] = BY_PREFIX(TWO(LANES(X86_PAND, 8))), BY_PREFIX(TWO(LANES(X86_PANDN, 8))),
    [0x56] = BY_PREFIX(TWO(LANES(X86_POR, 8))), BY_PREFIX(TWO(LANES(X86_PXOR, 8))),
    [0x58] = FLOATS(0, X86_FADD), FLOATS(0, X86_FMUL),
    [0x5a] = BY_PREFIX({x86_change_precision, Vx, Wq, .lane = 4}, {x86_change_precision, Vx, Wx, .lane = 8},
                       {x86_change_precision, Vx, Wd, .lane = 4, X86_SCALAR},
                       {x86_change_precision, Vx, Wq, .lane = 8, X86_SCALAR}),
    [0x5b] = BY_PREFIX(PACKED(x86_integers_to_floats, 0, 4), PACKED(x86_floats_to_integers, HOST_ROUND_EVEN, 4),
                       PACKED(x86_floats_to_integers, HOST_ROUND_TO_ZERO, 4)),
    [0x5c] = FLOATS(0, X86_FSUB), FLOATS(0, X86_FMIN), FLOATS(0, X86_FDIV), FLOATS(0, X86_FMAX),
    [0x60] = SSE(PACKED(x86_interleave, X86_LOW_HALF, 1)),
    [0x61] = SSE(PACKED(x86_interleave, X86_LOW_HALF, 2)),
    [0x62] = SSE(PACKED(x86_interleave, X86_LOW_HALF, 4)),
    [0x63] = SSE(PACKED(x86_pack, X86_SIGNED, 1)),
    [0x64] = SSE(LANES(X86_PCMPGT, 1)), SSE(LANES(X86_PCMPGT, 2)), SSE(LANES(X86_PCMPGT, 4)),
    [0x67] = SSE(PACKED(x86_pack, X86_UNSIGNED, 1)),
    [0x68] = SSE(PACKED(x86_interleave, X86_HIGH_HALF, 1)),
    [0x69] = SSE(PACKED(x86_interleave, X86_HIGH_HALF, 2)),
    [0x6a] = SSE(PACKED(x86_interleave, X86_HIGH_HALF, 4)),
    [0x6b] = SSE(PACKED(x86_pack, X86_SIGNED, 2)),
    [0x6c] = SSE(PACKED(x86_interleave, X86_LOW_HALF, 8)),
    [0x6d] = SSE(PACKED(x86_interleave, X86_HIGH_HALF, 8)),
    [0x6e] = SSE({x86_move_vector, Vx, Ey}),
    [0x6f] = SSE({x86_move_vector, Vx, Wx}, UNALIGNED(Vx, Wx)),
    [0x70] = SSE({x86_shuffle_four, Vx, Wx, Ib, X86_LOW_HALF, 4}, {x86_shuffle_four, Vx, Wx, Ib, X86_HIGH_HALF, 2},
                 {x86_shuffle_four, Vx, Wx, Ib, X86_LOW_HALF, 2}),
    [0x71] = SSE(BY_REG([2] = SHIFT_BY_IMMEDIATE(X86_SHR, 2), [4] = SHIFT_BY_IMMEDIATE(X86_SAR, 2),
                        [6] = SHIFT_BY_IMMEDIATE(X86_SHL, 2))),
    [0x72] = SSE(BY_REG([2] = SHIFT_BY_IMMEDIATE(X86_SHR, 4), [4] = SHIFT_BY_IMMEDIATE(X86_SAR, 4),
                        [6] = SHIFT_BY_IMMEDIATE(X86_SHL, 4))),
    [0x73] = SSE(BY_REG([2] = SHIFT_BY_IMMEDIATE(X86_SHR, 8), {x86_shift_bytes, Ux, Ib, 0, X86_SHR},
                        [6] = SHIFT_BY_IMMEDIATE(X86_SHL, 8), {x86_shift_bytes, Ux, Ib, 0, X86_SHL})),
    [0x74] = SSE(LANES(X86_PCMPEQ, 1)), SSE(LANES(X86_PCMPEQ, 2)), SSE(LANES(X86_PCMPEQ, 4)),
    [0x77] = MMX, TWO(SYSTEM),
    [0x7c] = BY_PREFIX(GAP, PACKED(x86_float_pairs, X86_FADD, 8), GAP, PACKED(x86_float_pairs, X86_FADD, 4)),
    [0x7d] = BY_PREFIX(GAP, PACKED(x86_float_pairs, X86_FSUB, 8), GAP, PACKED(x86_float_pairs, X86_FSUB, 4)),
    [0x7e] = SSE({x86_move_vector, Ey, Vy}, {x86_move_vector, Vx, Wq}),
    [0x7f] = SSE({x86_move_vector, Wx, Vx}, UNALIGNED(Wx, Vx)),
    [0x80] = SIXTEEN({x86_jump_if, Id}),
    [0x90] = SIXTEEN({x86_set_if, Eb}),
    [0xa0] = TWO(SYSTEM), REFUSED("CPUID"),
    [0xa3] = {x86_test_bit, Ev, Gv, 0, X86_BT},
    [0xa4] = {x86_shift_double, Ev, Gv, Ib, X86_SHL}, {x86_shift_double, Ev, Gv, CL, X86_SHL},
    [0xa8] = TWO(SYSTEM), SYSTEM,
    [0xab] = CHANGE_BIT(X86_BTS, Gv),
    [0xac] = {x86_shift_double, Ev, Gv, Ib, X86_SHR}, {x86_shift_double, Ev, Gv, CL, X86_SHR},
    [0xae] = BY_PREFIX(BY_MOD(BY_REG(TWO(SYSTEM), REFUSED("LDMXCSR"), REFUSED("STMXCSR"), FOUR(SYSTEM)),
                              BY_REG([5] = {x86_nothing}, {x86_nothing}, {x86_nothing})), // the fences
                       SYSTEM, SYSTEM, SYSTEM),
    [0xaf] = {x86_multiply, Gv, Ev},
    [0xb0] = LOCKABLE(x86_compare_and_exchange, Eb, Gb), LOCKABLE(x86_compare_and_exchange, Ev, Gv),
    [0xb3] = CHANGE_BIT(X86_BTR, Gv),
    [0xb6] = {x86_move, Gv, Eb}, {x86_move, Gv, Ew},
    [0xb8] = BY_PREFIX(GAP, GAP, {x86_count_ones, Gv, Ev}),
    [0xb9] = TRAP("UD1"),
    [0xba] = BY_REG([4] = {x86_test_bit, Ev, Ib, 0, X86_BT},
                    CHANGE_BIT(X86_BTS, Ib), CHANGE_BIT(X86_BTR, Ib), CHANGE_BIT(X86_BTC, Ib)),
    [0xbb] = CHANGE_BIT(X86_BTC, Gv),
    [0xbc] = SCAN(X86_FROM_LOWEST), SCAN(X86_FROM_HIGHEST),
    [0xbe] = {x86_move_signed, Gv, Eb}, {x86_move_signed, Gv, Ew},
    [0xc0] = LOCKABLE(x86_exchange_and_add, Eb, Gb), LOCKABLE(x86_exchange_and_add, Ev, Gv),
    [0xc2] = FLOATS(Ib, X86_FCMP),
    [0xc3] = BY_PREFIX({x86_move, My, Gy}),
    [0xc4] = SSE({x86_insert_lane, Vw, Rw, Ib}),
    [0xc5] = SSE({x86_extract_lane, Gd, Uw, Ib}),
    [0xc6] = BY_PREFIX({x86_shuffle_both, Vx, Wx, Ib, .lane = 4}, {x86_shuffle_both, Vx, Wx, Ib, .lane = 8}),
    [0xc7] = BY_REG([1] = LOCKABLE(x86_compare_and_exchange_pair, My, 0), [6] = REFUSED("RDRAND"), REFUSED("RDSEED")),
    [0xc8] = EIGHT({x86_swap_bytes, Zy, Zy}),
    [0xd0] = BY_PREFIX(GAP, PACKED(x86_subtract_and_add, 0, 8), GAP, PACKED(x86_subtract_and_add, 0, 4)),
    [0xd1] = SSE(SHIFT(X86_SHR, 2)), SSE(SHIFT(X86_SHR, 4)), SSE(SHIFT(X86_SHR, 8)),
    [0xd4] = SSE(LANES(X86_PADD, 8)), SSE(LANES(X86_PMULL, 2)),
    [0xd6] = BY_PREFIX(GAP, {x86_move_vector, Wq, Vq}, TWO(MMX)),
    [0xd7] = SSE({x86_gather_signs, Gd, Ux, .lane = 1}),
    [0xd8] = SSE(LANES(X86_PSUBUS, 1)), SSE(LANES(X86_PSUBUS, 2)), SSE(LANES(X86_PMINU, 1)), SSE(LANES(X86_PAND, 8)),
    [0xdc] = SSE(LANES(X86_PADDUS, 1)), SSE(LANES(X86_PADDUS, 2)), SSE(LANES(X86_PMAXU, 1)), SSE(LANES(X86_PANDN, 8)),
    [0xe0] = SSE(LANES(X86_PAVG, 1)), SSE(SHIFT(X86_SAR, 2)), SSE(SHIFT(X86_SAR, 4)), SSE(LANES(X86_PAVG, 2)),
    [0xe4] = SSE(LANES(X86_PMULHU, 2)), SSE(LANES(X86_PMULH, 2)),
    [0xe6] = BY_PREFIX(GAP, PACKED(x86_floats_to_integers, HOST_ROUND_TO_ZERO, 8),
                       {x86_integers_to_floats, Vx, Wq, .lane = 8}, PACKED(x86_floats_to_integers, HOST_ROUND_EVEN, 8)),
    [0xe7] = SSE({x86_move_vector, Mx, Vx}),
    [0xe8] = SSE(LANES(X86_PSUBS, 1)), SSE(LANES(X86_PSUBS, 2)), SSE(LANES(X86_PMINS, 2)), SSE(LANES(X86_POR, 8)),
    [0xec] = SSE(LANES(X86_PADDS, 1)), SSE(LANES(X86_PADDS, 2)), SSE(LANES(X86_PMAXS, 2)), SSE(LANES(X86_PXOR, 8)),
    [0xf0] = BY_PREFIX([3] = UNALIGNED(Vx, Mx)),
    [0xf1] = SSE(SHIFT(X86_SHL, 2)), SSE(SHIFT(X86_SHL, 4)), SSE(SHIFT(X86_SHL, 8)),
    [0xf4] = SSE(LANES(X86_PMULUDQ, 8)), SSE(LANES(X86_PMADDWD, 4)), SSE(LANES(X86_PSADBW, 8)),
    [0xf7] = SSE({x86_move_masked, Vx, Ux}),
    [0xf8] = SSE(LANES(X86_PSUB, 1)), SSE(LANES(X86_PSUB, 2)), SSE(LANES(X86_PSUB, 4)), SSE(LANES(X86_PSUB, 8)),
    [0xfc] = SSE(LANES(X86_PADD, 1)), SSE(LANES(X86_PADD, 2)), SSE(LANES(X86_PADD, 4)),
    [0xff] = TRAP("UD0"),
};

const X86Row X86_OPCODES[256] = {
    [0x00] = ARITHMETIC(x86_add, X86_LOCKABLE),
    [0x08] = ARITHMETIC(x86_or, X86_LOCKABLE),
    [0x0f] = ESCAPE(AFTER_0F),
    [0x10] = ARITHMETIC(x86_add_with_carry, X86_LOCKABLE),
    [0x18] = ARITHMETIC(x86_subtract_with_borrow, X86_LOCKABLE),
    [0x20] = ARITHMETIC(x86_and, X86_LOCKABLE),
    [0x28] = ARITHMETIC(x86_subtract, X86_LOCKABLE),
    [0x30] = ARITHMETIC(x86_xor, X86_LOCKABLE),
    [0x38] = ARITHMETIC(x86_compare, 0),
    [0x50] = EIGHT({x86_push, Ss, Zs}),
    [0x58] = EIGHT({x86_pop, Zs}),
    // The immediates of EVEX and VEX take in the opcode that follows, for the message.
    [0x62] = {x86_unknown, Id, .name = "AVX-512 (EVEX)"},
    [0x63] = {x86_move_signed, Gv, Ez},
    [0x68] = {x86_push, Ss, Iz}, {x86_multiply, Gv, Ev, Iz},
    [0x6a] = {x86_push, Ss, Ib}, {x86_multiply, Gv, Ev, Ib},
    [0x6c] = FOUR(SYSTEM),
    [0x70] = SIXTEEN({x86_jump_if, Ib}),
    [0x80] = ARITHMETIC_GROUP(Eb, Ib), ARITHMETIC_GROUP(Ev, Iz),
    [0x83] = ARITHMETIC_GROUP(Ev, Ib),
    [0x84] = {x86_test, Eb, Gb}, {x86_test, Ev, Gv},
    [0x86] = LOCKABLE(x86_exchange, Eb, Gb), LOCKABLE(x86_exchange, Ev, Gv),
    [0x88] = {x86_move, Eb, Gb}, {x86_move, Ev, Gv}, {x86_move, Gb, Eb}, {x86_move, Gv, Ev},
    [0x8c] = SYSTEM, {x86_load_address, Gv, Mv}, SYSTEM,
    [0x8f] = BY_REG({x86_pop, Es}),
    [0x90] = EIGHT({x86_exchange_with_rax, Zv, Av}),
    [0x98] = {x86_widen_rax, Av}, {x86_spread_sign_to_rdx, Av},
    [0x9b] = REFUSED("x87"), REFUSED("PUSHF"), REFUSED("POPF"), FLAGS(X86_SAHF), FLAGS(X86_LAHF),
    [0xa0] = {x86_move, Ab, Ob}, {x86_move, Av, Ov}, {x86_move, Ob, Ab}, {x86_move, Ov, Av},
    [0xa4] = STRING(X86_MOVS), STRING(X86_CMPS),
    [0xa8] = {x86_test, Ab, Ib}, {x86_test, Av, Iz},
    [0xaa] = STRING(X86_STOS), STRING(X86_LODS), STRING(X86_SCAS),
    [0xb0] = EIGHT({x86_move, Zb, Ib}),
    [0xb8] = EIGHT({x86_move, Zv, Iv}),
    [0xc0] = SHIFT_GROUP(Eb, Ib), SHIFT_GROUP(Ev, Ib),
    [0xc2] = {x86_return, Iw}, {x86_return},
    [0xc4] = {x86_unknown, Iw, Ib, .name = "AVX or BMI (VEX)"}, {x86_unknown, Iw, .name = "AVX (VEX)"},
    [0xc6] = BY_REG({x86_move, Eb, Ib}), BY_REG({x86_move, Ev, Iz}),
    [0xc8] = REFUSED("ENTER"), {x86_leave, Ss}, TWO(SYSTEM),
    [0xcc] = TRAP("INT3"), TRAP("INT"),
    [0xcf] = SYSTEM,
    [0xd0] = SHIFT_GROUP(Eb, ONE), SHIFT_GROUP(Ev, ONE), SHIFT_GROUP(Eb, CL), SHIFT_GROUP(Ev, CL),
    [0xd7] = REFUSED("XLAT"),
    [0xd8] = EIGHT({x86_unknown, Ev, .name = "x87"}),
    [0xe0] = TWO(REFUSED("LOOP")), REFUSED("LOOP"), {x86_jump_if_no_count, Ib},
    [0xe4] = FOUR(SYSTEM),
    [0xe8] = {x86_call, Id}, {x86_jump, Id},
    [0xeb] = {x86_jump, Ib},
    [0xec] = FOUR(SYSTEM),
    [0xf1] = TRAP("INT1"),
    [0xf4] = TRAP("HLT"), FLAGS(X86_CMC),
    [0xf6] = UNARY_GROUP(Eb, Ab, Ib), UNARY_GROUP(Ev, Av, Iz),
    [0xf8] = FLAGS(X86_CLC), FLAGS(X86_STC), TWO(SYSTEM), FLAGS(X86_CLD), FLAGS(X86_STD),
    [0xfe] = BY_REG(LOCKABLE(x86_increment, Eb, ONE), LOCKABLE(x86_decrement, Eb, ONE)),
    [0xff] = BY_REG(LOCKABLE(x86_increment, Ev, ONE), LOCKABLE(x86_decrement, Ev, ONE),
                    {x86_call, Eq}, SYSTEM, {x86_jump, Eq}, SYSTEM, {x86_push, Ss, Es}),
};
// clang-format on
