// What the bytes of each target mean.
#include "analysis/kernel/kernel.h"
#include "api/session.h"
#include "dwarf/line_costs.h"
#include "dwarf/parameters.h"
#include "review/link_encoding.h"
#include "review/strip.h"
#include "tests/fuzz/driver.h"

#include <stdio.h>
#include <string.h>

// A line "@@ PATH" starts a file, and a line "@@ " a request. What comes before the first is a file too.
static const char PART_MARK[] = "\n@@ ";

static const char ANALYZE[] = "{\"query\":\"analyze\",\"setup\":{\"instruction_limit\":20000}}";
static const char ANALYZE_BRIEFLY[] = "{\"query\":\"analyze\",\"setup\":{\"instruction_limit\":2000}}";

static const char COMPUTE_BRIEFLY[] = "{\"query\":\"analyze\",\"setup\":{\"instruction_limit\":2000,\"data\":"
                                      "{\"inputs\":{\"a\":{\"dtype\":\"half\",\"shape\":[512]}}}}}";

// Those that do not apply to an analysis must be refused, which is worth trying too.
static const char *const QUESTIONS[] = {
    "{\"query\":\"timeline\",\"columns\":\"binary\"}",
    "{\"query\":\"event\",\"event\":1}",
    "{\"query\":\"critical_path\",\"columns\":\"binary\"}",
    "{\"query\":\"idle\"}",
    "{\"query\":\"buffer_map\",\"columns\":\"binary\"}",
    "{\"query\":\"code\",\"count\":64}",
    "{\"query\":\"disassemble\"}",
    "{\"query\":\"launch\"}",
    "{\"query\":\"unread_files\"}",
    "{\"query\":\"core_state\",\"step\":20}",
    "{\"query\":\"endless_loop\"}",
    "{\"query\":\"review_make\",\"main\":\"main\"}",
    "{\"query\":\"source_files\"}",
    "{\"query\":\"source_at\",\"addresses\":[\"0x10\"]}",
    "{\"query\":\"task_table\"}",
    "{\"query\":\"leaf_table\"}",
    "{\"query\":\"topo_image\"}",
    "{\"query\":\"measured_table\",\"table\":0}",
};

// Exports describe every event, and would take most of the time on a long timeline.
enum { MAX_EXPORTED_EVENTS = 300, MAX_GRAPHS = 3 };

static void ask_for_graphs(Driver *driver, const cJSON *report) {
    int asked = 0;
    JSON_EACH (graph, json_get(report, "graphs")) {
        Json request = json_new_object(driver->arena);
        json_add_string(request, "query", "graph");
        json_add_copy(request, "graph", json_get(graph, "id"));
        json_add_string(request, "format", asked % 2 ? "json" : "svg");
        driver_request(driver, json_print(driver->arena, request.node, false));
        if (++asked == MAX_GRAPHS)
            return;
    }
}

// `choices` has a bit for each question, then one for the graphs and one for the export.
static void explore(Driver *driver, const char *analyze, uint64_t choices) {
    const cJSON *report = driver_request(driver, analyze);
    if (!report)
        return;
    for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++, choices >>= 1)
        if (choices & 1)
            driver_request(driver, QUESTIONS[i]);
    if (choices & 1)
        ask_for_graphs(driver, report);
    const cJSON *events = json_get(json_first_child(json_get(report, "schedules")), "events");
    if (choices & 2 && events && events->valuedouble <= MAX_EXPORTED_EVENTS)
        driver_request(driver, "{\"query\":\"export_timeline\"}");
}

// Takes what stands before the next separator, and the separator too.
static Bytes take_until(Bytes *rest, const char *separator) {
    const uint8_t *found = bytes_find(*rest, separator, strlen(separator));
    Bytes taken = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    size_t used = taken.size + (found ? strlen(separator) : 0);
    *rest = (Bytes){rest->data + used, rest->size - used};
    return taken;
}

static const char *as_string(Driver *driver, Bytes bytes) {
    return arena_substring(driver->arena, (const char *)bytes.data, bytes.size);
}

// No change would get past a review's checksum, so the payload is wrapped here, as one stored deflate block.
static void open_review(Driver *driver, Bytes payload) {
    enum { LAST_STORED_BLOCK = 1 };
    size_t size = MIN(payload.size, UINT16_MAX);
    uint8_t head[5] = {LAST_STORED_BLOCK};
    store_little_endian(head + 1, size, sizeof(uint16_t));
    store_little_endian(head + 3, ~size, sizeof(uint16_t));
    Text packed = text_new(driver->arena);
    text_add_bytes(&packed, head, sizeof head);
    text_add_bytes(&packed, payload.data, size);
    Json request = json_new_object(driver->arena);
    json_add_string(request, "query", "review_open");
    json_add_string(request, "text",
                    link_encoding_write(driver->arena, (Bytes){(const uint8_t *)packed.items, packed.count}));
    driver_request(driver, json_print(driver->arena, request.node, false));
}

// Nor would one get past the checksum of a tar header.
static Bytes with_tar_checksums(Driver *driver, Bytes archive) {
    enum { TAR_BLOCK = 512, CHECKSUM_AT = 148, CHECKSUM_BYTES = 8, MAGIC_AT = 257 };
    uint8_t *copy = arena_copy(driver->arena, archive.data, archive.size);
    for (size_t offset = 0; offset + TAR_BLOCK <= archive.size; offset += BLOCK_BYTES) {
        uint8_t *header = copy + offset;
        if (memcmp(header + MAGIC_AT, "ustar", strlen("ustar")) != 0)
            continue;
        memset(header + CHECKSUM_AT, ' ', CHECKSUM_BYTES);
        unsigned sum = 0;
        for (size_t i = 0; i < TAR_BLOCK; i++)
            sum += header[i];
        snprintf((char *)header + CHECKSUM_AT, CHECKSUM_BYTES, "%06o", sum);
    }
    return (Bytes){copy, archive.size};
}

