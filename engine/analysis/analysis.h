// An analysis is a pure function of files and a setup, so storing those two stores it (docs/api.md).
#pragma once

#include "analysis/inputs.h"
#include "base/json.h"
#include "schedule/finding.h"
#include "schedule/graph.h"
#include "schedule/schedule.h"

typedef struct Stage Stage;

// Something among the files that can be analysed: a kernel, a task graph, a log.
typedef struct {
    const Stage *source; // the stage that listed it
    const Input *input;  // the chief file
    const char *name;    // such as a kernel's; with the file's path it makes the id
    const char *title;
    const char *detail; // or NULL
    // The highest is analysed when the setup names none. A task graph has 30, a kernel 20, a profile 10.
    int priority;
    bool is_superseded; // another of its name is the whole or the working build of it
    const char *id;     // filled in by subjects_list
} Subject;

typedef LIST(Subject) Subjects;

// A line in the details of an event.
typedef struct {
    const char *name, *value;
} Detail;

typedef struct {
    const char *title;
    LIST(Detail) details;
    const char *opens; // JSON: members to add to the setup to look inside this event, or NULL
} EventDetails;

typedef struct Analysis {
    Arena *arena;
    const char *id;
    const cJSON *setup;
    Inputs inputs;
    Subject subject;
    LIST(const Schedule *) schedules; // the first is shown first; there may be none
    Findings findings;
    Strings notes;      // what a reader should know about the files, such as a log that was cut off
    Strings incomplete; // why it was not checked in full; if there is any reason, no gate passes it

    // What the stages found. Each is NULL until its stage has run, and where that does not apply.
    const struct KernelData *data;
    const struct OperatorRun *operator_run;
    const struct KernelModel *kernel;
    struct LaunchOrigin *launch_origin;
    const struct CheckedResults *results;
    const struct Floor *floor;
    const struct ZoomedBlock *zoom;
    const struct KernelChecks *checks;
    const struct SourceLines *source_lines;
    const struct TaskModel *tasks;
    struct Fusion *fusion;
    struct Profile *profile;
    Inputs profile_inputs;
    const struct Replays *replays;
    struct Stepper *stepper; // made by the first request that steps through a core
} Analysis;

// One step of an analysis; analysis/stages.c lists them in order. Every function is optional.
struct Stage {
    // A source has these two. It lists subjects of its kind, and takes part only in their analyses.
    const char *kind;
    void (*list)(Arena *arena, Inputs inputs, Subjects *subjects);
    // Allocates in analysis->arena.
    void (*analyse)(Analysis *analysis);
    void (*report)(const Analysis *analysis, Json report);
    void (*describe)(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details);
    // `name` is an id from the report's "graphs", and `open` lists the folded nodes to open. NULL for
    // another's.
    const Graph *(*graph)(Arena *arena, Analysis *analysis, const char *name, Strings open);
};

extern const Stage fusion_source, kernel_source, measured_source, operator_source, tasks_source;
// Ends with NULL.
extern const Stage *const STAGES[];

const char *subject_id(Arena *arena, const Subject *subject);
Subjects subjects_list(Arena *arena, Inputs inputs);
// A kernel also goes by its name in the source, and by its tiling key.
bool subject_is_named(Arena *arena, const Subject *subject, const char *name);
// Fails, with the cause, if there is none.
Subject subject_choose(Arena *arena, Inputs inputs, const cJSON *setup);
// The analysis lives in a new child of `arena`, and borrows the inputs.
Analysis *analysis_make(Arena *arena, Inputs inputs, const cJSON *setup);
void analysis_report(const Analysis *analysis, Json report);
EventDetails analysis_describe(Arena *arena, const Analysis *analysis, const Schedule *schedule,
                               uint32_t event);
const Graph *analysis_graph(Arena *arena, Analysis *analysis, const char *name, Strings open);

// A note on something that was given and not used, which also leaves the analysis incomplete.
void analysis_note_gap(Analysis *analysis, const char *sentence);
void details_add(Arena *arena, EventDetails *details, const char *name, const char *value);
// Lists a graph that can be asked for.
void report_offer_graph(Json report, const char *id, const char *title);
