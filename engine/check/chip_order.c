#include "check/chip_order.h"

#include "trace/cross_core.h"

enum { ROOM_WORDS = 40000000, MAX_UNFOLDED_OPERATIONS = 32000000 };

// An operation by which a block tells others how far it is, or learns that of them.
typedef struct {
    uint32_t position;
    enum { SETS_ROUND, AWAITS_ROUND, SENDS, RECEIVES } kind;
    uint64_t key;          // the round; for RECEIVES, its first handover
    const uint32_t *known; // what its track has learnt by then: a word for each track of the chip, or NULL
    uint32_t turn;         // at which that was learnt
} Contact;

typedef struct {
    LIST(Contact) contacts; // by position
    size_t made;
} ContactTrack;

// What the senders of a message, or of a round's sets, have finished.
typedef struct {
    uint32_t *known;
    uint32_t senders;
} Tidings;

struct ChipOrder {
    Arena *arena;
    const Run *run;
    const Run *folded; // whose places are asked about; NULL if that is `run`
    bool *is_kept;
    uint64_t room;
    Map by_behaviour;
    LIST(const BlockClocks *) behaviours;
    const BlockClocks **of_block;

    ContactTrack *tracks; // CORE_TRACKS for each trace; NULL if blocks never meet
    size_t width;
    Map rounds, messages; // to indexes in `tidings`
    LIST(Tidings) tidings;
    uint32_t turns;
};

static const BlockClocks *clocks_of(ChipOrder *order, uint32_t trace) {
    const BlockClocks **known = &order->of_block[order->run->traces.items[trace].block];
    if (*known)
        return *known;
    Block block = block_of_trace(order->run, trace);
    uint32_t index = map_number(order->arena, &order->by_behaviour, block_behaviour(order->run, block));
    if (index == order->behaviours.count)
        LIST_ADD(order->arena, order->behaviours,
                 block_clocks(order->arena, order->run, block, order->is_kept, &order->room));
    return *known = LIST_AT(order->behaviours, index);
}

static size_t chip_track(const Run *run, Place place) {
    return (size_t)place.trace * CORE_TRACKS + track_of(0, place_pipe(run, place));
}

static uint32_t finished_on(const Moment *moment, unsigned track) {
    bool is_own_scalar = track == moment->track - moment->track % CORE_TRACKS;
    return MAX(moment->clock[track], is_own_scalar ? moment->place.position : 0);
}

