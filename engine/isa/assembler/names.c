// Labels, constants, variables, buffers and arguments share one set of names, in which case matters.
#include "isa/assembler/assembler.h"

uint32_t name_number(Assembler *as, AsmSpan name) {
    uint32_t number = names_add_substring(as->arena, &as->names, name.start, name.end - name.start);
    if (number == as->definitions.count)
        LIST_ADD(as->arena, as->definitions, (Definition){0});
    return number;
}

Definition *name_find(Assembler *as, AsmSpan name) {
    uint32_t number = name_number(as, name);
    Definition *definition = &as->definitions.items[number];
    bool is_in_scope =
        definition->pass == as->pass && (!definition->scope || definition->scope == as->now.scope);
    return definition->kind == NAME_LABEL || (definition->kind != NAME_FREE && is_in_scope) ? definition
                                                                                            : NULL;
}

uint32_t name_define(Assembler *as, AsmSpan name, NameKind kind, Value value, uint32_t scope) {
    if (!span_is_name(name) || span_is(name, "."))
        refuse(as, name.start, say(as->arena, "a name is needed here"));
    if (span_numbered(name, "X") < REGISTER_COUNT)
        refuse(as, name.start,
               say(as->arena, "%s is a register, so it cannot name anything else", span_string(as, name)));
    const Definition *old = name_find(as, name);
    if (old && (kind != NAME_LABEL || old->pass == as->pass))
        refuse(as, name.start, say(as->arena, "the name %s is already in use", span_string(as, name)));
    uint32_t number = name_number(as, name);
    Definition *definition = &as->definitions.items[number];
    *definition = (Definition){kind, as->pass, scope, value, definition->size};
    return number;
}

void label_define(Assembler *as, AsmSpan name) {
    uint32_t offset = output_offset(as);
    name_define(as, name, NAME_LABEL, (Value){.number = offset, .section = as->now.section + 1}, 0);
}

Value name_value(Assembler *as, AsmSpan name) {
    if (span_is(name, "."))
        return output_here(as);
    uint32_t number = span_numbered(name, "X");
    if (number < REGISTER_COUNT)
        return (Value){.number = number, .in_register = true};
    const Definition *definition = name_find(as, name);
    if (definition && definition->kind == NAME_VALUE)
        return definition->value;
    if (definition && definition->kind == NAME_ARGUMENT)
        return argument_load(as, &as->now.arguments.items[definition->value.number]);
    if (definition)
        return output_address(as, definition->value.section - 1, definition->value.number);
    if (span_special_register(name) == NONE)
        refuse(as, name.start, say(as->arena, "%s is not defined here", span_string(as, name)));
    Value result = scratch_register(as);
    EMIT(as, "MOV", VALUE(result), {.word = name});
    return result;
}
