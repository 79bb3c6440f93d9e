#include "report/comparison_json.h"

#include "base/i18n.h"
#include "report/findings_json.h"
#include "report/values_json.h"

#include <math.h>
#include <string.h>

static const char *const KEYS[VERSION_COUNT] = {"old", "new"};
static const double NOTABLE_OVERLAP_CHANGE = 0.1, NOTABLE_WORK_CHANGE = 0.005;

static const cJSON *run_member(const Compared *side, const char *key) {
    return json_get(json_get(side->report, "run"), key);
}

static void side_to_json(const Compared *side, Json json) {
    static const char *const COPIED[] = {"outcome",
                                         "stop_cause",
                                         "chip",
                                         "blocks",
                                         "gm_read_bytes",
                                         "gm_write_bytes",
                                         "gm_scalar_write_bytes",
                                         "macs",
                                         "assumed",
                                         "is_lower_bound"};
    json_add_string(json, "title", side->title);
    json_add_string(json, "file", side->file);
    for (size_t i = 0; i < COUNT_OF(COPIED); i++)
        json_add_copy(json, COPIED[i], run_member(side, COPIED[i]));
    if (!side->schedule)
        return;
    json_add_string(json, "schedule", side->schedule->id);
    json_add_string(json, "basis", basis_name(side->schedule->basis));
    json_add_rounded(json, "cycles", side->schedule->cycles, 0);
    if (side->schedule->mhz > 0)
        json_add_rounded(json, "microseconds", side->schedule->cycles / side->schedule->mhz, 4);
}

static void differences_to_json(Differences differences, Json list) {
    LIST_EACH (difference, differences) {
        Json row = json_add_object(list, NULL);
        json_add_string(row, "name", difference->name);
        json_add_string(row, "words", difference->words);
        if (difference->pipe != PIPE_NONE)
            json_add_string(row, "pipe", pipe_name(difference->pipe));
        for (int version = 0; version < VERSION_COUNT; version++)
            json_add_rounded(row, KEYS[version], difference->cycles[version], 0);
    }
}

static const char *verdict_of(Arena *arena, double percent) {
    if (percent == 0)
        return say(arena, "The new one takes the same time as the old.");
    int decimals = fabs(percent) < 1 ? 2 : 1;
    return percent > 0 ? say(arena, "The new one is slower: it takes %.*f%% more time.", decimals, percent)
                       : say(arena, "The new one is faster: it takes %.*f%% less time.", decimals, -percent);
}

static const char *with_bases(Arena *arena, const char *verdict, Basis before, Basis after) {
    if ((before == BASIS_MEASURED) == (after == BASIS_MEASURED))
        return verdict;
    return before == BASIS_MEASURED
               ? say(arena, "%s The old time is measured, and the new one modelled.", verdict)
               : say(arena, "%s The old time is modelled, and the new one measured.", verdict);
}

// In real time where both clocks are known, since chips differ in them.
static void add_verdict(const Compared sides[VERSION_COUNT], const Objections *objections, Json json) {
    Arena *arena = json.arena;
    const Schedule *before = sides[BEFORE].schedule, *after = sides[AFTER].schedule;
    const char *verdict;
    if (!before || !after || (before->cycles <= 0 && compared_ends(&sides[BEFORE]))) {
        verdict = say(arena, "The times cannot be compared, because one of the two has none.");
    } else if (!compared_ends(&sides[AFTER])) {
        verdict = compared_ends(&sides[BEFORE])
                      ? say(arena, "The new one does not run to its end, and the old one did.")
                      : say(arena, "Neither runs to its end.");
    } else if (!compared_ends(&sides[BEFORE])) {
        verdict = say(arena, "The new one runs to its end, and the old one did not.");
    } else {
        double clocks = schedule_clock_ratio(before, after);
        double percent = round(1e6 * (after->cycles * clocks / before->cycles - 1)) / 1e4;
        json_add_number(json, "change_percent", percent);
        bool is_bounded =
            run_member(&sides[BEFORE], "is_lower_bound") || run_member(&sides[AFTER], "is_lower_bound");
        verdict =
            objections->regressions.count ? say(arena, "The new one is broken, so its time means little.")
            : is_bounded
                ? say(arena, "The times cannot be compared, because one of the two is only a lower bound.")
                : verdict_of(arena, percent);
        verdict = with_bases(arena, verdict, before->basis, after->basis);
    }
    json_add_string(json, "verdict", verdict);
}

static void add_overlap(const Schedule *const schedules[VERSION_COUNT], Json json, Json reasons) {
    Arena *arena = json.arena;
    double before = schedule_overlap(arena, schedules[BEFORE]),
           after = schedule_overlap(arena, schedules[AFTER]);
    Json overlap = json_add_object(json, "overlap");
    json_add_rounded(overlap, "old", before, 3);
    json_add_rounded(overlap, "new", after, 3);
    if (fabs(after - before) < NOTABLE_OVERLAP_CHANGE)
        return;
    json_add_string(
        reasons, NULL,
        after < before
            ? say(arena, "It lost overlap: pipes work side by side for %.0f%% of the time, down from %.0f%%.",
                  100 * after, 100 * before)
            : say(arena, "It gained overlap: pipes work side by side for %.0f%% of the time, up from %.0f%%.",
                  100 * after, 100 * before));
}

