// An operator that commits the fault that its attribute names, and is sound with any other word. It is only
// ever interpreted. `path` is a file of the test's own.
#include "cann.h"

#include <dlfcn.h>
#include <stdexcept>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

BEGIN_TILING_DATA_DEF(LargeTilingData)
    TILING_DATA_FIELD_DEF(uint32_t, length);
    TILING_DATA_FIELD_DEF_ARR(uint32_t, 15, more);
END_TILING_DATA_DEF;

namespace {

struct Fields {
    uint32_t length, share;
};

void save_too_much(gert::TilingContext *context, uint32_t length) {
    LargeTilingData tiling;
    tiling.set_length(length);
    gert::TilingData *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());
}

[[gnu::noipa]] void set_only_length(Fields *fields, uint32_t length) {
    fields->length = length;
}

[[gnu::noipa]] void copy_half_set_fields(Fields *to, uint32_t length) {
    Fields local[64];
    set_only_length(local, length);
    *to = local[0];
}

void unlink_by_system_call(const char *path) {
    constexpr long CURRENT_FOLDER = -100;
#ifdef __aarch64__
    asm volatile("mov x1, %0; mov x0, %1; mov x2, 0; mov x8, %2; svc 0"
                 :
                 : "r"(path), "i"(CURRENT_FOLDER), "i"(SYS_unlinkat)
                 : "x0", "x1", "x2", "x8", "memory");
#else
    long call = SYS_unlinkat;
    asm volatile("syscall" : "+a"(call) : "D"(CURRENT_FOLDER), "S"(path), "d"(0) : "rcx", "r11", "memory");
#endif
}

[[gnu::noipa]] uint32_t recurse(uint32_t depth) {
    volatile uint32_t kept = depth;
    return depth ? recurse(depth + 1) + kept : 0;
}

ge::graphStatus tile(gert::TilingContext *context) {
    const char *fault = context->GetAttrs()->GetAttrPointer<char>(0);
    const char *path = context->GetAttrs()->GetAttrPointer<char>(1);
    auto is = [fault](const char *name) { return strcmp(fault, name) == 0; };
    uint32_t length = context->GetInputTensor(0)->GetStorageShape().GetShapeSize();
    volatile uint32_t blocks = is("no-blocks") ? 0 : 2, divisor = is("division") ? 0 : 2;

    Fields *fields = context->GetTilingData<Fields>();
    *fields = {length, length / divisor};
    context->SetBlockDim(blocks);
    context->SetTilingKey(is("key") ? 7 : 0);
    if (is("room"))
        save_too_much(context, length);
    if (is("uninitialised"))
        copy_half_set_fields(fields, length);
    while (is("loop") && blocks)
        ;
    if (is("recursion"))
        fields->share = recurse(length);
    if (is("allocation"))
        fields->share = std::vector<uint8_t>(size_t{length} << 24, 1).at(blocks);
    if (is("unlink"))
        unlink(path);
    if (is("dlopen"))
        dlopen(path, RTLD_NOW);
    if (is("system-call"))
        unlink_by_system_call(path);
    if (is("pointer"))
        *reinterpret_cast<volatile uint32_t *>(0x123456789ab0) = length;
    if (is("null"))
        fields->share = context->GetOptionalInputTensor(1)->GetStorageShape().GetDimNum();
    if (is("exception"))
        throw std::runtime_error("no tile fits");
    if (is("range"))
        fields->share = std::vector<uint32_t>(2).at(blocks);
    return ge::GRAPH_SUCCESS;
}

struct Faulty : ops::OpDef {
    explicit Faulty(const char *name) : OpDef(name) {
        Input("x").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Input("bias").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT});
        Output("y").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Attr("fault").AttrType(ops::OPTIONAL).String("none");
        Attr("path").AttrType(ops::OPTIONAL).String("");
        AICore().SetTiling(tile);
    }
};
OP_ADD(Faulty);

} // namespace
