// An operator that uses the rarer parts of CANN's interfaces, and logs what each gave it.
#include "cann.h"

#include <dlfcn.h>
#include <memory>
#include <string>

namespace ge {
struct TypeUtils {
    static std::string DataTypeToSerialString(DataType type);
    static std::string FormatToSerialString(Format format);
    static bool GetDataTypeLength(DataType type, uint32_t &length);
};
struct AscendString {
    std::shared_ptr<std::string> text;
    AscendString(const char *text);
    const char *GetString() const;
    bool operator<(const AscendString &other) const;
};
} // namespace ge

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint16_t, rows);
TILING_DATA_FIELD_DEF(uint32_t, columns);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, first);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(int32_t, last);
END_TILING_DATA_DEF;

namespace {

void log_platform(fe::PlatFormInfos *platform) {
    std::string family, cores;
    platform->GetPlatformResWithLock("version", "Short_SoC_version", family);
    platform->GetPlatformResWithLock("SoCInfo", "cube_core_cnt", cores);
    uint64_t bytes = 0;
    platform->GetLocalMemSize(fe::LocalMemType::HBM, bytes);
    char name[50];
    void *runtime = dlopen("libruntime.so", RTLD_LAZY);
    reinterpret_cast<void (*)(char *, uint32_t)>(dlsym(runtime, "rtGetSocVersion"))(name, sizeof name);
    dlclose(runtime);
    OP_LOGE("%s of %s: %s cube cores, %lu GiB", name, family.c_str(), cores.c_str(), bytes >> 30);
}

void log_tensor(const gert::Tensor *tensor) {
    uint32_t width = 0;
    ge::TypeUtils::GetDataTypeLength(tensor->GetDataType(), width);
    OP_LOGE("%s of %u bytes in %s", ge::TypeUtils::DataTypeToSerialString(tensor->GetDataType()).c_str(),
            width, ge::TypeUtils::FormatToSerialString(tensor->storage_format).c_str());
}

void log_attributes(const gert::RuntimeAttrs *attributes) {
    std::string text;
    auto flags = attributes->GetAttrPointer<gert::TypedContinuousVector<bool>>(0);
    for (size_t i = 0; i < flags->GetSize(); i++)
        text += flags->GetData()[i] ? 'T' : 'F';
    auto offsets = attributes->GetAttrPointer<gert::TypedContinuousVector<size_t>>(1);
    for (size_t i = 0; i < offsets->GetSize(); i++) {
        auto list = reinterpret_cast<const gert::TypedContinuousVector<int64_t> *>(
            reinterpret_cast<const char *>(offsets) + offsets->GetData()[i]);
        text += ';';
        for (size_t k = 0; k < list->GetSize(); k++)
            text += ' ' + std::to_string(list->GetData()[k]);
    }
    OP_LOGE("%s; %g", text.c_str(), *attributes->GetAttrPointer<float>(2));
}

ge::graphStatus tile(gert::TilingContext *context) {
    log_platform(context->GetPlatformInfo());
    log_tensor(context->GetInputTensor(0));
    log_attributes(context->GetAttrs());
    ge::AscendString a("a"), b("b");
    OP_LOGE("%s", (b < a ? b : a).GetString());
    DlogRecord(LOG_MODULE_OP, 0, "only for debugging");

    Outer tiling;
    tiling.set_first(1);
    tiling.inner.set_rows(2);
    tiling.inner.set_columns(3);
    gert::TilingData *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

struct Interfaces : ops::OpDef {
    explicit Interfaces(const char *name) : OpDef(name) {
        Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_BF16, ge::DT_COMPLEX64});
        Input("index").DataTypeList({ge::DT_INT32, ge::DT_INT64}).ValueDepend(ops::OPTIONAL);
        Output("y").Follow("x");
        Attr("flags").ListBool({true, false, true});
        Attr("pads").ListListInt({{1, 2}, {}, {-3}});
        Attr("least").Float(-__builtin_inff());
        AICore().SetTiling(tile);
    }
};
OP_ADD(Interfaces);

} // namespace
