// The chain of events that sets a schedule's length, and what that time went on.
// It is walked back from the last end through each event's cause. An event counts from its start to the
// earlier of its end and its successor's start, and a gap goes to the reason for which the successor waited.
// So the steps cover the whole time exactly once.
#pragma once

#include "schedule/schedule.h"

// A node of a graph is marked as critical from this part of the time on. A pipeline's first and last trips
// put nearly every node on the path for a moment.
#define CRITICAL_SHARE 0.02

typedef struct {
    uint32_t event;
    double gap;        // before `start`, in which no event of the path ran
    double start, end; // the part of the event that counts
    double cycles;     // that it stands for
} CriticalStep;

typedef enum {
    SHARE_WORK, // of the lanes with one name, or of all summaries
    SHARE_SYNC, // flags and barriers taking effect
    SHARE_WAIT, // stalls and gaps, for one reason
    SHARE_DONE, // a lane's time after its last event; never on the critical path
} ShareKind;

typedef struct {
    ShareKind kind;
    const char *name; // the lane's name, "summary", "sync", or the reason's name in JSON
    Pipe pipe;        // PIPE_NONE but for work
    Reason reason;    // for SHARE_WAIT
    double cycles;
    bool is_on_path;
    bool is_summary; // work of any pipe, whose events were not kept
} Share;

typedef struct {
    LIST(CriticalStep) steps; // earliest first
    LIST(Share) shares;       // largest first; they sum to the schedule's cycles
} CriticalPath;

CriticalPath critical_path(Arena *arena, const Schedule *schedule);

// For people, such as "MTE2 work" or "waiting for a flag".
const char *share_text(Arena *arena, const Share *share);
const char *share_kind_name(ShareKind kind);

// The lane with most work, whose busy time the schedule would take if nothing ever waited. NULL if none
// works.
const Lane *busiest_lane(const Schedule *schedule);
