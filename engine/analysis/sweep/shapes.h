// The axes of a sweep that change what the tiling function is given: dimensions and attributes.
#pragma once

#include "analysis/sweep/sweep.h"

// Sets the axis's kind, with its dimensions or attribute. False if its field names neither.
bool sweep_find_shape_axis(Arena *arena, const cJSON *description, SweepAxis *axis);
// Once all axes are read. Fails if two name the same dimension.
void sweep_add_followers(Arena *arena, Sweep *sweep);
// The size or the attribute's value in the analysis that is swept; 0 for an attribute that has none.
double sweep_present_value(const SweepAxis *axis);
bool sweep_takes_fractions(const SweepAxis *axis);
// Fails on a value that the dimension or attribute cannot have.
void sweep_check_shape_values(Arena *arena, const SweepAxis *axis);

bool sweep_changes_shapes(const Sweep *sweep);
// Fills the setup's "shapes" for a point. A tensor that is assumed and does not move is assumed anew there.
void sweep_shapes_to_json(const Sweep *sweep, Strings values, Json shapes);
// How many assumed inputs move, whose other sizes a point's own analysis takes for given.
size_t sweep_assumed_tensors(const Sweep *sweep);
void sweep_add_shape_notes(Arena *arena, const Sweep *sweep, Strings *notes);
