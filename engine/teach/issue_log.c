#include "teach/issue_log.h"

#include "trace/path.h"

enum { STEPS_PER_MARK = 128 };

typedef struct {
    Arena *arena;
    const Run *run;
    const Trace *trace;
    Place next;
    IssueLog log;
    Issue last;
} Recorder;

static void record(void *user, uint32_t code_index, int64_t time) {
    Recorder *recorder = user;
    IssueLog *log = &recorder->log;
    if (log->count % STEPS_PER_MARK == 0) {
        LIST_ADD(recorder->arena, log->marks, (IssueMark){{code_index, time}, log->changes.count});
    } else {
        LIST_RESERVE(recorder->arena, log->changes, log->changes.count + (size_t)2 * PATH_NUMBER_BYTES);
        uint8_t *end = log->changes.items + log->changes.count;
        end = path_put(end, path_jump_number(recorder->last.code_index, code_index));
        end = path_put(end, (uint32_t)MIN(time - recorder->last.time, (int64_t)UINT32_MAX));
        log->changes.count = (size_t)(end - log->changes.items);
    }
    if (recorder->next.position < recorder->trace->ops.count &&
        place_op(recorder->run, recorder->next)->code_index == code_index) {
        LIST_ADD(recorder->arena, log->op_steps, log->count);
        recorder->next = place_after(recorder->run, recorder->next);
    }
    recorder->last = (Issue){code_index, time};
    log->count++;
}

IssueLog issue_log_make(Arena *arena, const KernelModel *model, uint32_t trace) {
    Recorder recorder = {arena, model->run, &model->run->traces.items[trace], {trace}};
    TimingOptions options = model->options;
    options.event_budget = 0;
    options.on_issue = (IssueListener){record, &recorder, trace};
    Arena *scratch = arena_new(arena);
    timing_run(scratch, model->run, &options);
    arena_free(scratch);
    return recorder.log;
}

Issue issue_log_at(const IssueLog *log, uint64_t step) {
    const IssueMark *mark = &log->marks.items[step / STEPS_PER_MARK];
    Issue issue = mark->issue;
    if (step % STEPS_PER_MARK == 0)
        return issue;
    const uint8_t *next = log->changes.items + mark->offset;
    for (uint64_t left = step % STEPS_PER_MARK; left; left--) {
        issue.code_index = path_jump_target(issue.code_index, path_take(&next));
        issue.time += path_take(&next);
    }
    return issue;
}

uint64_t issue_log_count_by(const IssueLog *log, int64_t time) {
    uint64_t low = 0, high = log->count;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (issue_log_at(log, middle).time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
