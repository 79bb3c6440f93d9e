// Which functions can be launched, on which kind of core, and what the meta records say about them.
#include "base/map.h"
#include "base/text.h"
#include "elf/loader.h"

#include <string.h>

enum { META_KIND = 1, META_RATIO = 3, META_TILING_KEY = 14, META_BLOCKS = 15, TILING_KEY_UNUSED = 0x80 };
enum { KIND_CUBE = 2, KIND_VECTOR = 3, KIND_CUBE_ONLY = 6, KIND_VECTOR_ONLY = 7 };
enum { OPERATOR_HASH_DIGITS = 32 };

static const char META_PREFIX[] = ".ascend.meta.";
static const char *const MIX_SUFFIXES[CORE_KIND_COUNT] = {"_mix_aic", "_mix_aiv"};

typedef struct {
    Loader *loader;
    Names meta_names, kernel_names;
    Indexes meta_sections; // by number in `meta_names`
} Lister;

// The payload of the first record of this type. False if there is none.
static bool find_meta_record(Bytes meta, uint32_t type, Bytes *payload) {
    for (size_t offset = 0; bytes_hold(meta, offset, 4);) {
        size_t size = (size_t)load_little_endian(meta.data + offset + 2, 2);
        if (!bytes_hold(meta, offset + 4, size))
            break;
        if (load_little_endian(meta.data + offset, 2) == type) {
            *payload = (Bytes){meta.data + offset + 4, size};
            return true;
        }
        offset += 4 + size;
    }
    return false;
}

static uint32_t meta_word(Bytes meta, uint32_t type) {
    Bytes payload;
    return find_meta_record(meta, type, &payload) && payload.size >= 4
               ? (uint32_t)load_little_endian(payload.data, 4)
               : 0;
}

static void index_meta_sections(Lister *lister) {
    Arena *arena = lister->loader->arena;
    const KernelFile *file = lister->loader->file;
    for (uint32_t i = 0; i < file->sections.count; i++) {
        const char *name = file->sections.items[i].name;
        if (starts_with_word(name, META_PREFIX) &&
            names_add(arena, &lister->meta_names, name + strlen(META_PREFIX)) == lister->meta_sections.count)
            LIST_ADD(arena, lister->meta_sections, i);
    }
}

static Bytes meta_of(const Lister *lister, const char *name) {
    uint32_t number = names_find(&lister->meta_names, name);
    return number < lister->meta_sections.count
               ? lister->loader->file->sections.items[lister->meta_sections.items[number]].bytes
               : (Bytes){0};
}

// The one kind of core of older chips counts as a cube core, as in the chip table.
static CoreKind core_of(const KernelFile *file, Bytes meta) {
    uint32_t kind = meta_word(meta, META_KIND);
    if (kind == KIND_VECTOR || kind == KIND_VECTOR_ONLY)
        return CORE_VECTOR;
    if (kind == KIND_CUBE || kind == KIND_CUBE_ONLY)
        return CORE_CUBE;
    uint64_t target = bits(file->flags, 23, 16);
    return target == 0x93 || target == 0x99 ? CORE_VECTOR : CORE_CUBE;
}

