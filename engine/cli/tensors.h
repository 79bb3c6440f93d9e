// The options that name tensors, and their files.
#pragma once

#include "cli/cli.h"

// NAME=DTYPE:SHAPE:FILE. A part that was left out is NULL.
typedef struct {
    const char *name, *dtype, *shape, *file;
} TensorOption;

typedef LIST(TensorOption) TensorOptions;

TensorOptions cli_tensor_options(Cli *cli, const char *option);
// A new object for one of them in `side`, with its dtype and shape. A name that is repeated has a list.
Json cli_add_tensor(TensorOptions all, const TensorOption *tensor, Json side);
// Whether the command, or any option, asks for a run with values.
bool cli_computes_values(Cli *cli);
// The member "data". Its arrays join the session and `cli->array_ids`.
void cli_add_data(Cli *cli, Json setup);
// The files of --output.
void cli_write_outputs(Cli *cli);
