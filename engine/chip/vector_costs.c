// Depths are OpenAscendEmulator's, and rates are slopes of the curves in Ascend/mskpp (see NOTICE).
#include "chip/vector_costs.h"

#include "base/arena.h"

#include <string.h>

// clang-format off
static const VectorCost COSTS[] = {
    {"VADD", 7, 2, 2},     {"VSUB", 7, 2, 2},     {"VMUL", 8, 2, 2},     {"VDIV", 14, 4, 4},
    {"VMAX", 5, 2, 2},     {"VMIN", 5, 2, 2},     {"VAND", 1, 2, 2},     {"VOR", 1, 2, 2},
    {"VADDRELU", 7, 2, 2}, {"VSUBRELU", 7, 2, 2}, {"VADDRELUCONV", 7, 2, 2}, {"VSUBRELUCONV", 7, 2, 2},
    {"VADDS", 7, 1, 1},    {"VMULS", 8, 1, 1},    {"VLRELU", 8, 1, 1},   {"VAXPY", 11, 2, 2},
    {"VMAXS", 5, 1, 1},    {"VMINS", 5, 1, 1},    {"VRELU", 5, 1, 1},    {"VABS", 5, 1, 1},
    {"VEXP", 13, 4, 2},    {"VLN", 15, 4, 2},     {"VSQRT", 14, 4, 2},   {"VREC", 6, 1, 1},
    {"VRSQRT", 6, 1, 1},   {"VSHL", 6, 1, 1},     {"VSHR", 6, 1, 1},     {"VCONV", 5, 1, 1},
    {"MOVEV", 1, 1, 1},    {"VCOPY", 1, 1, 1},    {"VNOT", 1, 1, 1},     {"VBRCB", 2, 1, 1},
    {"VSEL", 1, 2, 2},     {"VCMP", 5, 2, 2},     {"VCMPV", 5, 2, 2},    {"VCMPVEQ", 5, 2, 2},
    {"VCMPVS", 5, 1, 1},   {"VMLA", 11, 6, 6},    {"VMADD", 11, 6, 6},   {"VMADDRELU", 11, 6, 6},
    {"VCADD", 22, 7, 3},   {"VCMAX", 10, 7, 7},   {"VCMIN", 10, 7, 7},   {"VCPADD", 7, 1, 1},
    {"VCGADD", 14, 7, 1},  {"VCGMAX", 7, 7, 1},   {"VCGMIN", 7, 7, 1},   {"VMOVMASK", 1, 1, 1},
    {"VBS32", 6, 16, 16},  {"VMS4v2", 6, 16, 16},
};
// clang-format on

static const VectorCost ANY_OTHER = {"", 5, 4, 4, true};

const VectorCost *vector_cost(const char *name) {
    size_t length = strcspn(name, ".");
    for (const VectorCost *cost = COSTS; cost < COSTS + COUNT_OF(COSTS); cost++)
        if (strlen(cost->name) == length && memcmp(cost->name, name, length) == 0)
            return cost;
    return &ANY_OTHER;
}
