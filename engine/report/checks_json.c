#include "report/checks_json.h"

static void hang_to_json(const Hang *hang, Json json) {
    json_add_bool(json, "is_cycle", hang->is_cycle);
    Json waiters = json_add_array(json, "waiters");
    LIST_EACH (waiter, hang->waiters) {
        Json member = json_add_object(waiters, NULL);
        json_add_string(member, "core", waiter->core);
        json_add_string(member, "pipe", pipe_name(waiter->stuck.pipe));
        json_add_hex(member, "address", waiter->address);
        json_add_string(member, "instruction", waiter->instruction);
        json_add_string(member, "reason", waiter->reason);
        if (waiter->stuck.event != NONE)
            json_add_integer(member, "event", waiter->stuck.event);
        if (waiter->unissued_lane != NONE)
            json_add_integer(member, "unissued_lane", waiter->unissued_lane);
    }
}

void checks_to_json(const Checked *checked, Json json) {
    json_add_strings(json, "unchecked", checked->unchecked);
    Json what_ifs = json_add_array(json, "what_ifs");
    LIST_EACH (what_if, checked->what_ifs) {
        Json member = json_add_object(what_ifs, NULL);
        json_add_string(member, "id", what_if->id);
        json_add_string(member, "title", what_if->title);
        json_add_bool(member, "is_simulated", what_if->is_simulated);
    }
    json_add_string(json, "no_advice", checked->no_advice);
    json_add_bool(json, "can_do_more", checked->can_do_more);
    if (checked->hang.waiters.count > 0)
        hang_to_json(&checked->hang, json_add_object(json, "hang"));
}
