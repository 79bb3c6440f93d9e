// Just enough of CANN's host interfaces to compile an operator without CANN. Names and layouts are the
// vendor's, so a library that is built with this imports what a real one does. What is only declared here is
// an import.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <vector>
#if __STDC_HOSTED__
#include <string>
#endif

int CheckLogLevel(int module, int level);
void DlogRecord(int module, int level, const char *format, ...) __attribute__((format(printf, 3, 4)));

constexpr int LOG_MODULE_OP = 63, LOG_LEVEL_ERROR = 3;
#define OP_LOGE(...)                                                                                         \
    (CheckLogLevel(LOG_MODULE_OP, LOG_LEVEL_ERROR) == 1                                                      \
         ? DlogRecord(LOG_MODULE_OP, LOG_LEVEL_ERROR, __VA_ARGS__)                                           \
         : void())

namespace ge {
using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = UINT32_MAX;
enum DataType { DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT32 = 3, DT_INT64 = 9, DT_COMPLEX64 = 16, DT_BF16 = 27 };
enum Format { FORMAT_ND = 2 };
} // namespace ge

namespace fe {
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };
class PlatFormInfos {
  public:
    uint32_t GetCoreNum() const;
    void GetLocalMemSize(const LocalMemType &memory, uint64_t &bytes);
#if __STDC_HOSTED__
    bool GetPlatformResWithLock(const std::string &section, const std::string &key, std::string &value);
#endif
};
} // namespace fe

namespace gert {

struct Shape {
    size_t rank;
    int64_t dims[25];
    uint8_t reserved[40];

    size_t GetDimNum() const {
        return rank;
    }
    int64_t GetDim(size_t axis) const {
        return dims[axis];
    }
    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (size_t axis = 0; axis < rank; axis++)
            if (__builtin_mul_overflow(size, dims[axis], &size))
                return INT64_MIN;
        return size;
    }
};

struct Tensor {
    Shape origin, storage;
    uint8_t reserved[40];
    ge::Format origin_format, storage_format;
    uint8_t more_reserved[92];
    ge::DataType type;
    const void *contents;

    const Shape &GetStorageShape() const {
        return storage;
    }
    ge::DataType GetDataType() const {
        return type;
    }
    template <class T> const T *GetData() const {
        return static_cast<const T *>(contents);
    }
};

// Its elements follow it.
template <class T> struct TypedContinuousVector {
    size_t capacity, size;
    uint8_t reserved[40];

    size_t GetSize() const {
        return size;
    }
    const T *GetData() const {
        return reinterpret_cast<const T *>(this + 1);
    }
    T *MutableData() {
        return reinterpret_cast<T *>(this + 1);
    }
};

class RuntimeAttrs {
    const void *GetPointerByIndex(size_t index) const;

  public:
    template <class T> const T *GetAttrPointer(size_t index) const {
        return static_cast<const T *>(GetPointerByIndex(index));
    }
};

struct TilingData {
    size_t capacity, size;
    void *data;

    size_t GetCapacity() const {
        return capacity;
    }
    void *GetData() {
        return data;
    }
    void SetDataSize(size_t bytes) {
        size = bytes;
    }
};

// Which tensors a declared input has: none if it is optional and left out, or several if it is dynamic.
struct AnchorInstanceInfo {
    uint32_t first, count;
    uint8_t reserved[40];
};

// An anchor for each declared input follows it, then a description of each tensor, then the attributes.
struct ComputeNodeInfo {
    static constexpr size_t DESCRIPTION_BYTES = 144;
    const char *type, *name;
    size_t declared_inputs, inputs, outputs;
    uint8_t reserved[40];

    const AnchorInstanceInfo *anchors() const {
        return reinterpret_cast<const AnchorInstanceInfo *>(this + 1);
    }
    const RuntimeAttrs *attributes() const {
        auto descriptions = reinterpret_cast<const uint8_t *>(anchors() + declared_inputs);
        return reinterpret_cast<const RuntimeAttrs *>(descriptions + (inputs + outputs) * DESCRIPTION_BYTES);
    }
};

// A pointer to the slot of each input and output follows it. A slot holds a number, or points to more.
struct KernelContext {
    size_t inputs, outputs;
    const ComputeNodeInfo *node;
    const void *reserved[2];

    template <class T> T &input(size_t index) const {
        return *reinterpret_cast<T *const *>(this + 1)[index];
    }
    template <class T> T &output(size_t index) const {
        return input<T>(inputs + index);
    }
    const RuntimeAttrs *GetAttrs() const {
        return node->attributes();
    }
};

struct InferShapeContext : KernelContext {
    const Shape *GetInputShape(size_t index) const {
        return input<const Shape *>(index);
    }
    Shape *GetOutputShape(size_t index) {
        return output<Shape *>(index);
    }
};

struct TilingContext : KernelContext {
    enum Output { KEY, BLOCKS, ATOMIC, DATA, WORKSPACES };

    const Tensor *GetInputTensor(size_t index) const {
        return input<const Tensor *>(index);
    }
    const Tensor *GetOptionalInputTensor(size_t port) const {
        return GetDynamicInputTensor(port, 0);
    }
    const Tensor *GetDynamicInputTensor(size_t port, size_t index) const {
        const AnchorInstanceInfo &anchor = node->anchors()[port];
        return index < anchor.count ? GetInputTensor(anchor.first + index) : nullptr;
    }
    template <class T> const T *GetCompileInfo() const {
        return input<T *>(node->inputs + node->outputs);
    }
    fe::PlatFormInfos *GetPlatformInfo() const {
        return input<fe::PlatFormInfos *>(node->inputs + node->outputs + 1);
    }

