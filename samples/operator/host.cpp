// The host side of LeakyReluSample: y = max(x, slope * x), for a tensor of any shape.
//
// Each core gets one stretch of the tensor, which it works through in tiles that fit its unified buffer (UB).
// kernels.s reads the fields below.
#include "cann.h"

BEGIN_TILING_DATA_DEF(LeakyReluTilingData)
    TILING_DATA_FIELD_DEF(uint32_t, totalLength); // lengths are in elements
    TILING_DATA_FIELD_DEF(uint32_t, blockLength); // the last block may have fewer
    TILING_DATA_FIELD_DEF(uint32_t, tileLength);  // and so may a block's last tile
    TILING_DATA_FIELD_DEF(float, slope);
END_TILING_DATA_DEF;

namespace {

enum TilingKey { KEY_ONE_TILE = 1, KEY_DOUBLE_BUFFERED = 2 };

constexpr uint32_t LINE_BYTES = 512;       // no two cores write to one cache line
constexpr uint32_t MIN_BLOCK_BYTES = 8192; // less is not worth starting a core for
constexpr uint32_t RESERVED_UB_BYTES = 256;
constexpr uint32_t BUFFERS = 4; // two for x and two for y
constexpr int64_t MAX_LENGTH = INT32_MAX;

uint32_t CeilDiv(uint32_t value, uint32_t divisor) {
    return (value + divisor - 1) / divisor;
}

uint32_t AlignUp(uint32_t value, uint32_t unit) {
    return CeilDiv(value, unit) * unit;
}

uint32_t BlockLength(fe::PlatFormInfos *platform, uint32_t length, uint32_t width) {
    uint32_t share = AlignUp(CeilDiv(length, platform->GetCoreNum()), LINE_BYTES / width);
    uint32_t least = MIN_BLOCK_BYTES / width;
    return share < least ? least : share;
}

// As few tiles as UB allows, and those of nearly one size.
uint32_t TileLength(fe::PlatFormInfos *platform, uint32_t blockLength, uint32_t width) {
    uint64_t ubBytes = 0;
    platform->GetLocalMemSize(fe::LocalMemType::UB, ubBytes);
    uint32_t bufferBytes = (ubBytes - RESERVED_UB_BYTES) / BUFFERS / LINE_BYTES * LINE_BYTES;
    uint32_t tiles = CeilDiv(blockLength, bufferBytes / width);
    return AlignUp(CeilDiv(blockLength, tiles), LINE_BYTES / width);
}

ge::graphStatus TilingFunc(gert::TilingContext *context) {
    const gert::Tensor *x = context->GetInputTensor(0);
    int64_t length = x->GetStorageShape().GetShapeSize();
    float slope = *context->GetAttrs()->GetAttrPointer<float>(0);
    if (length < 1 || length > MAX_LENGTH) {
        OP_LOGE("x has %ld elements, and must have from 1 to %ld.", length, MAX_LENGTH);
        return ge::GRAPH_FAILED;
    }
    if (slope > 1) {
        OP_LOGE("slope is %g, and max(x, slope * x) is a leaky ReLU only up to 1.", slope);
        return ge::GRAPH_FAILED;
    }

    uint32_t width = x->GetDataType() == ge::DT_FLOAT16 ? 2 : 4;
    uint32_t blockLength = BlockLength(context->GetPlatformInfo(), length, width);
    uint32_t tileLength = TileLength(context->GetPlatformInfo(), blockLength, width);

    LeakyReluTilingData tiling;
    tiling.set_totalLength(length);
    tiling.set_blockLength(blockLength);
    tiling.set_tileLength(tileLength);
    tiling.set_slope(slope);
    gert::TilingData *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());

    context->SetTilingKey(tileLength == blockLength ? KEY_ONE_TILE : KEY_DOUBLE_BUFFERED);
    context->SetBlockDim(CeilDiv(length, blockLength));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

struct LeakyReluSample : ops::OpDef {
    explicit LeakyReluSample(const char *name) : OpDef(name) {
        Input("x")
            .ParamType(ops::REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y")
            .ParamType(ops::REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("slope").AttrType(ops::OPTIONAL).Float(0.01f);
        SetInferShape(InferShape);
        AICore().SetTiling(TilingFunc).AddConfig("ascend910b");
    }
};

OP_ADD(LeakyReluSample);

} // namespace
