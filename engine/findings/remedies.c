// Each remedy in the terms of each language.
#include "base/i18n.h"
#include "findings/authorship.h"

static const char *const REMEDIES[REMEDY_COUNT][DIALECT_COUNT] = {
    [REMEDY_DOUBLE_BUFFERS] =
        {N_("Give each queue two buffers, as in InitBuffer(queue, 2, bytes)."),
         N_("Launch the kernel with multibuffer=True, and keep the tile loop inside it."),
         N_("Make the tile loop a T.Pipelined with num_stages=2, with flags in place of T.barrier_all."),
         N_("Make the tile loop a pl.pipeline with stage=2, or raise its stage.")},
    [REMEDY_LARGER_TILES] =
        {N_("Use fewer and larger tiles, so that each DataCopy moves 16 KiB or more."),
         N_("Raise the block size, so that each tl.load and tl.store moves 16 KiB or more."),
         N_("Raise the tile's shape, so that each T.copy moves 16 KiB or more."),
         N_("Slice and assemble larger tiles, of 16 KiB or more, with several rows at a time.")},
    [REMEDY_LONGER_BURSTS] =
        {N_("Copy whole rows with one long blockLen in DataCopy or DataCopyPad, and rearrange them on chip."),
         N_("Make the block's last axis long and contiguous in tl.load and tl.store, and rearrange it "
            "afterwards."),
         N_("Make the last dimension of the T.copy long and contiguous, and rearrange it on chip."),
         N_("Make the slice's last dimension long and contiguous, and rearrange it afterwards.")},
    [REMEDY_ONE_LOAD] =
        {N_("Bring the values to UB with one DataCopy or DataCopyPad before the loop, and call GetValue on "
            "the "
            "LocalTensor."),
         N_("Load the values with one tl.load of a contiguous block before the loop."),
         N_("Bring the values to a T.alloc_ub buffer with one T.copy before the loop, and index that."),
         N_("Load the values as one tile before the loop, and read them from it.")},
    [REMEDY_ONE_STORE] =
        {N_("Call SetValue on a LocalTensor, and store that with one DataCopy or DataCopyPad after the "
            "loop."),
         N_("Build the values as a block, and store it with one tl.store."),
         N_("Write the values to a T.alloc_ub buffer, and store it with one T.copy after the loop."),
         N_("Write the values to a tile, and assemble it once after the loop.")},
    [REMEDY_WHOLE_TILES] =
        {N_("Replace the loop over elements, with its GetValue and SetValue, by vector calls on whole "
            "tiles."),
         N_("Replace the loop over elements by operations on whole blocks, in types that the vector unit "
            "has."),
         N_("Replace the loop over elements by T.tile operations or T.Parallel on whole tiles."),
         N_("Replace the loop over elements by operations on whole tiles.")},
    [REMEDY_SET_BLOCKS] =
        {N_("The host's tiling sets that, with SetSimdNumBlocks (SetBlockDim in older CANN)."),
         N_("The launch's grid sets that."), N_("The first argument of T.Kernel sets that."),
         N_("The count of pl.spmd or pl.parallel sets that.")},
};

const char *remedy_text(Arena *arena, const Authorship *authorship, Remedy remedy) {
    return translate(arena, REMEDIES[remedy][authorship->dialect]);
}

const char *sync_remedy_text(Arena *arena, Authorship *authorship, uint32_t code_index,
                             const char *in_ascend_c) {
    switch (authorship->dialect) {
    case DIALECT_TRITON:
        return say(arena, "Triton's compiler placed it. A larger block size makes it run less often.");
    case DIALECT_TILELANG:
        return say(
            arena,
            "%s TileLang spells these T.barrier_all, T.pipe_barrier, T.set_flag and T.wait_flag, and places "
            "them itself under TL_ASCEND_AUTO_SYNC.",
            in_ascend_c);
    case DIALECT_PYPTO:
        return say(arena,
                   "PyPTO's compiler placed it. Larger tiles make it run less often; for the whole gain, "
                   "change the listed places in the generated C++.");
    default:
        return authorship->model->assembly || author_place(arena, authorship, code_index).call
                   ? in_ascend_c
                   : say(arena,
                         "%s If the source has none there, a TQue or the compiler placed it: give that queue "
                         "two buffers, or build with --cce-auto-sync=off and place the needed ones yourself.",
                         in_ascend_c);
    }
}