void fuzz_requests(Driver *driver, Bytes input) {
    Bytes unnamed = take_until(&input, PART_MARK);
    if (unnamed.size)
        driver_add_file(driver, "input", unnamed);
    while (input.size) {
        const char *path = as_string(driver, take_until(&input, "\n"));
        Bytes content = take_until(&input, PART_MARK);
        if (strcmp(path, "review") == 0)
            open_review(driver, content);
        else if (ends_with_word(path, ".tar"))
            driver_add_file(driver, path, with_tar_checksums(driver, content));
        else if (*path)
            driver_add_file(driver, path, content);
        else
            driver_request(driver, as_string(driver, content));
    }
}

void fuzz_files(Driver *driver, Bytes input) {
    fuzz_requests(driver, input);
    explore(driver, ANALYZE, UINT64_MAX);
}

// The API reaches these only on the way to running a kernel.
static void read_kernel_further(void *argument) {
    const Input *input = argument;
    const KernelFile *file = input_kernel_file(input);
    const char *problem;
    const DebugInfo *info = dwarf_read(input->arena, file, &problem);
    LIST_EACH (function, file->functions) {
        demangle(input->arena, function->name, &(Demangled){0});
        if (!info)
            continue;
        dwarf_parameters(input->arena, info, function->address, &(Parameters){0});
        line_costs(input->arena, info, (CodeCosts){function->address, function->size / WORD_BYTES});
    }
    kernel_strip(input->arena, file, NULL);
}

void fuzz_readers(Driver *driver, Bytes input) {
    fuzz_requests(driver, input);
    bool has_kernel = false;
    LIST_EACH (entry, driver->session->inputs) {
        if (!input_is(*entry, "kernel"))
            continue;
        has_kernel = true;
        driver_request(driver,
                       format_string(driver->arena, "{\"query\":\"disassemble\",\"file\":%u}", (*entry)->id));
        Input scratch = **entry;
        scratch.arena = arena_new(driver->arena);
        attempt(scratch.arena, read_kernel_further, &scratch, &(Failure){0});
    }
    driver_request(driver, has_kernel || !driver->session->inputs.count ? "{\"query\":\"files\"}" : ANALYZE);
}

void fuzz_arrays(Driver *driver, Bytes input) {
    driver_add_file(
        driver, "k.s",
        text_bytes(".chip Ascend910B3\n.blocks 1\n.arg x\n.arg y\n.kernel k, vector\n.buffer a, UB, 64\n"
                   "copy a, x, 64\nsync MTE2, MTE3\ncopy y, a, 32\nEND\n"));
    if (driver_add_array(driver, "x", input) &&
        driver_request(driver, "{\"query\":\"analyze\",\"setup\":{\"data\":{\"inputs\":{\"x\":\"x\"},"
                               "\"expect\":{\"y\":\"x\"}}}}"))
        driver_request(driver, "{\"query\":\"tensor\",\"name\":\"y\",\"columns\":\"binary\"}");
}

static void add_words(Text *text, const char *core, Bytes code) {
    text_printf(text, ".kernel fuzzed, %s\n", core);
    for (size_t at = 0; at + sizeof(uint32_t) <= code.size; at += sizeof(uint32_t))
        text_printf(text, ".word 0x%08x\n", (unsigned)load_little_endian(code.data + at, sizeof(uint32_t)));
    text_add(text, ".end\n");
}

// The first four bytes choose the chip, the cores, the number of blocks, and whether arguments or values are
// given.
void fuzz_emulator(Driver *driver, Bytes input) {
    static const char *const CHIP_NAMES[] = {"Ascend910B3", "Ascend950PR_9589", "Ascend310P3", "Ascend310B1"};
    enum { VECTOR, CUBE, MIXED, CORE_CHOICES, MAX_BLOCKS = 3, WITHOUT_ARGUMENTS = 1, WITH_VALUES = 2 };
    if (input.size < sizeof(uint32_t))
        return;
    Bytes code = {input.data + sizeof(uint32_t), input.size - sizeof(uint32_t)};
    int cores = input.data[1] % CORE_CHOICES;
    Text text = text_new(driver->arena);
    text_printf(&text, ".chip %s\n", CHIP_NAMES[input.data[0] % COUNT_OF(CHIP_NAMES)]);
    if (input.data[3] != WITHOUT_ARGUMENTS)
        text_printf(&text, ".blocks %d\n.arg a\n.arg b\n.arg c\n.arg d\n.arg e\n",
                    1 + input.data[2] % MAX_BLOCKS);
    if (cores != VECTOR)
        add_words(&text, "cube", code);
    if (cores != CUBE)
        add_words(&text, "vector", code);
    const char *source = text_string(&text);
    driver_add_file(driver, "fuzzed.s", (Bytes){(const uint8_t *)source, text.count});
    // Asking a quarter of the questions leaves more of the time to execution.
    uint64_t hash = hash_bytes(input.data, input.size);
    explore(driver, input.data[3] & WITH_VALUES ? COMPUTE_BRIEFLY : ANALYZE_BRIEFLY, hash & hash >> 32);
}