size_t name_length_without_half(const char *name) {
    for (int kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (ends_with_word(name, MIX_SUFFIXES[kind]))
            return strlen(name) - strlen(MIX_SUFFIXES[kind]);
    return strlen(name);
}

static void add_entry(Lister *lister, uint32_t index) {
    Arena *arena = lister->loader->arena;
    KernelFile *file = lister->loader->file;
    const char *name = file->functions.items[index].name;
    Bytes meta = meta_of(lister, name);
    CoreKind core = core_of(file, meta);
    size_t length = name_length_without_half(name);
    bool has_mix_suffix = name[length] != '\0';
    if (has_mix_suffix)
        core = same_word(name + length, MIX_SUFFIXES[CORE_CUBE]) ? CORE_CUBE : CORE_VECTOR;
    // `add` and `add_mix_aic` are two kernels, so the key keeps them apart.
    const char *key = format_string(arena, "%d%.*s", has_mix_suffix, (int)length, name);
    uint32_t number = names_add(arena, &lister->kernel_names, key);
    if (number == file->kernels.count)
        LIST_ADD(arena, file->kernels,
                 (Kernel){.name = key + 1, .entries = {NONE, NONE}, .has_mix_suffix = has_mix_suffix});
    Kernel *kernel = &file->kernels.items[number];
    kernel->entries[core] = index;
    if (kernel->meta.size == 0)
        kernel->meta = meta.size ? meta : meta_of(lister, kernel->name);
}

static void settle_cores(Kernel *kernel) {
    uint32_t ratio = meta_word(kernel->meta, META_RATIO), kind = meta_word(kernel->meta, META_KIND);
    uint32_t cubes = ratio & 0xffff, vectors = ratio >> 16;
    bool has_cube = kernel->entries[CORE_CUBE] != NONE, has_vector = kernel->entries[CORE_VECTOR] != NONE;
    if (has_cube && has_vector) {
        kernel->vectors_per_block = cubes == 1 && vectors == 1 ? 1 : 2;
        return;
    }
    bool is_whole = has_cube ? (cubes && !vectors) || kind == KIND_CUBE || kind == KIND_CUBE_ONLY
                             : (vectors && !cubes) || kind == KIND_VECTOR || kind == KIND_VECTOR_ONLY;
    kernel->vectors_per_block = has_vector;
    kernel->lacks_partner = kernel->has_mix_suffix && !is_whole;
}

// Operator builds name a kernel <Op>_<32 hex digits>_<tiling key>.
static bool tiling_key_from_name(const char *name, uint64_t *key) {
    const char *last = strrchr(name, '_');
    if (!last || last - name <= OPERATOR_HASH_DIGITS)
        return false;
    const char *hash = last - OPERATOR_HASH_DIGITS;
    return hash[-1] == '_' && strspn(hash, "0123456789abcdef") == OPERATOR_HASH_DIGITS &&
           parse_integer(last + 1, key);
}

static void settle_tiling_key(Kernel *kernel) {
    Bytes record;
    if (find_meta_record(kernel->meta, META_TILING_KEY, &record) && record.size >= 12) {
        kernel->has_tiling_key = !(record.data[0] & TILING_KEY_UNUSED);
        kernel->tiling_key = kernel->has_tiling_key ? load_little_endian(record.data + 4, 8) : 0;
    } else {
        kernel->has_tiling_key = tiling_key_from_name(kernel->name, &kernel->tiling_key);
    }
}

// The sizes follow the kernels' order. Where they cannot be matched up, only a size that all share is used.
static void settle_argument_sizes(KernelFile *file) {
    const Section *section = elf_section(file, "__CCE_KernelArgSize");
    size_t count = section ? section->bytes.size / 4 : 0;
    if (count == 0)
        return;
    const uint8_t *sizes = section->bytes.data;
    bool all_alike = memcmp(sizes, sizes + 4, 4 * (count - 1)) == 0;
    if (!all_alike && count != file->kernels.count)
        return;
    for (size_t i = 0; i < file->kernels.count; i++)
        file->kernels.items[i].argument_bytes =
            (uint32_t)load_little_endian(sizes + (all_alike ? 0 : 4 * i), 4);
}

void loader_list_kernels(Loader *loader) {
    KernelFile *file = loader->file;
    Lister lister = {.loader = loader};
    index_meta_sections(&lister);
    bool has_global = false;
    LIST_EACH (function, file->functions)
        has_global |= function->is_global;
    for (uint32_t i = 0; i < file->functions.count; i++) {
        // An instance of a template is weak, whether it is a kernel or a library's function.
        const Function *function = &file->functions.items[i];
        bool is_weak_kernel = function->is_weak && (!has_global || meta_of(&lister, function->name).size);
        if ((function->is_global || is_weak_kernel) && !function->is_simt && function->size)
            add_entry(&lister, i);
    }
    LIST_EACH (kernel, file->kernels) {
        settle_cores(kernel);
        settle_tiling_key(kernel);
        uint32_t blocks = meta_word(kernel->meta, META_BLOCKS);
        kernel->blocks = blocks == NONE ? 0 : blocks;
    }
    settle_argument_sizes(file);
}
