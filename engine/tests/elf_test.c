#include "dwarf/parameters.h"
#include "elf/companion.h"
#include "elf/loader.h"
#include "tests/support/check.h"

#include <string.h>

#define HASH "0123456789abcdef0123456789abcdef"

static const KernelFile *corpus_elf(Arena *arena, const char *path) {
    return elf_read(arena, path, corpus_file(arena, path));
}

static void add_function(Arena *arena, KernelFile *file, const char *name, const char *meta,
                         size_t meta_size) {
    LIST_ADD(arena, file->functions, (Function){.name = name, .size = 4, .is_global = true});
    if (meta)
        LIST_ADD(arena, file->sections,
                 (Section){.name = format_string(arena, ".ascend.meta.%s", name),
                           .bytes = {(const uint8_t *)meta, meta_size}});
}

TEST(pairs_are_joined_and_meta_records_decide_the_rest) {
    KernelFile file = {.flags = 0x940000};
    add_function(arena, &file, "pair_mix_aic", NULL, 0);
    add_function(arena, &file, "half_mix_aiv", NULL, 0);
    add_function(arena, &file, "whole_mix_aiv", "\1\0\4\0\5\0\0\0\3\0\4\0\0\0\1\0", 16);
    add_function(arena, &file, "Op_" HASH "_17", "\x63\0\1\0?\1\0\4\0\3\0\0\0", 13);
    add_function(arena, &file, "cube_0", "\1\0\x40\0\3\0\0\0", 8); // a record that overruns
    add_function(arena, &file, "pair_mix_aiv", NULL, 0);
    loader_list_kernels(&(Loader){.arena = arena, .file = &file});
    const Kernel *kernels = file.kernels.items;
    CHECK_EQUAL(file.kernels.count, 5);
    CHECK_STRING(kernels[0].name, "pair");
    CHECK(kernels[0].entries[CORE_CUBE] == 0 && kernels[0].entries[CORE_VECTOR] == 5);
    CHECK(kernels[0].vectors_per_block == 2 && !kernels[0].lacks_partner);
    CHECK(kernels[1].lacks_partner);
    CHECK(!kernels[2].lacks_partner && kernels[2].vectors_per_block == 1);
    CHECK(kernels[3].entries[CORE_VECTOR] == 3 && kernels[3].has_tiling_key && kernels[3].tiling_key == 17);
    CHECK(kernels[4].entries[CORE_CUBE] == 4 && !kernels[4].has_tiling_key);
}

// The first word of code at 0x100, after one relocation against `target`; 0 if it stays unresolved.
static uint32_t relocated(Arena *arena, uint32_t type, uint32_t word, uint64_t target) {
    uint8_t code[16] = {0}, entry[24] = {0};
    store_little_endian(code, word, 4);
    store_little_endian(entry + 8, type, 4);
    store_little_endian(entry + 16, target, 8);
    Section sections[] = {{.address = 0x100, .bytes = {code, sizeof code}, .is_code = true},
                          {.bytes = {entry, sizeof entry}}};
    SectionHeader headers[] = {{0}, {.type = SECTION_RELOCATIONS}};
    KernelFile file = {.sections = {sections, 2}};
    loader_relocate(
        &(Loader){.arena = arena, .file = &file, .headers = headers, .symbols = {&(Symbol){0}, 1}});
    return file.unresolved_relocations ? 0 : (uint32_t)load_little_endian(sections[0].bytes.data, 4);
}

TEST(each_relocation_fills_its_field) {
    CHECK_EQUAL(relocated(arena, 283, 0x40400000, 0xf8), 0x4040fffe);
    CHECK_EQUAL(relocated(arena, 283, 0x40400000, 0x100000), 0);
    CHECK_EQUAL(relocated(arena, 285, 0x41a60000, 0x9008), 0x41a60009);
    CHECK_EQUAL(relocated(arena, 286, 0x080c6000, 0x9008), 0x080c6008);
    CHECK_EQUAL(relocated(arena, 291, 0x08000000, 0x18), 0x08000018);
    CHECK_EQUAL(relocated(arena, 296, 0x07040000, 0x12c), 0x0704000c);
    CHECK_EQUAL(relocated(arena, 348, 0x070a0000, 0x2000), 0x070a1ef0);
    CHECK_EQUAL(relocated(arena, 999, 0x070a0000, 0), 0);
}

