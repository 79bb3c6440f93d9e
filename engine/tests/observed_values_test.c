// Arrays in and out through the public header, and a run that is repeated for an observer.
#include "api/session.h"
#include "kernel/results.h"
#include "tests/support/check.h"

#include <string.h>

// The store is issued first, and takes effect last.
static const char KERNEL[] =
    ".chip Ascend910B3\n.blocks 1\n.arg x\n.kernel k, vector\n.buffer a, UB, 32\n"
    "wait_flag VECTOR, MTE3\ncopy x, a, 32\ncopy a, x, 32\nsync MTE2, VECTOR\n"
    "vec_add.s32 a, a, a, 8\nset_flag VECTOR, MTE3\n"
    "let at = x\nlet first = 0\nbarrier ALL\nLD.b32 first, [at, 0]\nST.b32 first, [at, 4]\nEND\n";

static void close_session(void *session) {
    pipescope_close(session);
}

static Pipescope *session_with(Arena *arena, const int32_t *x) {
    Pipescope *session = *arena_on_free(arena, close_session) = pipescope_open();
    pipescope_add_file(session, "k.s", KERNEL, strlen(KERNEL));
    CHECK_CONTAINS(pipescope_add_array(session, "mine", "int32", "2x4", x, 8 * sizeof *x, true),
                   "\"kind\":\"array\"");
    CHECK_CONTAINS(pipescope_request(
                       session, "{\"query\":\"analyze\",\"setup\":{\"data\":{\"inputs\":{\"x\":\"mine\"}}}}"),
                   "\"is_complete\":true");
    return session;
}

TEST(an_array_goes_in_and_comes_out_with_no_change_to_the_callers) {
    int32_t x[8] = {5, 6, 7, 8, 9, 10, 11, -12};
    const int32_t expected[8] = {10, 10, 14, 16, 18, 20, 22, -24};
    Pipescope *session = session_with(arena, x);
    CHECK_CONTAINS(pipescope_request(session, "{\"query\":\"tensor\",\"name\":\"x\",\"columns\":\"binary\"}"),
                   "\"dtype\":\"int32\",\"shape\":[2,4]");
    size_t size;
    const void *elements = pipescope_column(session, 0, &size);
    CHECK(size == sizeof expected && memcmp(elements, expected, size) == 0);
    CHECK_EQUAL(x[0], 5);
    CHECK_CONTAINS(pipescope_add_array(session, "short", "int32", "9", x, sizeof x, false),
                   "does not fit int32:9");
}

static void note_memories(void *user, const Effect *effect) {
    int32_t local, global[2];
    memories_read(effect->memories, SPACE_UB, 0, &local, sizeof local);
    memories_read(effect->memories, SPACE_GM, effect->run->buffers.items[0].address, global, sizeof global);
    text_printf(user, " %d,%d,%d", local, global[0], global[1]);
}

static void note_effect(void *user, const Effect *effect) {
    text_printf(user, "; %s",
                pipe_name(run_instruction(effect->run, &effect->run->ops.items[effect->op])->pipe));
    note_memories(user, effect);
}

TEST(an_observer_sees_the_memories_before_and_after_each_effect_in_their_order) {
    const int32_t x[8] = {5, 6};
    const KernelModel *model = session_with(arena, x)->analyses.items[0]->kernel;
    Text seen = text_new(arena);
    const Run *again = kernel_observe(arena, model, &(ValuesObserver){&seen, note_effect, note_memories});
    CHECK_STRING(text_string(&seen), "; MTE2 0,5,6 5,5,6; VECTOR 5,5,6 10,5,6; MTE3 10,5,6 10,10,12"
                                     "; SCALAR 10,10,12 10,10,12; SCALAR 10,10,12 10,10,10");
    CHECK(again->outcome == OUTCOME_ENDS && again->instructions == model->run->instructions);
}
