#include "analysis/setup.h"

#include "run/launch.h"

static const JsonMember EDITS_MEMBERS[] = {
    {"tiling"},
    {"tiling_name"},
    {"struct"},
    {"struct_name"},
    {"struct_type"},
    {"matmul"},
    {"tensors", "buffers", JSON_ANY_MEMBERS},
    {"values", "set fields", JSON_ANY_MEMBERS},
    {"branches", NULL, JSON_ANY_MEMBERS},
    {"blocks", "block_dim blockDim"},
    {"blocks_assumed"},
    {"l2", "l2_cache"},
    {"mhz", "freq frequency clock"},
    {"busy_cores", NULL, BUSY_CORES_MEMBERS},
    {0},
};

static const JsonMember SCHEDULER_MEMBERS[] = {{"count"},       {"setup_cycles"},    {"poll_cycles"},
                                               {"edge_cycles"}, {"dispatch_cycles"}, {0}};

static const JsonMember SUB_KERNEL_MEMBERS[] = {{"kernel", "name"}, {"stream"}, {"microseconds", "us"}, {0}};

static const JsonMember FUSION_MEMBERS[] = {
    {"options"},
    {"options_name"},
    {"path"},
    {"release"},
    {"kernels", NULL, SUB_KERNEL_MEMBERS},
    {"costs", NULL, JSON_ANY_MEMBERS},
    {0},
};

static const JsonMember SHAPES_MEMBERS[] = {{"inputs", NULL, JSON_ANY_MEMBERS},
                                            {"outputs", NULL, JSON_ANY_MEMBERS},
                                            {"attrs", NULL, JSON_ANY_MEMBERS},
                                            {0}};

static const JsonMember DATA_MEMBERS[] = {{"inputs", "input", JSON_ANY_MEMBERS},
                                          {"outputs", "output", JSON_ANY_MEMBERS},
                                          {"expect", "expected golden", JSON_ANY_MEMBERS},
                                          {"seed"},
                                          {"rtol"},
                                          {"atol"},
                                          {"saturate"},
                                          {0}};

static const JsonMember ZOOM_MEMBERS[] = {{"block"}, {"cycle", "time start"}, {0}};

const JsonMember SETUP_MEMBERS[] = {
    {"subject"},
    {"kernel"},
    {"chip", "soc soc_version"},
    {"launch", "args arguments"},
    {"launch_name"},
    {"shapes", "inputs outputs attrs", SHAPES_MEMBERS},
    {"data", "expect seed rtol atol", DATA_MEMBERS},
    {"edits", "blocks block_dim l2 busy_cores values set tiling struct matmul branches tensors",
     EDITS_MEMBERS},
    {"constants", NULL, JSON_ANY_MEMBERS},
    {"instruction_limit", "limit max_instructions"},
    {"folding", "fold step stepping"},
    {"zoom", NULL, ZOOM_MEMBERS},
    {"launch_group"},
    {"what_if"},
    {"checks"},
    {"mhz", "freq frequency clock"},
    {"scheduler", NULL, SCHEDULER_MEMBERS},
    {"leaf"},
    {"time_source"},
    {"ticks_per_microsecond"},
    {"merge_threshold"},
    {"cube_cores"},
    {"vector_cores"},
    {"fusion", NULL, FUSION_MEMBERS},
    {0},
};
