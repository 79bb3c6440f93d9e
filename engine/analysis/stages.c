#include "analysis/analysis.h"

extern const Stage zoom_stage, data_stage, values_stage, unloaded_library_stage, host_stage, overlay_stage,
    profile_stage, replay_stage, findings_stage, breakdown_stage, source_lines_stage, roofline_stage,
    buffers_stage, tensors_stage, kernel_graphs_stage;

// Each may use what those before it found, and adds to the report after them.
const Stage *const STAGES[] = {
    &data_stage,
    // The subject's own source makes its model.
    &fusion_source,
    &operator_source, // which hands over to the kernel's
    &unloaded_library_stage,
    &kernel_source,
    &measured_source,
    &tasks_source,
    &host_stage,
    // A profile is laid beside the kernel, reported, and replayed if it is a simulator's log.
    &overlay_stage,
    &profile_stage,
    &replay_stage,
    // What is wrong, and where the time goes.
    &source_lines_stage,
    &values_stage,
    &roofline_stage,
    &findings_stage,
    &zoom_stage,
    &breakdown_stage,
    &buffers_stage,
    &tensors_stage,
    &kernel_graphs_stage,
    NULL,
};
