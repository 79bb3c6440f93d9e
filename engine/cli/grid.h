// A table for the terminal, whose columns line up whatever script the cells are in.
#pragma once

#include "cli/cli.h"

typedef struct {
    const char *text;
    bool is_figure;
} GridCell;

typedef LIST(GridCell) GridLine;

typedef struct {
    size_t max_cell_columns; // a wider cell is cut
    LIST(GridLine) lines;    // the first is the heading
} Grid;

void grid_add_line(Cli *cli, Grid *grid);
// These add a cell to the last line. NULL or empty text is a dash.
void grid_add_text(Cli *cli, Grid *grid, const char *text);
void grid_add_figure(Cli *cli, Grid *grid, const char *figure);
// At most so many cells of each line. A column with a figure in it is set to the right.
void grid_print(Cli *cli, const Grid *grid, size_t max_cells);
