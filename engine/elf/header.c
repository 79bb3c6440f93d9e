#include "base/text.h"
#include "elf/embedded.h"
#include "elf/loader.h"

#include <string.h>

enum { CLASS_OFFSET = 4, ORDER_OFFSET = 5, MACHINE_OFFSET = 18, BIG_ENDIAN_ORDER = 2, LONGEST_NAME = 16384 };

static const struct {
    uint32_t number;
    const char *name;
} MACHINES[] = {
    {3, "x86"},         {8, "MIPS"},     {20, "PowerPC"},  {21, "PowerPC 64"}, {22, "s390"},
    {40, "32-bit Arm"}, {62, "x86-64"},  {164, "Hexagon"}, {183, "AArch64"},   {190, "NVIDIA CUDA"},
    {224, "AMD GPU"},   {243, "RISC-V"}, {247, "BPF"},     {258, "LoongArch"}, {MACHINE_ASCEND, "Ascend"},
};

static uint32_t machine_number(Bytes bytes) {
    if (!bytes_hold(bytes, MACHINE_OFFSET, 2))
        return 0;
    const uint8_t *at = bytes.data + MACHINE_OFFSET;
    return bytes.data[ORDER_OFFSET] == BIG_ENDIAN_ORDER ? (uint32_t)(at[0] << 8 | at[1])
                                                        : (uint32_t)load_little_endian(at, 2);
}

bool elf_is_elf(Bytes bytes) {
    return bytes_start_with(bytes, "\177ELF", 4);
}

bool elf_is_64_bit_little_endian(Bytes bytes) {
    return elf_is_elf(bytes) && bytes.size > ORDER_OFFSET && bytes.data[CLASS_OFFSET] == 2 &&
           bytes.data[ORDER_OFFSET] == 1;
}

bool elf_is_device(Bytes bytes) {
    return elf_is_64_bit_little_endian(bytes) && machine_number(bytes) == MACHINE_ASCEND;
}

bool elf_is_for_host(Bytes bytes) {
    return elf_is_elf(bytes) && bytes.size >= ELF_HEADER_BYTES && machine_number(bytes) != MACHINE_ASCEND;
}

const char *elf_machine_name(Arena *arena, Bytes bytes) {
    uint32_t number = machine_number(bytes);
    for (size_t i = 0; i < COUNT_OF(MACHINES); i++)
        if (MACHINES[i].number == number)
            return MACHINES[i].name;
    return format_string(arena, "e_machine 0x%x", number);
}

static uint32_t field(const uint8_t *at, size_t size) {
    return (uint32_t)load_little_endian(at, size);
}

FileHeader elf_file_header(const uint8_t *at) {
    return (FileHeader){.type = field(at + 16, 2),
                        .machine = field(at + MACHINE_OFFSET, 2),
                        .table_offset = load_little_endian(at + 40, 8),
                        .flags = field(at + 48, 4),
                        .table_entry_bytes = field(at + 58, 2),
                        .section_count = field(at + 60, 2),
                        .names_section = field(at + 62, 2)};
}

SectionHeader elf_section_header(const uint8_t *at) {
    return (SectionHeader){.name = field(at, 4),
                           .type = field(at + 4, 4),
                           .flags = load_little_endian(at + 8, 8),
                           .address = load_little_endian(at + 16, 8),
                           .offset = load_little_endian(at + 24, 8),
                           .size = load_little_endian(at + 32, 8),
                           .link = field(at + 40, 4),
                           .info = field(at + 44, 4),
                           .alignment = load_little_endian(at + 48, 8)};
}

const char *elf_string(Bytes table, uint64_t offset) {
    if (offset >= table.size)
        return NULL;
    const uint8_t *start = table.data + offset;
    return memchr(start, 0, MIN(table.size - (size_t)offset, LONGEST_NAME)) ? (const char *)start : NULL;
}