    void SetTilingKey(uint64_t key) {
        output<uint64_t>(KEY) = key;
    }
    void SetBlockDim(uint32_t blocks) {
        output<uint32_t>(BLOCKS) = blocks;
    }
    TilingData *GetRawTilingData() {
        return output<TilingData *>(DATA);
    }
    template <class T> T *GetTilingData() {
        TilingData *raw = GetRawTilingData();
        if (raw->GetCapacity() < sizeof(T))
            return nullptr;
        raw->SetDataSize(sizeof(T));
        return static_cast<T *>(raw->GetData());
    }
    size_t *GetWorkspaceSizes(size_t count) {
        auto sizes = output<TypedContinuousVector<size_t> *>(WORKSPACES);
        sizes->size = count;
        return sizes->MutableData();
    }
};

} // namespace gert

namespace optiling {

class TilingDef {
    struct FieldInfo {
        const char *type, *name;
        size_t count;
        const char *struct_name;
        size_t struct_bytes;
        const char *kind; // "0" for a number, "1" for an array, "2" for a struct
    };
    std::vector<FieldInfo> fields;
    uint8_t *data = nullptr;
    size_t size = 0;
    const char *class_name = nullptr;
    struct Part {
        TilingDef *def;
        size_t offset;
    };
    std::vector<Part> parts;
    size_t parts_size = 0;
    bool is_borrowed = false;
    uint8_t rest[128] = {};

    void InitData();
    void CheckAlignAndGenPlaceHolder(const char *name, size_t alignment);

  protected:
    // Gives the field's offset. `count` is 0 unless it is an array.
    size_t add_field(const char *type, const char *name, size_t width, size_t count) {
        CheckAlignAndGenPlaceHolder(name, width);
        fields.push_back({type, name, count, nullptr, 0, count ? "1" : "0"});
        size_t offset = size;
        size += count ? width * count : width;
        return offset;
    }
    bool add_struct(const char *type, const char *name, TilingDef *part) {
        CheckAlignAndGenPlaceHolder(name, 8);
        fields.push_back({"struct", name, 0, type, part->size, "2"});
        parts.push_back({part, size});
        parts_size += part->size;
        size += part->size;
        return true;
    }
    void finish(const char *name) {
        class_name = name;
        CheckAlignAndGenPlaceHolder(name, 8);
        InitData();
    }
    template <class T> T *field_at(size_t offset) {
        return reinterpret_cast<T *>(data + offset);
    }

  public:
    ~TilingDef() {
        if (!is_borrowed)
            delete[] data;
    }
    size_t GetDataSize() const;
    void SaveToBuffer(void *buffer, size_t capacity);
};

} // namespace optiling

// Members are initialised before the constructor's body runs, so the fields are all known by then.
#define BEGIN_TILING_DATA_DEF(name)                                                                          \
    struct name : optiling::TilingDef {                                                                      \
        name() {                                                                                             \
            finish(#name);                                                                                   \
        }
#define TILING_DATA_FIELD_DEF(type, name)                                                                    \
    void set_##name(type value) {                                                                            \
        *field_at<type>(name##_offset) = value;                                                              \
    }                                                                                                        \
    size_t name##_offset = add_field(#type, #name, sizeof(type), 0)
#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                                         \
    type *get_##name() {                                                                                     \
        return field_at<type>(name##_offset);                                                                \
    }                                                                                                        \
    size_t name##_offset = add_field(#type, #name, sizeof(type), count)
#define TILING_DATA_FIELD_DEF_STRUCT(type, name)                                                             \
    type name;                                                                                               \
    bool name##_is_added = add_struct(#type, #name, &name)
#define END_TILING_DATA_DEF }

namespace ops {

enum Option { OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3 };

struct OpParamDef {
    OpParamDef &ParamType(Option presence);
    OpParamDef &DataType(std::vector<ge::DataType> types);
    OpParamDef &DataTypeList(std::vector<ge::DataType> types);
    OpParamDef &Follow(const char *input);
    OpParamDef &Format(std::vector<ge::Format> formats);
    OpParamDef &ValueDepend(Option need);
};

struct OpAttrDef {
    OpAttrDef &AttrType(Option presence);
    OpAttrDef &Bool(bool fallback);
    OpAttrDef &Int(int64_t fallback);
    OpAttrDef &Float(float fallback);
    OpAttrDef &String(const char *fallback);
    OpAttrDef &ListInt(std::vector<int64_t> fallback);
    OpAttrDef &ListFloat(std::vector<float> fallback);
    OpAttrDef &ListBool(std::vector<bool> fallback);
    OpAttrDef &ListListInt(std::vector<std::vector<int64_t>> fallback);
};

struct OpAICoreDef {
    OpAICoreDef &SetTiling(ge::graphStatus (*function)(gert::TilingContext *));
    OpAICoreDef &AddConfig(const char *chip);
};

struct OpDef {
    void *implementation;

    explicit OpDef(const char *name);
    ~OpDef();
    OpParamDef &Input(const char *name);
    OpParamDef &Output(const char *name);
    OpAttrDef &Attr(const char *name);
    OpDef &SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext *));
    OpAICoreDef &AICore();
};

} // namespace ops

#define OP_ADD(type) static type type##_definition(#type)
