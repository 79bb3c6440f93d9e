// How a kernel is started: chip, blocks, and the bytes of its arguments (docs/launch.md).
#pragma once

#include "base/bytes.h"
#include "base/json_members.h"
#include "base/list.h"
#include "chip/chip.h"
#include "run/launch_scalar.h"
#include "tensor/tensor.h"

// Eight bytes at `offset` that hold the address of another area.
typedef struct {
    uint32_t offset, area;
} LaunchPointer;

// Says that some bytes of an area are one number. Execution takes no notice of it.
typedef struct {
    uint32_t offset;
    ScalarType type;
    const char *name; // or NULL
} FieldAnnotation;

typedef LIST(FieldAnnotation) FieldAnnotations;

// The argument block, or the start of a buffer in global memory. What follows the bytes is tensor data.
typedef struct {
    Tensor tensor;
    LIST(uint8_t) bytes;
    LIST(uint8_t) assumed; // for each byte, 1 if we chose it
    LIST(LaunchPointer) pointers;
    FieldAnnotations annotations; // by offset; they overlap neither each other nor a pointer
} LaunchArea;

enum { LAUNCH_VERSION = 1, ARGUMENT_BLOCK = 0, LIMIT_BUFFERS = 900, LIMIT_AREA_BYTES = 4 << 20 };

// The direction of a branch on tensor contents, as the user chose it.
typedef struct {
    uint64_t address;
    bool taken;
} BranchChoice;

typedef struct {
    const char *name;   // of its file, for messages
    const char *kernel; // or NULL
    const Chip *chip;   // or NULL
    uint32_t blocks;    // 0 when not given
    bool blocks_assumed;
    bool has_arguments;
    bool allows_missing_bytes; // they read as tensor data, since no user could have given them
    bool is_call;
    bool l2_warm;
    double mhz;                         // 0 for the chip's
    double busy_cores[CORE_KIND_COUNT]; // all 0 if it has the chip to itself
    LIST(LaunchArea) areas;             // ARGUMENT_BLOCK first
    LIST(BranchChoice) branches;
    Strings assumptions; // one sentence for each thing that we chose
    // A launch of the vendor's simulator has these. Its tiling data is in another file.
    const char *tiling_file, *tiling_key;
    uint32_t case_count;
    // A launch by shapes has no arguments. This is its JSON, from which an operator's host code makes them.
    const cJSON *shapes;
    bool is_tiled_by_host; // it was made so, and its assumptions are shapes
} Launch;

// With an empty argument block.
Launch *launch_new(Arena *arena);
uint32_t launch_add_area(Arena *arena, Launch *launch, const char *name);
// The area grows with known zeros as needed.
void launch_put(Arena *arena, LaunchArea *area, uint32_t offset, Bytes bytes, bool assumed);
void launch_put_pointer(Arena *arena, LaunchArea *area, uint32_t offset, uint32_t target);

bool launch_area_is_tiling(const LaunchArea *area);
// By its exact name, or else in any case. The first gives NONE if there is none, and the second fails.
uint32_t launch_find_buffer(const Launch *launch, const char *name);
uint32_t launch_require_buffer(Arena *arena, const Launch *launch, const char *name);

// Shares no list with the original.
Launch *launch_copy(Arena *arena, const Launch *launch);
// These bytes are no longer part of any pointer.
void launch_drop_pointers(LaunchArea *area, uint32_t offset, uint32_t size);
// `added` must not overlap each other. Where one meets an annotation or a pointer, it either replaces it or
// is left out. Those that lie past the end of the bytes are dropped.
void launch_add_annotations(Arena *arena, LaunchArea *area, FieldAnnotations added, bool replace);
// Whether the buffer holds tiling data or descriptors, whose bytes the launch gives, and is no tensor.
bool launch_gives_bytes(const Launch *launch, const Tensor *buffer);
bool launch_any_assumed(const LaunchArea *area, size_t offset, size_t size);
uint64_t launch_annotation_value(const LaunchArea *area, const FieldAnnotation *annotation);

extern const JsonMember LAUNCH_MEMBERS[], SHAPED_TENSOR_MEMBERS[], BUSY_CORES_MEMBERS[];

bool launch_is_of_msprof(const cJSON *json);
// Reads ours, or the one of `msprof op simulator --config`.
Launch *launch_from_json(Arena *arena, const char *name, const cJSON *json);
Launch *launch_from_msprof(Arena *arena, const char *name, const cJSON *json);
// "blocks", "l2", "mhz" and "busy_cores". What is absent stays as it is. `name` is NULL for edits.
void launch_read_conditions(Arena *arena, Launch *launch, const char *name, const cJSON *json);
double launch_read_mhz(Arena *arena, const char *name, const cJSON *json);
void launch_to_json(const Launch *launch, Json json);
