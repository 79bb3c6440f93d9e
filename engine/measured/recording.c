#include "measured/recording.h"

#include "base/text.h"

#include <string.h>

// The 950's vector engine has several lanes, which keep their own names.
static const struct {
    const char *spelling;
    Pipe pipe;
    bool keeps_name;
} SPELLINGS[] = {
    {"SCALAR", PIPE_SCALAR},
    {"SCALARLDST", PIPE_SCALAR},
    {"FC", PIPE_FLOWCTRL},
    {"FLOWCTRL", PIPE_FLOWCTRL},
    {"VEC", PIPE_VECTOR},
    {"VECTOR", PIPE_VECTOR},
    {"CUBE", PIPE_CUBE},
    {"MTE1", PIPE_MTE1},
    {"MTE2", PIPE_MTE2},
    {"MTE3", PIPE_MTE3},
    {"FIXP", PIPE_FIXP},
    {"FIXPIPE", PIPE_FIXP},
    {"ALL", PIPE_ALL},
    {"PUSHQ", PIPE_VECTOR, true},
    {"RVECEX", PIPE_VECTOR, true},
    {"RVECLD", PIPE_VECTOR, true},
    {"RVECST", PIPE_VECTOR, true},
    {"RVECLP", PIPE_VECTOR, true},
    {"RVECSU", PIPE_VECTOR, true},
    {"CACHEMISS", PIPE_NONE, true},
};

bool track_for_pipe(const char *name, size_t length, Track *track) {
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        if (strlen(SPELLINGS[i].spelling) != length || !starts_with_word(name, SPELLINGS[i].spelling))
            continue;
        track->pipe = SPELLINGS[i].pipe;
        track->name = SPELLINGS[i].keeps_name ? SPELLINGS[i].spelling : pipe_name(track->pipe);
        return true;
    }
    return false;
}

// Spaces in the key are optional in the text: the simulator's reports remove them.
static const char *after_key(const char *at, const char *end, const char *key) {
    for (; *key; key++) {
        if (at < end && (*at == *key || (*key >= 'A' && *key <= 'Z' && *at == *key - 'A' + 'a')))
            at++;
        else if (*key != ' ')
            return NULL;
    }
    return at;
}

Slice operand_value(Slice text, const char *key) {
    for (uint32_t i = 0; i < text.length; i++) {
        const char *end = text.start + text.length, *value = after_key(text.start + i, end, key);
        if (!value)
            continue;
        const char *stop = value;
        while (stop < end && *stop != ',' && *stop != ' ' && *stop != '"')
            stop++;
        return (Slice){value, (uint32_t)(stop - value)};
    }
    return (Slice){"", 0};
}

static Pipe operand_pipe(Slice operands, const char *key) {
    Slice name = operand_value(operands, key);
    Track track;
    return track_for_pipe(name.start, name.length, &track) ? track.pipe : PIPE_NONE;
}

Pipe flag_pipe(const char *name, Slice operands) {
    if (same_word(name, "SET_FLAG"))
        return operand_pipe(operands, "PIPE:");
    return same_word(name, "WAIT_FLAG") ? operand_pipe(operands, "TRIGGER PIPE:") : PIPE_NONE;
}

typedef enum { ROLE_WORK, ROLE_SYNC, ROLE_SET, ROLE_WAIT } Role;

static Role role_of(const char *name) {

    if (same_word(name, "SET_FLAG"))
        return ROLE_SET;
    if (same_word(name, "WAIT_FLAG"))
        return ROLE_WAIT;
    bool is_sync = MATCHES_ANY(starts_with_word, name, "SET_FLAG", "WAIT_", "HSET_FLAG", "HWAIT_FLAG", "BAR",
                               "SET_CROSS", "SET_INTRA", "GET_BUF", "RLS_BUF");
    return is_sync ? ROLE_SYNC : ROLE_WORK;
}

typedef struct {
    uint64_t flag; // core, both pipes and number
    Role role;
    double time;
    uint32_t span;
} FlagUse;

static int compare_uses(const void *a, const void *b) {
    const FlagUse *left = a, *right = b;
    if (left->flag != right->flag)
        return COMPARE(left->flag, right->flag);
    return left->role != right->role ? COMPARE(left->role, right->role) : COMPARE(left->time, right->time);
}

static uint64_t flag_key(const Recording *recording, const RecordedSpan *span) {
    const char *core = recording->tracks.items[span->track].core;
    Slice text = {span->text, span->text_length}, number = operand_value(text, "FLAG ID:");
    uint64_t key =
        hash_mix(core ? hash_bytes(core, strlen(core)) : 0, hash_bytes(number.start, number.length));
    return hash_mix(key, operand_pipe(text, "PIPE:") * PIPE_COUNT + operand_pipe(text, "TRIGGER PIPE:"));
}

// The nth wait on a flag uses up its nth set.
static void pair_flags(Recording *recording, const FlagUse *uses, size_t count) {
    size_t next_set = 0;
    for (size_t i = 0; i < count; i++) {
        if (uses[i].flag != uses[next_set].flag)
            next_set = i;
        if (uses[i].role != ROLE_WAIT || uses[next_set].role != ROLE_SET)
            continue;
        RecordedSpan *wait = &recording->spans.items[uses[i].span];
        wait->cause = uses[next_set++].span;
        wait->reason = REASON_FLAG;
    }
}

void recording_link_flags(Arena *arena, Recording *recording) {
    Arena *scratch = arena_new(arena);
    Role *roles = NEW_ARRAY(scratch, Role, recording->labels.list.count);
    for (size_t i = 0; i < recording->labels.list.count; i++)
        roles[i] = role_of(recording->labels.list.items[i]);
    LIST(FlagUse) uses = {0};
    for (uint32_t i = 0; i < recording->spans.count; i++) {
        RecordedSpan *span = &recording->spans.items[i];
        Role role = roles[span->label];
        if (role != ROLE_WORK)
            span->kind = EVENT_SYNC;
        if (role >= ROLE_SET && operand_value((Slice){span->text, span->text_length}, "FLAG ID:").length)
            LIST_ADD(scratch, uses, (FlagUse){flag_key(recording, span), role, span->end, i});
    }
    LIST_SORT(scratch, uses, compare_uses);
    pair_flags(recording, uses.items, uses.count);
    arena_free(scratch);
}
