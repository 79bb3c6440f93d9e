#include "chip/pipe.h"

const char *pipe_name(Pipe pipe) {
    static const char *const NAMES[PIPE_COUNT] = {"SCALAR", "VECTOR",   "CUBE", "MTE1", "MTE2",
                                                  "MTE3",   "ALL",      "MTE4", "MTE5", "VECTOR2",
                                                  "FIXP",   "FLOWCTRL", "MTE",  ""};
    return NAMES[pipe < PIPE_COUNT ? pipe : PIPE_NONE];
}

const char *space_name(Space space) {
    static const char *const NAMES[SPACE_COUNT] = {"", "GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"};
    return NAMES[space < SPACE_COUNT ? space : SPACE_NONE];
}
