// One try at packing an analysis into a review. Shared by this folder's files.
#pragma once

#include "analysis/kernel/kernel.h"
#include "share/contents.h"

typedef struct {
    bool has_final_launch; // as it was found and edited, in place of what it was made from
    bool has_other_kernels;
    bool has_own_paths;
} Method;

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const KernelModel *model; // or NULL
    Redactor *redactor;
    bool with_source;
    Method method;
    bool with_tensors;
    Inputs carried; // in the order of contents.files
    ReviewContents contents;
} ReviewPacking;

// With source, an operator travels with its tiling library, so that the reviewer can change its shapes.
static inline bool carries_operator(const ReviewPacking *packing) {
    return packing->analysis->operator_run && packing->with_source && !packing->method.has_final_launch;
}

// files.c: fills in `carried`, and the files of `contents`.
void pack_files(ReviewPacking *packing);
// The id that a subject has among the carried files.
const char *carried_subject_id(const ReviewPacking *packing, const Subject *subject);

// formats.c: the file as it travels. Its data is NULL if no such file does.
Bytes packed_bytes(ReviewPacking *packing, const Input *input);

// tensors.c: adds the arrays to the files of `contents`, and "data" to the setup.
void pack_tensors(ReviewPacking *packing, Json setup);

// setup.c
const cJSON *packed_setup(ReviewPacking *packing);
// False if the launch rests on what does not travel, such as a header or a file of tiling data.
bool can_carry_given_launch(const ReviewPacking *packing);
bool has_given_arguments(const ReviewPacking *packing);
cJSON *packed_launch(ReviewPacking *packing, const Launch *launch);
// `text` is what the analysis's SuperKernel options were read from.
const char *packed_options(ReviewPacking *packing, const char *text);
// The file that holds the analysis's SuperKernel options, or NULL.
const Input *options_file(const ReviewPacking *packing);