TEST(a_relocated_object_has_the_code_that_the_linker_made) {
    static const char *const PAIRS[][2] = {
        {"wendy12022_mycode/device_aiv.40010f.o", "wendy12022_mycode/aicore_binary.a95a5c.o"},
        {"cannmirror_asc-devkit/scatter.asc.o.17abf0.at5138.o",
         "cannmirror_asc-devkit/scatter.asc.o.17abf0.at22d8.o"},
        {"ChengruiZhang_AscendC-MatMul-Basic/matmul_custom_npu.3f9f74.ata108.o",
         "ChengruiZhang_AscendC-MatMul-Basic/matmul_custom_npu.3f9f74.at3dd00.o"},
        {"tile-ai_tilelang-ascend/kernel_lib.so.40a152.at13a30.o",
         "tile-ai_tilelang-ascend/kernel_lib.so.40a152.at900.o"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        const KernelFile *object = corpus_elf(arena, PAIRS[i][0]);
        Bytes linked = elf_section(corpus_elf(arena, PAIRS[i][1]), ".text")->bytes;
        CHECK(object->is_relocatable && object->unresolved_relocations == 0);
        LIST_EACH (section, object->sections)
            if (section->is_code)
                CHECK(bytes_hold(linked, section->address, section->size) &&
                      memcmp(linked.data + section->address, section->bytes.data, section->bytes.size) == 0);
    }
}

TEST(a_companion_fits_by_the_names_of_kernels_and_files) {
    const Companion *companion = companion_read(
        arena, "add.json",
        "{\"binFileName\": \"Add_1\", \"kernelName\": \"Add_1\", \"blockDim\": -1, \"opParaSize\": 16,"
        " \"parameters\": [null, null, null], \"workspace\": {\"num\": 1}, \"supportInfo\": {"
        " \"inputs\": [{\"name\": \"x\", \"dtype\": \"float16\", \"shape\": [-2]}],"
        " \"outputs\": [{\"name\": \"y\", \"shape\": [8, 64]}]}}");
    CHECK(companion->blocks == 0 && companion->tiling_bytes == 16);
    CHECK(companion->pointers == 3 && companion->workspaces == 1);
    const Tensor *tensors = companion->tensors.items;
    CHECK(tensors[0].type == TYPE_HALF && tensors[0].role == ROLE_INPUT);
    CHECK(tensors[1].type == TYPE_NONE && tensors[1].role == ROLE_OUTPUT);
    CHECK_STRING(shape_text(arena, &tensors[0].shape), "-2");
    CHECK_STRING(shape_text(arena, &tensors[1].shape), "8x64");
    Kernel own = {.name = "Add_1_0"}, other = {.name = "Add_12_0"};
    CHECK_EQUAL(companion_fit(companion, &(KernelFile){.name = "out/Add_1.o", .kernels = {&own, 1}}), 3);
    CHECK_EQUAL(companion_fit(companion, &(KernelFile){.name = "renamed.o", .kernels = {&own, 1}}), 2);
    CHECK_EQUAL(companion_fit(companion, &(KernelFile){.name = "Add_12.o", .kernels = {&other, 1}}), 0);
}

static const char *signature(Arena *arena, const char *symbol) {
    Demangled demangled;
    return demangle(arena, symbol, &demangled) ? demangled.signature : "";
}

TEST(mangled_names_give_their_parameters) {
    CHECK_STRING(signature(arena, "_Z3addPfS_PKfm"), "add(float *, float *, const float *, unsigned long)");
    CHECK_STRING(signature(arena, "_Z3runPU3AS1DhS0_l"), "run(half *, half *, long)");
    CHECK_STRING(signature(arena, "_Z2mmPu6__bf16S_i"), "mm(__bf16 *, __bf16 *, int)");
    CHECK_STRING(signature(arena, "_Z1kIfiEvPT_PKS0_PKT0_"),
                 "k<float, int>(float *, const float *, const int *)");
    CHECK_STRING(signature(arena, "_ZN2ns1kILi8ELb1EEEvNS_4TileIfEEPS2_"),
                 "ns::k<8, true>(ns::Tile<float>, ns::Tile<float> *)");
    CHECK_STRING(signature(arena, "_Z4idlev"), "idle()");
    Demangled copy;
    CHECK(demangle(arena, "_Z4copyPKst", &copy));
    const DwarfParameter *parameters = copy.parameters.items;
    CHECK(parameters[0].shape == SHAPE_POINTER && parameters[0].points_to_const &&
          parameters[0].pointee_size == 2);
    CHECK(parameters[1].shape == SHAPE_UNSIGNED && parameters[1].size == 2);
}

TEST(other_names_give_nothing) {
    static const char *const NAMES[] = {"add",       "_Z",          "_Z9add", "_Z3add",
                                        "_Z3addS5_", "_Z3addPFviE", "_ZN1a",  "_Z1kIL"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        CHECK_STRING(signature(arena, NAMES[i]), "");
}

// void k(const Tiling *from, Tiling value), with struct Tiling { int n; int sizes[3]; }
TEST(parameters_come_with_the_members_of_their_structures) {
    static const char ABBREVIATIONS[] =
        "\1\x11\1\x10\x17\0\0"               // unit: line table
        "\2\x24\0\3\x08\x0b\x0b\x3e\x0b\0\0" // base type: name, size, encoding
        "\3\x01\1\x49\x11\0\0"               // array: type
        "\4\x21\0\x37\x0b\0\0"               // subrange: count
        "\5\x13\1\3\x08\x0b\x0b\0\0"         // structure: name, size
        "\6\x0d\0\3\x08\x49\x11\x38\x0b\0\0" // member: name, type, offset
        "\7\x26\0\x49\x11\0\0"               // const: type
        "\10\x0f\0\x49\x11\0\0"              // pointer: type
        "\11\x2e\1\x11\x0b\x12\x0b\0\0"      // function: start, length
        "\12\x05\0\3\x08\x49\x11\0\0";       // parameter: name, type
    static const char ENTRIES[] = "\x4b\0\0\0\4\0\0\0\0\0\x08\1\0\0\0\0"
                                  "\2int\0\4\5"                             // at 16
                                  "\3\20\4\3\0"                             // at 23
                                  "\5Tiling\0\20\6n\0\20\0\6sizes\0\27\4\0" // at 28
                                  "\7\34\10\64"                             // at 52 and 54
                                  "\11\0\4\12from\0\66\12value\0\34\0\0\0\0\0";
    static const char LINES[] = "\x17\0\0\0\4\0\x0b\0\0\0\4\1\1\0\1\4\0\1\1\0\0" // a header with no files
                                "\1\2\1\0\1\1";
    Section sections[] = {
        {.name = ".text", .size = 4, .is_code = true},
        {.name = ".debug_abbrev", .bytes = {(const uint8_t *)ABBREVIATIONS, sizeof ABBREVIATIONS}},
        {.name = ".debug_info", .bytes = {(const uint8_t *)ENTRIES, sizeof ENTRIES - 1}},
        {.name = ".debug_line", .bytes = {(const uint8_t *)LINES, sizeof LINES - 1}}};
    const char *problem;
    const DebugInfo *info =
        dwarf_read(arena, &(KernelFile){.name = "k.o", .sections = {sections, 4}}, &problem);
    CHECK_STRING(problem ? problem : "", "");
    Parameters parameters;
    CHECK(dwarf_parameters(arena, info, 0, &parameters) && parameters.count == 2);
    const DwarfParameter *from = &parameters.items[0], *value = &parameters.items[1];
    CHECK_STRING(from->type, "const Tiling *");
    CHECK(from->points_to_const && from->pointee_size == 16 && from->members.count == 2);
    CHECK(value->shape == SHAPE_STRUCT && value->size == 16 && value->alignment == 4);
    const StructMember *sizes = &value->members.items[1];
    CHECK_STRING(sizes->name, "sizes");
    CHECK(sizes->offset == 4 && sizes->size == 4 && sizes->count == 3 && sizes->shape == SHAPE_SIGNED);
}

TEST(a_real_kernel_takes_its_tiling_by_value) {
    const char *problem;
    const KernelFile *file = corpus_elf(arena, "ChengruiZhang_HammingDistKernel/kernel0.2e334d.o");
    Parameters parameters;
    CHECK(dwarf_parameters(arena, dwarf_read(arena, file, &problem), 0, &parameters));
    const DwarfParameter *tiling = &parameters.items[4];
    CHECK_STRING(tiling->type, "HammingTilingData");
    CHECK(parameters.count == 6 && tiling->size == 240 && tiling->members.count == 60);
    CHECK_STRING(tiling->members.items[1].name, "seqLen");
}
