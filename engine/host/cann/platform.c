// fe::PlatFormInfos and its manager, which answer from the chip of the call. PlatformAscendC is linked into
// the library, and asks these.
#include "base/i18n.h"
#include "host/cann/cann.h"

#include <string.h>

enum { MEMORY_L0A, MEMORY_L0B, MEMORY_L0C, MEMORY_L1, MEMORY_L2, MEMORY_UB, MEMORY_HBM };
enum { UB_BLOCK_BYTES = 32, VECTOR_REGISTER_BYTES = 256, RUNTIME_HANDLE = 1 };

static const Chip *chip_of(HostProcess *process) {
    const Chip *chip = cann_state(process)->chip;
    if (!chip)
        host_stop(&process->memory, STOP_UNKNOWN_IMPORT,
                  say(process->arena, "it asks about the chip while it is being loaded"));
    return chip;
}

static _Noreturn void stop_at_question(HostProcess *process, const char *key) {
    host_stop(&process->memory, STOP_UNKNOWN_IMPORT,
              say(process->arena, "it asks the platform for %s, which Pipescope does not know", key));
}

static bool has_separate_cores(const Chip *chip) {
    return chip->family == FAMILY_A2 || chip->family == FAMILY_A5;
}

static const char *short_name(const Chip *chip) {
    switch (chip->family) {
    case FAMILY_A2: return text_starts_with(chip->name, "Ascend910_93") ? "Ascend910_93" : "Ascend910B";
    case FAMILY_A5: return text_starts_with(chip->name, "Ascend350") ? "Ascend350" : "Ascend950";
    case FAMILY_310B: return "Ascend310B";
    case FAMILY_310P: return "Ascend310P";
    default: return "Ascend910";
    }
}

