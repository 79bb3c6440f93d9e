// Sections and functions, as they fill.
#include "isa/assembler/assembler.h"

#include <string.h>

enum { PAGE = 4096 };

// X29 to X31 are the frame pointer, the stack pointer and the link register.
#define FIXED_REGISTERS 0xe0000000U

uint32_t section_open(Assembler *as, ObjectSection section, bool has_address) {
    function_close(as);
    if (as->now.sections == LIMIT_OBJECT_SECTIONS)
        refuse(as, NULL,
               say(as->arena, "there are more sections than the limit of %d", LIMIT_OBJECT_SECTIONS));
    uint32_t index = as->now.section = as->now.sections++;
    if (index == as->object.sections.count) {
        LIST_ADD(as->arena, as->object.sections, section);
        LIST_ADD(as->arena, as->outputs, (SectionOutput){text_new(as->arena), has_address});
    }
    as->object.sections.items[index].size = 0;
    as->now.context = CONTEXT_MAIN;
    return index;
}

void section_switch(Assembler *as, bool is_code) {
    uint32_t *index = is_code ? &as->now.text_section : &as->now.data_section;
    if (*index == NONE) {
        ObjectSection section = {.name = is_code ? ".text" : ".data",
                                 .type = OBJECT_PROGBITS,
                                 .flags = OBJECT_ALLOCATED | (is_code ? OBJECT_EXECUTABLE : OBJECT_WRITABLE),
                                 .alignment = is_code ? WORD_BYTES : PAGE};
        *index = section_open(as, section, false);
    } else if (*index != as->now.section) {
        function_close(as);
    }
    as->now.section = *index;
}

static ObjectSection *current_section(Assembler *as) {
    if (as->now.section == NONE)
        section_switch(as, true);
    return &as->object.sections.items[as->now.section];
}

static void note_source_line(Assembler *as, uint32_t offset, size_t size) {
    Progress *now = &as->now;
    if (!now->emitted.count || LIST_LAST(now->emitted).line != as->line)
        LIST_ADD(as->arena, now->emitted, (Emitted){as->line, now->section, offset, 0});
    LIST_LAST(now->emitted).bytes += size;
    memcpy(LIST_LAST(now->emitted).operands, now->operands, sizeof now->operands);
}

void output_bytes(Assembler *as, const void *bytes, size_t size) {
    ObjectSection *section = current_section(as);
    if (size > LIMIT_ASSEMBLED_BYTES - as->now.total_bytes)
        refuse(as, NULL,
               say(as->arena, "the program is larger than the limit of %s",
                   byte_size(as->arena, LIMIT_ASSEMBLED_BYTES)));
    if (bytes && section->type == OBJECT_NOBITS)
        refuse(as, NULL,
               say(as->arena, "this section is not stored in the file, so it can hold only .space"));
    if (as->pass == PASS_BYTES && size && section->type != OBJECT_NOBITS) {
        Text *text = &as->outputs.items[as->now.section].bytes;
        LIST_RESERVE(as->arena, *text, text->count + size + 1);
        if (bytes)
            memcpy(text->items + text->count, bytes, size);
        else
            memset(text->items + text->count, 0, size);
        text->count += size;
        section->bytes = (const uint8_t *)text->items;
        if (section->flags & OBJECT_EXECUTABLE)
            note_source_line(as, section->size, size);
    }
    section->size += size;
    as->now.total_bytes += size;
    as->now.has_emitted = true;
}

void output_number(Assembler *as, uint64_t number, size_t size) {
    uint8_t bytes[8];
    store_little_endian(bytes, number, size);
    output_bytes(as, bytes, size);
}

uint32_t output_offset(Assembler *as) {
    return current_section(as)->size;
}

Value output_address(Assembler *as, uint32_t section, uint64_t offset) {
    if (as->pass != PASS_BYTES)
        return (Value){.is_late = true};
    return (Value){.number = as->object.sections.items[section].address + offset,
                   .is_late = true,
                   .section = section + 1};
}

Value output_here(Assembler *as) {
    uint32_t offset = output_offset(as);
    return output_address(as, as->now.section, offset);
}

// Nothing is saved on a call, so a subroutine's variables get registers that no other function has.
static void reset_registers(Progress *now, uint32_t named, bool is_subroutine) {
    now->in_subroutine = is_subroutine;
    now->taken = FIXED_REGISTERS | named | (is_subroutine ? now->handed_out : now->kept_for_subroutines);
}

void function_open(Assembler *as, AsmSpan label, ObjectFunction function, bool is_subroutine) {
    function_close(as);
    if (!(current_section(as)->flags & OBJECT_EXECUTABLE))
        section_switch(as, true);
    Progress *now = &as->now;
    if (output_offset(as) % WORD_BYTES)
        refuse(as, NULL, say(as->arena, "code must start at a multiple of 4 bytes; put .align 4 before it"));
    // The halves of a mixed kernel have one name, and so may functions that are local to different sources.
    const Definition *old = span_is_name(label) ? name_find(as, label) : NULL;
    if (old && old->pass != as->pass) {
        label_define(as, label);
        now->function_name = name_number(as, label);
    }
    function.section = now->section;
    function.offset = output_offset(as);
    now->function = as->object.functions.count;
    LIST_ADD(as->arena, as->object.functions, function);
    now->context = function.is_simt ? CONTEXT_SIMT : CONTEXT_MAIN;
    reset_registers(now, as->named_registers, is_subroutine);
}

void function_close(Assembler *as) {
    Progress *now = &as->now;
    if (now->open_blocks.count) {
        const AsmBlock *block = &LIST_LAST(now->open_blocks);
        refuse(as, block->where,
               block->is_loop ? say(as->arena, "this for has no endfor")
                              : say(as->arena, "this if has no endif"));
    }
    if (now->function != NONE) {
        ObjectFunction *function = &as->object.functions.items[now->function];
        function->size = output_offset(as) - function->offset;
        if (now->function_name != NONE)
            as->definitions.items[now->function_name].size = function->size;
    }
    now->function = now->function_name = NONE;
    now->context = CONTEXT_MAIN;
    now->scope++;
    memset(now->buffer_ends, 0, sizeof now->buffer_ends);
    reset_registers(now, as->named_registers, false);
}

// Where code has grown into a section with an address of its own, that one and those above it move up by
// whole pages, so that offsets within a page stay right.
void output_lay_out(Assembler *as) {
    uint64_t end = 0, code_start = 0, code_end = 0, moved = 0;
    for (size_t i = 0; i < as->object.sections.count && !as->object.is_relocatable; i++) {
        ObjectSection *section = &as->object.sections.items[i];
        // Per-core globals have an address space of their own.
        if (!(section->flags & OBJECT_ALLOCATED) || starts_with_word(section->name, ".bl"))
            continue;
        if (!as->outputs.items[i].has_address) {
            section->address = round_up(end, MAX(section->alignment, 1));
        } else if (section->address + moved > code_start) {
            if (section->address + moved < code_end)
                moved = round_up(code_end - section->address, PAGE);
            section->address += moved;
        }
        end = MAX(end, section->address + section->size);
        if (section->flags & OBJECT_EXECUTABLE) {
            code_start = section->address;
            code_end = section->address + section->size;
        }
    }
}
