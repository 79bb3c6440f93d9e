#include "measured/log_model.h"

static LoggedInstruction logged(const LogLine *line) {
    LoggedInstruction instruction = {.address = line->pc, .word = line->word};
    if (operand_number(line->operands, "XD:", &instruction.results[0]))
        instruction.result_count = 1;
    else if (operand_number(line->operands, "XI:", &instruction.results[0]) &&
             operand_number(line->operands, "XJ:", &instruction.results[1]))
        instruction.result_count = 2;
    instruction.has_target = operand_number(line->operands, "Target PC:", &instruction.target);
    instruction.has_flag_number = operand_number(line->operands, "FLAG ID:", &instruction.flag_number);
    return instruction;
}

LogModel log_model(Arena *arena, const CoreLogs *core, CoreKind kind, const Chip *chip,
                   TimingOptions options) {
    LIST(LoggedInstruction) lines = {0};
    Map first_pipes = {0};
    LIST_EACH (index, core->executions) {
        const LogLine *line = &core->finishes->lines.items[*index];
        // A write of a special register that goes to two pipes has a line for each.
        if (map_get(&first_pipes, line->pc) == NONE)
            map_put(arena, &first_pipes, line->pc, line->pipe);
        if (map_get(&first_pipes, line->pc) == line->pipe)
            LIST_ADD(arena, lines, logged(line));
    }
    uint64_t entry = (core->starts ? core->starts : core->finishes)->lines.items[0].pc;
    LogModel model = {replay_log(arena, chip, kind, entry, lines.items, lines.count), options};
    model.timing = timing_run(arena, model.replay.run, &model.options);
    return model;
}
