#include "report/findings_json.h"

static int compare_weight(const void *a, const void *b) {
    const Finding *left = a, *right = b;
    int by_severity = COMPARE(left->severity, right->severity);
    return by_severity ? by_severity : COMPARE(right->gain_cycles, left->gain_cycles);
}

void source_place_to_json(SourcePlace place, Json json) {
    if (!place.file)
        return;
    Json source = json_add_object(json, "source");
    json_add_string(source, "file", place.file);
    json_add_integer(source, "line", place.line);
    json_add_string(source, "call", place.call);
    json_add_string(source, "text", place.text);
}

static void finding_to_json(const Finding *finding, Json json) {
    static const char *const SEVERITIES[] = {"error", "warning", "advice"};
    json_add_string(json, "rule", finding->rule);
    json_add_string(json, "severity", SEVERITIES[finding->severity]);
    if (finding->is_suspected_error)
        json_add_bool(json, "is_suspected_error", true);
    json_add_string(json, "message", finding->message);
    json_add_string(json, "remedy", finding->remedy);
    if (finding->addresses.count)
        json_add_hex(json, "address", finding->addresses.items[0]);
    Json addresses = json_add_array(json, "addresses");
    LIST_EACH (address, finding->addresses)
        json_add_hex(addresses, NULL, *address);
    Json events = json_add_array(json, "events");
    LIST_EACH (event, finding->events)
        json_add_integer(events, NULL, *event);
    json_add_integer(json, "count", (int64_t)finding->count);
    if (finding->gain_cycles > 0)
        json_add_rounded(json, "gain_cycles", finding->gain_cycles, 0);
    if (finding->gain_cycles > 0 && finding->is_upper_bound)
        json_add_bool(json, "is_upper_bound", true);
    if (finding->gain_cycles > 0 && finding->is_sampled)
        json_add_bool(json, "is_sampled", true);
    json_add_string(json, "what_if", finding->what_if);
    source_place_to_json(finding->source, json);
    if (finding->tensor.name) {
        Json part = json_add_object(json, "tensor");
        json_add_string(part, "name", finding->tensor.name);
        json_add_integer(part, "offset", finding->tensor.offset);
        json_add_integer(part, "bytes", (int64_t)finding->tensor.bytes);
    }
}

void findings_to_json(Findings findings, Json list) {
    findings.items = arena_copy(list.arena, findings.items, findings.count * sizeof(Finding));
    LIST_SORT(list.arena, findings, compare_weight);
    LIST_EACH (finding, findings)
        finding_to_json(finding, json_add_object(list, NULL));
}