// The last contact on that track of the block that the moment comes after, or NULL. A pipe starts nothing
// before its own earlier contacts.
static const Contact *last_contact(const ChipOrder *order, const Moment *moment, unsigned track) {
    const ContactTrack *own = &order->tracks[(size_t)moment->first_trace * CORE_TRACKS + track];
    uint32_t end = track == moment->track ? moment->place.position + 1 : finished_on(moment, track);
    size_t low = 0;
    for (size_t high = own->made; low < high;) {
        size_t middle = (low + high) / 2;
        if (own->contacts.items[middle].position < end)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &own->contacts.items[low - 1] : NULL;
}

static bool waits_for_contact(const ChipOrder *order, const Moment *moment, unsigned track) {
    const ContactTrack *own = &order->tracks[(size_t)moment->first_trace * CORE_TRACKS + track];
    return own->made < own->contacts.count &&
           own->contacts.items[own->made].position <
               (track == moment->track ? moment->place.position : finished_on(moment, track));
}

static bool moment_at(ChipOrder *order, Place place, Moment *moment) {
    const Run *run = order->run;
    const BlockClocks *clocks = clocks_of(order, place.trace);
    uint32_t cores = run_block_cores(run), core = place.trace % cores, turn = 0;
    const Stamp *stamp = clocks ? block_stamp(clocks, core, place.position) : NULL;
    if (!stamp)
        return false;
    *moment = (Moment){place,
                       place.trace - core,
                       cores * CORE_TRACKS,
                       track_of(core, place_pipe(run, place)),
                       clocks->words.items + stamp->clock,
                       stamp->ordinal,
                       .marks = clocks->marks};
    for (unsigned track = 0; order->tracks && track < moment->tracks; track++) {
        const Contact *contact = last_contact(order, moment, track);
        turn = MAX(turn, contact ? contact->turn : 0);
        if (waits_for_contact(order, moment, track))
            return false;
    }
    moment->rank = (uint64_t)turn << 32 | stamp->step;
    return true;
}

static Place unfolded(const ChipOrder *order, Place place) {
    return order->folded ? (Place){place.trace, (uint32_t)place_rank(order->folded, place)} : place;
}

bool chip_moment(ChipOrder *order, Place place, Moment *moment) {
    return order->room && moment_at(order, unfolded(order, place), moment);
}

bool moment_follows(const ChipOrder *order, const Moment *moment, Place earlier) {
    earlier = unfolded(order, earlier);
    size_t awaited = chip_track(order->run, earlier),
           in_block = awaited - (size_t)moment->first_trace * CORE_TRACKS;
    if (in_block < moment->tracks && earlier.position < finished_on(moment, (unsigned)in_block))
        return true;
    for (unsigned track = 0; order->tracks && track < moment->tracks; track++) {
        const Contact *contact = last_contact(order, moment, track);
        if (contact && contact->known && earlier.position < contact->known[awaited])
            return true;
    }
    return false;
}

bool chip_order_is_complete(const ChipOrder *order) {
    return order->room > 0;
}

static uint32_t *new_clock(ChipOrder *order) {
    order->room -= MIN(order->room, order->width);
    return NEW_ARRAY(order->arena, uint32_t, order->width);
}

static void join(const ChipOrder *order, uint32_t *clock, const uint32_t *other) {
    for (size_t i = 0; other && i < order->width; i++)
        clock[i] = MAX(clock[i], other[i]);
}

static bool includes(const ChipOrder *order, const uint32_t *clock, const uint32_t *other) {
    for (size_t i = 0; other && i < order->width; i++)
        if (clock[i] < other[i])
            return false;
    return true;
}

static void tell(ChipOrder *order, Map *by_key, uint64_t key, const Moment *moment) {
    if (map_get(by_key, key) == NONE) {
        map_put(order->arena, by_key, key, (uint32_t)order->tidings.count);
        LIST_ADD(order->arena, order->tidings, (Tidings){new_clock(order)});
    }
    Tidings *tidings = &LIST_AT(order->tidings, map_get(by_key, key));
    uint32_t *own = tidings->known + (size_t)moment->first_trace * CORE_TRACKS;
    for (unsigned track = 0; track < moment->tracks; track++) {
        const Contact *contact = last_contact(order, moment, track);
        join(order, tidings->known, contact ? contact->known : NULL);
        own[track] =
            MAX(own[track], track == moment->track ? moment->place.position + 1 : finished_on(moment, track));
    }
    tidings->senders++;
}

// NULL until that many have told.
static const uint32_t *told(const ChipOrder *order, const Map *by_key, uint64_t key, uint32_t senders) {
    uint32_t index = map_get(by_key, key);
    return index != NONE && LIST_AT(order->tidings, index).senders >= senders
               ? LIST_AT(order->tidings, index).known
               : NULL;
}

static bool await_round(ChipOrder *order, const Trace *trace, Contact *contact) {
    const Run *run = order->run;
    const uint32_t *round =
        told(order, &order->rounds, contact->key, run->blocks * run->cores_per_block[trace->kind]);
    if (round && !includes(order, round, contact->known)) {
        uint32_t *both = new_clock(order);
        join(order, both, round);
        join(order, both, contact->known);
        round = both;
    }
    contact->known = round;
    return round != NULL;
}

static bool is_foreign_message(const Run *run, const Trace *reader, const Handover *handover) {
    return run->traces.items[handover->writer].block != reader->block &&
           run->polls[run->ops.items[reader->ops.items[handover->position]].code_index];
}

static bool receive(ChipOrder *order, const Trace *trace, Contact *contact) {
    const Handover *first = &trace->handovers.items[contact->key], *end = first;
    for (; end <= &LIST_LAST(trace->handovers) && end->position == contact->position; end++)
        if (is_foreign_message(order->run, trace, end) &&
            !told(order, &order->messages, position_key(end->writer, end->writer_position), 1))
            return false;
    uint32_t *known = new_clock(order);
    join(order, known, contact->known);
    for (; first < end; first++)
        join(order, known,
             told(order, &order->messages, position_key(first->writer, first->writer_position), 1));
    contact->known = known;
    return true;
}

// False if it must wait for another.
static bool make_next_contact(ChipOrder *order, size_t track) {
    ContactTrack *own = &order->tracks[track];
    Contact *contact = &own->contacts.items[own->made];
    Place place = {(uint32_t)(track / CORE_TRACKS), contact->position};
    const Trace *trace = &order->run->traces.items[place.trace];
    Moment moment;
    if (!moment_at(order, place, &moment))
        return false;
    contact->known = own->made ? contact[-1].known : NULL;
    contact->turn = own->made ? contact[-1].turn : 0;
    if (contact->kind == SETS_ROUND || contact->kind == SENDS)
        tell(order, contact->kind == SENDS ? &order->messages : &order->rounds, contact->key, &moment);
    else if (contact->kind == RECEIVES ? receive(order, trace, contact) : await_round(order, trace, contact))
        contact->turn = ++order->turns;
    else
        return false;
    own->made++;
    return true;
}

static void add_contact(ChipOrder *order, Place place, Contact contact) {
    if (!order->tracks)
        order->tracks = NEW_ARRAY(order->arena, ContactTrack, order->width);
    contact.position = place.position;
    order->is_kept[place_op(order->run, place)->code_index] = true;
    LIST_ADD(order->arena, order->tracks[chip_track(order->run, place)].contacts, contact);
}

static void list_messages(ChipOrder *order) {
    const Run *run = order->run;
    Map listed = {0};
    for (uint32_t index = 0; index < run->traces.count; index++) {
        const Trace *trace = &run->traces.items[index];
        LIST_EACH (handover, trace->handovers) {
            if (!is_foreign_message(run, trace, handover))
                continue;
            uint64_t message = position_key(handover->writer, handover->writer_position);
            if (map_add_key(order->arena, &listed, position_key(index, handover->position)))
                add_contact(
                    order, (Place){index, handover->position},
                    (Contact){.kind = RECEIVES, .key = (uint64_t)(handover - trace->handovers.items)});
            if (map_add_key(order->arena, &listed, message))
                add_contact(order, (Place){handover->writer, handover->writer_position},
                            (Contact){.kind = SENDS, .key = message});
        }
    }
}

static void list_barriers(ChipOrder *order) {
    for (uint32_t first = 0; first < order->run->traces.count; first += run_block_cores(order->run)) {
        const BlockClocks *clocks = clocks_of(order, first);
        if (!clocks)
            return;
        LIST_EACH (part, clocks->barriers)
            add_contact(order, (Place){first + part->core, part->position},
                        (Contact){.kind = part->waits ? AWAITS_ROUND : SETS_ROUND, .key = part->round});
    }
}

static int compare_positions(const void *a, const void *b) {
    return COMPARE(((const Contact *)a)->position, ((const Contact *)b)->position);
}

ChipOrder *chip_order_new(Arena *arena, const Run *run, const bool *is_asked, bool counts_trips) {
    ChipOrder *order = NEW(arena, ChipOrder);
    const Run *folded = run;
    run = counts_trips ? run_unfolded(arena, folded, MAX_UNFOLDED_OPERATIONS) : folded;
    if (!run)
        return order;
    *order = (ChipOrder){arena,
                         run,
                         run == folded ? NULL : folded,
                         arena_copy(arena, is_asked, run->program->code_words),
                         ROOM_WORDS,
                         .of_block = NEW_ARRAY(arena, const BlockClocks *, run->blocks),
                         .width = run->traces.count * CORE_TRACKS};
    list_messages(order);
    if (run->blocks > 1 && run_syncs_all_blocks(run))
        list_barriers(order);
    for (size_t track = 0; order->tracks && track < order->width; track++)
        LIST_SORT(arena, order->tracks[track].contacts, compare_positions);
    for (bool goes_on = order->tracks != NULL; goes_on;) {
        goes_on = false;
        for (size_t track = 0; track < order->width; track++)
            while (order->room && order->tracks[track].made < order->tracks[track].contacts.count &&
                   make_next_contact(order, track))
                goes_on = true;
    }
    return order;
}
