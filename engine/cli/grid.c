#include "cli/grid.h"

#include "base/shown_text.h"

#include <stdio.h>

typedef struct {
    size_t width;
    bool has_figure;
} GridColumn;

void grid_add_line(Cli *cli, Grid *grid) {
    LIST_ADD(cli->arena, grid->lines, (GridLine){0});
}

void grid_add_text(Cli *cli, Grid *grid, const char *text) {
    const char *shown = text && *text ? text_as_shown(cli->arena, text) : "-";
    LIST_ADD(cli->arena, LIST_LAST(grid->lines),
             (GridCell){text_cut_to_columns(cli->arena, shown, grid->max_cell_columns)});
}

void grid_add_figure(Cli *cli, Grid *grid, const char *figure) {
    LIST_ADD(cli->arena, LIST_LAST(grid->lines), (GridCell){figure, true});
}

static void print_line(GridLine line, const GridColumn *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int padding = (int)(columns[i].width - text_columns(line.items[i].text));
        if (columns[i].has_figure)
            printf("  %*s%s", padding, "", line.items[i].text);
        else
            printf("  %s%*s", line.items[i].text, i + 1 < count ? padding : 0, "");
    }
    putchar('\n');
}

void grid_print(Cli *cli, const Grid *grid, size_t max_cells) {
    GridColumn *columns = NEW_ARRAY(cli->arena, GridColumn, max_cells);
    LIST_EACH (line, grid->lines) {
        for (size_t i = 0; i < MIN(line->count, max_cells); i++) {
            columns[i].width = MAX(columns[i].width, text_columns(line->items[i].text));
            columns[i].has_figure |= line->items[i].is_figure;
        }
    }
    LIST_EACH (line, grid->lines)
        print_line(*line, columns, MIN(line->count, max_cells));
}