static void add_chief_cause(Differences causes, Json reasons) {
    Arena *arena = reasons.arena;
    const Difference *chief = causes.items;
    double change = causes.count ? round(chief->cycles[AFTER]) - round(chief->cycles[BEFORE]) : 0;
    if (change != 0)
        json_add_string(reasons, NULL,
                        say(arena, "The largest change on the critical path is in %s: %s%s cycles.",
                            chief->words, change > 0 ? "+" : "-", grouped(arena, (uint64_t)fabs(change))));
}

static bool differ_in(const Compared sides[VERSION_COUNT], const char *key) {
    double before = cJSON_GetNumberValue(run_member(&sides[BEFORE], key));
    return fabs(cJSON_GetNumberValue(run_member(&sides[AFTER], key)) - before) > NOTABLE_WORK_CHANGE * before;
}

// What makes the comparison less than fair.
static void add_cautions(const Compared sides[VERSION_COUNT], Json cautions) {
    Arena *arena = cautions.arena;
    const Schedule *before = sides[BEFORE].schedule, *after = sides[AFTER].schedule;
    if (json_first_child(run_member(&sides[BEFORE], "assumed")) ||
        json_first_child(run_member(&sides[AFTER], "assumed")))
        json_add_string(
            cautions, NULL,
            say(arena, "Some values were assumed. Give both a launch to compare like with like."));
    if (differ_in(sides, "gm_read_bytes") || differ_in(sides, "gm_write_bytes") ||
        differ_in(sides, "gm_scalar_write_bytes") || differ_in(sides, "macs"))
        json_add_string(cautions, NULL,
                        say(arena, "The two do not do the same work: their bytes or multiply-adds differ."));
    if (run_member(&sides[BEFORE], "is_lower_bound") || run_member(&sides[AFTER], "is_lower_bound"))
        json_add_string(
            cautions, NULL,
            say(arena, "Some operations are of unknown length, so a time is only a lower bound."));
    if (before && after && before->mhz != after->mhz && before->mhz > 0 && after->mhz > 0)
        json_add_string(cautions, NULL,
                        say(arena,
                            "The clocks differ, %.0f and %.0f MHz. The verdict is in real time, and the "
                            "tables are in each one's cycles.",
                            before->mhz, after->mhz));
    if (before && after && before->basis != after->basis)
        json_add_string(cautions, NULL,
                        say(arena, "The two times have different bases, such as measured and modelled."));
}

static void add_values(const Objections *objections, Json comparison) {
    Json values = json_add_object(comparison, "values");
    json_add_bool(values, "are_same", objections->sameness);
    Json tensors = json_add_array(values, "tensors");
    LIST_EACH (check, objections->results)
        result_check_to_json(check, json_add_object(tensors, NULL));
}

void comparison_to_json(Compared sides[VERSION_COUNT], Json comparison) {
    Arena *arena = comparison.arena;
    const char *basis = comparison_choose_basis(arena, sides);
    json_add_integer(comparison, "version", 1);
    for (int version = 0; version < VERSION_COUNT; version++)
        side_to_json(&sides[version], json_add_object(comparison, KEYS[version]));
    Findings appeared = findings_missing_from(arena, sides[AFTER].findings, sides[BEFORE].findings);
    Objections objections = comparison_objections(arena, sides, appeared);
    add_verdict(sides, &objections, comparison);
    json_add_strings(comparison, "regressions", objections.regressions);
    json_add_strings(comparison, "doubts", objections.doubts);
    Json reasons = json_add_array(comparison, "reasons");
    json_add_string(reasons, NULL, objections.sameness);
    json_add_string(reasons, NULL, basis);
    if (objections.results.count)
        add_values(&objections, comparison);
    add_cautions(sides, json_add_array(comparison, "cautions"));
    const Schedule *schedules[] = {sides[BEFORE].schedule, sides[AFTER].schedule};
    Differences pipes = {0}, causes = {0};
    if (json_get(comparison.node, "change_percent")) {
        pipes = compare_pipes(arena, schedules);
        causes = compare_causes(arena, schedules);
        add_overlap(schedules, comparison, reasons);
        add_chief_cause(causes, reasons);
    }
    differences_to_json(pipes, json_add_array(comparison, "pipes"));
    differences_to_json(causes, json_add_array(comparison, "causes"));
    Json findings = json_add_object(comparison, "findings");
    findings_to_json(appeared, json_add_array(findings, "appeared"));
    findings_to_json(findings_missing_from(arena, sides[BEFORE].findings, sides[AFTER].findings),
                     json_add_array(findings, "gone"));
    const KernelModel *models[] = {sides[BEFORE].kernel, sides[AFTER].kernel};
    if (models[BEFORE] && models[AFTER])
        code_diff_to_json(models, json_add_object(comparison, "code"));
}
