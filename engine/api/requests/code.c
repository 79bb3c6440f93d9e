// The listing, a range of words at a time.
#include "analysis/kernel/kernel.h"
#include "api/session.h"

static void add_line(Request *request, const KernelModel *model, uint32_t code_index, Json lines) {
    const Program *program = model->program;
    const Instruction *instruction = &program->code[code_index];
    uint64_t address = program_address(program, code_index);
    Json line = json_add_object(lines, NULL);
    json_add_integer(line, "slot", code_index);
    json_add_hex(line, "address", address);
    json_add_string(line, "word", format_string(request->arena, "0x%08x", instruction->word));
    Text text = text_new(request->arena);
    program_print_instruction(&text, program, code_index);
    json_add_string(line, "text", text_string(&text));
    json_add_string(line, "pipe", pipe_name(instruction->pipe));
    const Run *run = model->run ? model->run : model->untimed_run;
    json_add_integer(line, "executions", run ? (int64_t)run->executions[code_index] : 0);
    json_add_rounded(line, "cycles", model->timing ? model->timing->instruction_cycles[code_index] : 0, 0);
    const Function *function = elf_function_at(model->file, address);
    if (function && function->address == address)
        json_add_string(line, "function", function->name);
    if (has_fixed_target(instruction))
        json_add_hex(line, "target", address + (uint64_t)((int64_t)instruction->offset * WORD_BYTES));
}

static void code(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *model = analysis->kernel;
    if (!model)
        fail(request->arena, "%s is no kernel, so it has no code", analysis->subject.title);
    const Program *program = model->program;
    uint64_t first = json_count_or(request->arena, request->name, request->json, "first", 0, UINT32_MAX);
    uint64_t count =
        json_count_or(request->arena, request->name, request->json, "count", program->code_words, UINT32_MAX);
    bool executed_only = json_bool_or(request->arena, request->name, request->json, "executed_only", false);
    uint32_t hottest = 0;
    for (uint32_t code_index = 0; model->timing && code_index < program->code_words; code_index++)
        if (model->timing->instruction_cycles[code_index] > model->timing->instruction_cycles[hottest])
            hottest = code_index;
    double most_cycles = model->timing ? model->timing->instruction_cycles[hottest] : 0;
    if (most_cycles > 0)
        json_add_hex(request->answer, "hottest", program_address(program, hottest));
    json_add_integer(request->answer, "slots", program->code_words);
    json_add_hex(request->answer, "base", program->base);
    json_add_rounded(request->answer, "most_cycles", most_cycles, 0);
    Json lines = json_add_array(request->answer, "lines");
    for (uint64_t code_index = first; code_index < MIN(first + count, program->code_words); code_index++)
        if (executed_only ? model->run && model->run->executions[code_index]
                          : program->code[code_index].length)
            add_line(request, model, (uint32_t)code_index, lines);
}

const RequestType code_requests[] = {{"code", code}, {0}};
