// Sound operators, which each compiler builds for each host. support/operators.mjs describes them to a
// package.
#include "calculations.h"
#include "cann.h"

BEGIN_TILING_DATA_DEF(JoinTilingData)
    TILING_DATA_FIELD_DEF(uint8_t, hasBias);
    TILING_DATA_FIELD_DEF(int64_t, biasLength);
    TILING_DATA_FIELD_DEF(uint16_t, partCount);
    TILING_DATA_FIELD_DEF_ARR(uint32_t, 4, partLengths);
    TILING_DATA_FIELD_DEF(int32_t, lastLength);
    TILING_DATA_FIELD_DEF(float, weight);
END_TILING_DATA_DEF;

namespace {

template <class T> std::vector<T> list_attribute(const gert::KernelContext *context, size_t index) {
    auto list = context->GetAttrs()->GetAttrPointer<gert::TypedContinuousVector<T>>(index);
    return {list->GetData(), list->GetData() + list->GetSize()};
}

int64_t length_of(const gert::Tensor *tensor) {
    return tensor->GetStorageShape().GetShapeSize();
}

ge::graphStatus same_shape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

// Its tiling data is a plain struct.
ge::graphStatus tile_calculate(gert::TilingContext *context) {
    const gert::Shape &shape = context->GetInputTensor(0)->GetStorageShape();
    const gert::RuntimeAttrs *attributes = context->GetAttrs();
    Problem problem{{shape.dims, shape.dims + shape.rank},
                    list_attribute<int64_t>(context, 1),
                    *attributes->GetAttrPointer<float>(2)};
    context->SetBlockDim(1);
    bool is_known =
        calculate(attributes->GetAttrPointer<char>(0), problem, *context->GetTilingData<Results>());
    return is_known ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

struct Calculate : ops::OpDef {
    explicit Calculate(const char *name) : OpDef(name) {
        Input("x").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Output("y").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Attr("topic").AttrType(ops::OPTIONAL).String("integers");
        Attr("sizes").AttrType(ops::OPTIONAL).ListInt({48, -5});
        Attr("ratio").AttrType(ops::OPTIONAL).Float(0.3f);
        SetInferShape(same_shape).AICore().SetTiling(tile_calculate);
    }
};
OP_ADD(Calculate);

// The place of `last` among the tensors depends on how many the ports before it have.
ge::graphStatus tile_join(gert::TilingContext *context) {
    enum { X, BIAS, PARTS, LAST };
    JoinTilingData tiling;
    const gert::Tensor *bias = context->GetOptionalInputTensor(BIAS);
    tiling.set_hasBias(bias != nullptr);
    tiling.set_biasLength(bias ? length_of(bias) : -1);
    size_t count = 0;
    for (; count < 4 && context->GetDynamicInputTensor(PARTS, count); count++)
        tiling.get_partLengths()[count] = length_of(context->GetDynamicInputTensor(PARTS, count));
    tiling.set_partCount(count);
    tiling.set_lastLength(length_of(context->GetDynamicInputTensor(LAST, 0)));
    std::vector<float> weights = list_attribute<float>(context, 2);
    tiling.set_weight(std::accumulate(weights.begin(), weights.end(), 0.0f));

    gert::TilingData *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());
    context->SetTilingKey(*context->GetAttrs()->GetAttrPointer<bool>(0) ? 10000000000000000001u : 0);
    context->SetBlockDim(*context->GetAttrs()->GetAttrPointer<int64_t>(1));
    context->GetWorkspaceSizes(1)[0] = 4 * length_of(context->GetInputTensor(X));
    return ge::GRAPH_SUCCESS;
}

struct Join : ops::OpDef {
    explicit Join(const char *name) : OpDef(name) {
        Input("x").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Input("bias").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT});
        Input("parts").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
        Input("last").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Output("y").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Attr("exact").AttrType(ops::OPTIONAL).Bool(false);
        Attr("blocks").AttrType(ops::OPTIONAL).Int(3);
        Attr("weights").AttrType(ops::OPTIONAL).ListFloat({0.5f, 0.25f});
        SetInferShape(same_shape).AICore().SetTiling(tile_join);
    }
};
OP_ADD(Join);

// Reads the contents of `paddings`.
ge::graphStatus tile_pad(gert::TilingContext *context) {
    const gert::Tensor *paddings = context->GetInputTensor(1);
    const int32_t *values = paddings->GetData<int32_t>();
    *context->GetTilingData<int64_t>() =
        std::accumulate(values, values + length_of(paddings), length_of(context->GetInputTensor(0)));
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

struct Pad : ops::OpDef {
    explicit Pad(const char *name) : OpDef(name) {
        Input("x").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        Input("paddings").ParamType(ops::REQUIRED).DataType({ge::DT_INT32}).ValueDepend(ops::REQUIRED);
        Output("y").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT});
        AICore().SetTiling(tile_pad);
    }
};
OP_ADD(Pad);

// Registered has no OpDef. It learns of the platform as the vendor's own operators do, in a TilingParse
// function.
struct CompileInfo {
    uint32_t cores;
    uint64_t ub_bytes;
};

ge::graphStatus parse_registered(gert::KernelContext *context) {
    fe::PlatFormInfos *platform = context->input<fe::PlatFormInfos *>(1);
    CompileInfo *info = context->output<CompileInfo *>(0);
    info->cores = platform->GetCoreNum();
    platform->GetLocalMemSize(fe::LocalMemType::UB, info->ub_bytes);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus tile_registered(gert::TilingContext *context) {
    const CompileInfo *info = context->GetCompileInfo<CompileInfo>();
    auto &fields = *context->GetTilingData<int64_t[3]>();
    fields[0] = length_of(context->GetInputTensor(0));
    fields[1] = info->ub_bytes;
    fields[2] = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
    context->SetBlockDim(info->cores);
    return ge::GRAPH_SUCCESS;
}

} // namespace

// IMPL_OP_OPTILING fills a registry that is linked into the library, and that the runtime reads by these
// exports.
struct TypesToImpl {
    const char *name;
    ge::graphStatus (*infer_shape)(gert::InferShapeContext *);
    void *infer_shape_range, *infer_data_type;
    ge::graphStatus (*tiling)(gert::TilingContext *);
    ge::graphStatus (*parse)(gert::KernelContext *);
    void *(*create_compile_info)();
    void (*delete_compile_info)(void *);
    size_t max_tiling_bytes;
    uint8_t rest[136];
};

extern "C" size_t GetRegisteredOpNum() {
    return 1;
}

extern "C" int32_t GetOpImplFunctions(TypesToImpl *entries, size_t count) {
    if (count != GetRegisteredOpNum())
        return -1;
    entries->name = "Registered";
    entries->infer_shape = same_shape;
    entries->tiling = tile_registered;
    entries->parse = parse_registered;
    entries->create_compile_info = []() -> void * { return new CompileInfo(); };
    entries->delete_compile_info = [](void *info) { delete static_cast<CompileInfo *>(info); };
    entries->max_tiling_bytes = 2048;
    return 0;
}
