// What a rule is given, and how it reports. A false alarm costs more than a miss: only `finding_fault` makes
// errors, and only from what rests on no assumed value, no tensor data and no inexact region.
#pragma once

#include "base/i18n.h"
#include "check/dependencies.h"
#include "findings/authorship.h"
#include "findings/checks.h"

// Advice that gains less, as a share of the time, is left out.
#define MIN_ADVICE_GAIN 0.01

// A finding before its events are looked up and its gain is simulated.
typedef struct {
    Finding finding;
    Indexes code_indexes;
    LIST(Place) places; // examples; without any, the longest event at the first instruction serves
    WhatIf what_if;
    double least_gain; // as a share of the launch's time, where MIN_ADVICE_GAIN is too little
    // Advice to share the work out anew has no edits. It sets its own gain, or else the part of its work that
    // each core would keep.
    double work_share;
    double
        least_share; // of its repeated work, that a core keeps however well it follows an ideal what-if; or 0
} FindingBuilder;

typedef struct {
    Arena *arena;   // for what is reported
    Arena *scratch; // freed when all rules have finished
    const KernelModel *model;
    const Run *run;
    Checked *checked;
    LIST(FindingBuilder *) builders;
    const GlobalCheck *global;
    const Floor *floor;
    Authorship *authorship;
    struct Simulator *simulator; // made when it is first needed
    Blocks blocks;
    bool is_thorough;
    bool gives_advice; // the launch ends, and was timed
    bool saw_all;      // the survey reached every operation of `blocks`

    // During the survey.
    const Block *block;
    uint8_t order_marks; // what the order of the block's operations rests on, so far
} Checks;

// One walk over the distinct blocks serves all rules. Every function is optional.
typedef struct {
    size_t state_bytes; // zeroed at the start
    bool is_advice;
    void (*start_block)(Checks *checks, void *state);
    void (*step)(Checks *checks, void *state, const Step *step, const Footprint *footprint);
    void (*dependency)(Checks *checks, void *state, const Step *step, const Dependency *dependency);
    void (*finish)(Checks *checks, void *state);
    bool only_accesses;  // `step` is spared what surely touches no memory
    bool only_unordered; // `dependency` is spared what is in order
} Rule;

void survey(Checks *checks, const Rule *const *rules, size_t count);

// An error if `marks` is 0; else a warning that says what it rests on.
FindingBuilder *finding_fault(Checks *checks, const char *rule, uint8_t marks, const char *message,
                              const char *remedy);
FindingBuilder *finding_warning(Checks *checks, const char *rule, uint8_t marks, const char *message,
                                const char *remedy);
FindingBuilder *finding_advice(Checks *checks, const char *rule, const char *message, const char *remedy);
void finding_add_instruction(Checks *checks, FindingBuilder *builder, uint32_t code_index);
// Adds its instruction too.
void finding_add_place(Checks *checks, FindingBuilder *builder, Place place);
// `variant` is NULL for a rule that has one finding at most.
void finding_offer(Checks *checks, FindingBuilder *builder, const char *variant, const char *title,
                   double least_gain);
void finding_add_edit(Checks *checks, FindingBuilder *builder, Edit edit);
// The heaviest first.
void sort_instructions(Checks *checks, Indexes code_indexes, const double *weight_by_index);
// A limit of the method, which holds for any kernel of the kind.
void note_unchecked(Checks *checks, const char *sentence);
// A part of this launch that was not checked, so that no gate may pass it.
void note_incomplete(Checks *checks, const char *sentence);

// Occurrences that share a key make one finding. Past MAX_TALLIED keys, others of a key's group join its
// first.
enum { MAX_TALLIED = 8 };

typedef struct {
    Map by_key, first_of_group;
    LIST(FindingBuilder *) builders;
} Tally;

// Counts an occurrence at `code_index` in every copy of the block. False if it needs a builder, to be given
// to tally_start.
bool tally_count(Checks *checks, Tally *tally, uint32_t group, uint64_t key, uint32_t code_index);
void tally_start(Checks *checks, Tally *tally, uint32_t group, uint64_t key, FindingBuilder *builder);

// "VADD.f16 at 0x1a4"
const char *instruction_text(Checks *checks, uint32_t code_index);
// "VADD.f16 at 0x1a4 on block 3 vector"
const char *place_text(Checks *checks, Place place);
// As Ascend C spells it in PIPE_V or HardEvent::V_MTE3.
const char *ascend_pipe_name(Pipe pipe);
const char *hard_event_name(Checks *checks, Pipe producer, Pipe consumer);

// How often the critical path passes through the instruction.
uint32_t times_on_path(Checks *checks, uint32_t code_index);
double scalar_cycles_on_path(Checks *checks);
// In cycles of the whole launch; 0 if there is none, or it would hang.
double gain_of_edits(Checks *checks, Edits edits);
// Gives each piece of advice its gain, and leaves out what gains too little.
void simulate_gains(Checks *checks);
