// The vendor's log, at its default level: errors only.
#include "host/cann/cann.h"

#include <string.h>

enum { LEVEL_ERROR = 3, STD_STRING_BYTES = 32 };

static uint64_t is_logged(HostProcess *process) {
    next_integer(process); // the module
    return (uint32_t)next_integer(process) == LEVEL_ERROR;
}

static uint64_t add_line(HostProcess *process, const char *line) {
    size_t length = strlen(line);
    process_log(process, text_bytes(line));
    if (length == 0 || line[length - 1] != '\n')
        process_log(process, text_bytes("\n"));
    return 0;
}

static uint64_t add_formatted(HostProcess *process) {
    return add_line(process, next_formatted(process, next_integer(process), 0));
}

static uint64_t record(HostProcess *process) {
    return is_logged(process) ? add_formatted(process) : 0;
}

static uint64_t record_with_type(HostProcess *process) {
    next_integer(process);
    return record(process);
}

static uint64_t record_error(HostProcess *process) {
    next_integer(process);
    return add_formatted(process);
}

static uint64_t record_tiling_error(HostProcess *process) {
    next_integer(process);
    const char *text = std_string_read(process, next_integer(process), import_is_cxx11(process));
    return add_line(process, text);
}

static uint64_t get_log_header(HostProcess *process) {
    uint64_t object = process_allocate(process, STD_STRING_BYTES);
    std_string_construct(process, object, import_is_cxx11(process), "");
    return object;
}

// The macros that report an error to the ErrorManager also log it.
const Import LOG_IMPORTS[] = {{"CheckLogLevel", is_logged},
                              {"_Z13CheckLogLevelii", is_logged},
                              {"AlogCheckDebugLevel", is_logged},
                              {"DlogRecord", record},
                              {"_Z10DlogRecordiiPKcz", record},
                              {"*DlogInner*", record},
                              {"AlogRecord", record_with_type},
                              {"*DlogErrorInner*", record_error},
                              {"*Dlog*Inner*", cann_gives_zero},
                              {"_ZNK8optiling9TilingDef10GeLogErrorE*", record_tiling_error},
                              {"_ZN12ErrorManager12GetLogHeader*", get_log_header},
                              {"_ZN12ErrorManager11GetInstanceEv", cann_gives_blank},
                              {"_ZN12ErrorManager*Report*", cann_gives_zero},
                              {"_ZN13error_message*", cann_gives_zero},
                              {0}};