// As the chip's file of platform_config has it; NULL where that has no such key.
static const char *resource(HostProcess *process, const char *key) {
    const Chip *chip = chip_of(process);
    if (same_word(key, "Short_SoC_version"))
        return short_name(chip);
    if (same_word(key, "SoC_version"))
        return chip->name;
    if (same_word(key, "core_type_list"))
        return has_separate_cores(chip)      ? "CubeCore,VectorCore"
               : chip->family == FAMILY_310P ? "AICore,VectorCore"
               : chip->family == FAMILY_310B ? "AICore,VectorCore,CubeCore"
                                             : "AICore";
    const struct {
        const char *key;
        uint32_t value;
    } numbers[] = {{"NpuArch", chip->architecture},
                   {"ai_core_cnt", chip->cores[CORE_CUBE]},
                   {"cube_core_cnt", chip->cores[CORE_CUBE]},
                   {"vector_core_cnt", chip->cores[CORE_VECTOR]},
                   {"cube_freq", chip->mhz},
                   {"ub_size", chip->ub_bytes},
                   {"l1_size", chip->l1_bytes},
                   {"l2_size", chip->l2_bytes},
                   {"l0_a_size", chip->l0a_bytes},
                   {"l0_b_size", chip->l0b_bytes},
                   {"l0_c_size", chip->l0c_bytes},
                   {"bt_size", chip->bias_table_bytes},
                   {"fb0_size", chip->fixpipe_buffer_bytes},
                   {"ddr_rate", chip->memory_rate},
                   {"l2_rate", chip->l2_rate},
                   {"ubblock_size", UB_BLOCK_BYTES},
                   {"vector_reg_width", VECTOR_REGISTER_BYTES}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (same_word(key, numbers[i].key))
            return numbers[i].value ? format_string(process->arena, "%u", numbers[i].value) : NULL;
    stop_at_question(process, key);
}

static const char *next_std_string(HostProcess *process) {
    const char *text = std_string_read(process, next_integer(process), import_is_cxx11(process));
    return text_as_utf8(process->arena, arena_string(process->arena, text));
}

static uint64_t get_resource(HostProcess *process) {
    next_integer(process);
    next_integer(process); // its section
    const char *value = resource(process, next_std_string(process));
    if (value)
        std_string_construct(process, next_integer(process), import_is_cxx11(process), value);
    return value != NULL;
}

static uint64_t next_memory(HostProcess *process) {
    next_integer(process);
    return host_load(&process->memory, next_integer(process), 4);
}

// PlatformAscendC also passes kinds of its own, and then asks for them by name.
static uint64_t get_memory_size(HostProcess *process) {
    const Chip *chip = chip_of(process);
    const uint64_t sizes[] = {chip->l0a_bytes, chip->l0b_bytes, chip->l0c_bytes,   chip->l1_bytes,
                              chip->l2_bytes,  chip->ub_bytes,  chip->memory_bytes};
    uint64_t memory = next_memory(process);
    if (memory == MEMORY_HBM && !chip->memory_bytes)
        stop_at_question(process, "memory_size");
    host_set_word(process, next_integer(process), 0, memory < COUNT_OF(sizes) ? sizes[memory] : 0);
    return 0;
}

static uint64_t get_memory_rate(HostProcess *process) {
    const Chip *chip = chip_of(process);
    uint64_t memory = next_memory(process);
    host_set_word(process, next_integer(process), 0,
                  memory == MEMORY_L2    ? chip->l2_rate
                  : memory == MEMORY_HBM ? chip->memory_rate
                                         : 0);
    return 0;
}

static uint64_t count_cores(HostProcess *process, bool are_vector_cores) {
    const Chip *chip = chip_of(process);
    return chip->cores[are_vector_cores && has_separate_cores(chip) ? CORE_VECTOR : CORE_CUBE];
}

// The runtime counts vector cores, also for a mixed kernel.
static uint64_t get_core_count(HostProcess *process) {
    const CannState *state = cann_state(process);
    return count_cores(process,
                       next_integer(process) != state->recounted_platform || state->counts_vector_cores);
}

static bool next_is_vector_type(HostProcess *process) {
    return MATCHES_ANY(same_word, next_std_string(process), "VectorCore", "AIV", "MIX_AIV",
                       "MIX_VECTOR_CORE");
}

static uint64_t get_core_count_by_type(HostProcess *process) {
    next_integer(process);
    return count_cores(process, next_is_vector_type(process));
}

static uint64_t set_core_type(HostProcess *process) {
    cann_state(process)->recounted_platform = next_integer(process);
    cann_state(process)->counts_vector_cores = next_is_vector_type(process);
    return 0;
}

// PlatformAscendCManager looks up this one function of the runtime, by name.
static uint64_t open_runtime(HostProcess *process) {
    if (strcmp(host_text(process, next_integer(process)), "libruntime.so") != 0)
        process_stop_at_import(process);
    return RUNTIME_HANDLE;
}

static uint64_t find_in_runtime(HostProcess *process) {
    if (next_integer(process) != RUNTIME_HANDLE ||
        strcmp(host_text(process, next_integer(process)), "rtGetSocVersion") != 0)
        process_stop_at_import(process);
    return cann_state(process)->chip_name_function;
}

uint64_t platform_copy_chip_name(HostProcess *process) {
    const char *name = chip_of(process)->name;
    uint64_t place = next_integer(process);
    if ((uint32_t)next_integer(process) <= strlen(name))
        return 1;
    memcpy(host_bytes(&process->memory, place, strlen(name) + 1), name, strlen(name) + 1);
    return 0;
}

static uint64_t get_chip_name(HostProcess *process) {
    return host_place_text(process, chip_of(process)->name);
}

const Import PLATFORM_IMPORTS[] = {{"_ZN2fe13PlatFormInfos*GetPlatformRes*ERKSsS2_RSs", get_resource},
                                   {"_ZN2fe13PlatFormInfos*GetPlatformRes*IcEEES8_RS6_", get_resource},
                                   {"_ZN2fe13PlatFormInfos15GetLocalMemSizeE*", get_memory_size},
                                   {"_ZN2fe13PlatFormInfos13GetLocalMemBwE*", get_memory_rate},
                                   {"_ZN*2fe13PlatFormInfos10GetCoreNumEv", get_core_count},
                                   {"_ZN*2fe13PlatFormInfos18GetCoreNumWithLockEv", get_core_count},
                                   {"_ZN2fe13PlatFormInfos16GetCoreNumByTypeE*", get_core_count_by_type},
                                   {"_ZN2fe13PlatFormInfos20SetCoreNumByCoreTypeE*", set_core_type},
                                   {"_ZN2fe19PlatformInfoManager*InstanceEv", cann_gives_blank},
                                   {"_ZN2fe19PlatformInfoManager*Init*", cann_gives_zero},
                                   {"_ZN2fe19PlatformInfoManager*PlatformInfos*", cann_gives_zero},
                                   {"dlopen", open_runtime},
                                   {"dlsym", find_in_runtime},
                                   {"dlclose", cann_gives_zero},
                                   {"rtGetSocVersion", platform_copy_chip_name},
                                   {"aclrtGetSocName", get_chip_name},
                                   {0}};
