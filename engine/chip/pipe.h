// The pipes and memories of a core.
#pragma once

// Up to PIPE_FIXP the values are the hardware's pipe codes.
typedef enum {
    PIPE_SCALAR,
    PIPE_VECTOR,
    PIPE_CUBE,
    PIPE_MTE1,
    PIPE_MTE2,
    PIPE_MTE3,
    PIPE_ALL,
    PIPE_MTE4,
    PIPE_MTE5,
    PIPE_VECTOR2,
    PIPE_FIXP,
    PIPE_FLOWCTRL,    // shown apart, as the vendor does, but it uses the scalar issue slots
    PIPE_UNKNOWN_MTE, // some transfer engine; no source says which
    PIPE_NONE,
    PIPE_COUNT
} Pipe;

// MindStudio Insight's lane name; "" for PIPE_NONE.
const char *pipe_name(Pipe pipe);

typedef enum {
    SPACE_NONE,
    SPACE_GM,
    SPACE_UB,
    SPACE_L1,
    SPACE_L0A,
    SPACE_L0B,
    SPACE_L0C,
    SPACE_BIAS_TABLE,
    SPACE_FIXPIPE_BUFFER,
    SPACE_COUNT
} Space;

const char *space_name(Space space);

typedef enum { CORE_CUBE, CORE_VECTOR, CORE_KIND_COUNT } CoreKind;
