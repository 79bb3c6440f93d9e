#include "explain/wrong_values.h"

#include "base/text.h"

enum { SKETCH_ROWS = 8, SKETCH_COLUMNS = 64 };

WrongValues wrong_values_find(Arena *arena, const KernelModel *model, const ResultCheck *check) {
    const GivenTensor *given = model->data->areas[check->area].expected;
    const uint64_t elements = check->mismatch.elements;
    const DataType type = check->tensor.type;
    WrongValues wrong = {check,
                         kernel_result(arena, model, check->area).bytes.data,
                         given->array->bytes.data,
                         type_of_parts(data_array_type(given, kernel_result_tensor(model, check->area).type)),
                         NEW_ARRAY(arena, uint8_t, (size_t)divide_up(elements, 8)),
                         UINT64_MAX};
    for (uint64_t i = 0; i < elements; i++) {
        uint64_t got = array_element(wrong.got, type, i),
                 expected = array_element(wrong.expected, wrong.expected_type, i);
        if ((type == wrong.expected_type && got == expected) ||
            element_is_close(got, type, expected, wrong.expected_type, check->tolerance))
            continue;
        wrong.bits[i / 8] |= (uint8_t)(1U << i % 8);
        wrong.first = MIN(wrong.first, i);
        wrong.last = i;
    }
    return wrong;
}

WrongCell *wrong_values_cells(Arena *arena, const WrongValues *wrong, const TensorGrid *grid) {
    WrongCell *cells = NEW_ARRAY(arena, WrongCell, (size_t)grid->rows * grid->columns);
    const uint64_t width = type_bits(wrong->check->tensor.type);
    const uint64_t end =
        MIN(wrong->check->mismatch.elements, divide_up(8 * (uint64_t)MAX(grid->to, 0), width));
    for (uint64_t element = divide_up(8 * (uint64_t)MAX(grid->from, 0), width); element < end;) {
        uint64_t offset = element * width / 8, at = offset - (uint64_t)grid->from, within = at % grid->pitch;
        WrongCell *cell =
            &cells[at / grid->pitch / grid->cell_lines * grid->columns + within / grid->cell_bytes];
        uint64_t left = MIN(grid->cell_bytes - within % grid->cell_bytes, grid->pitch - within);
        for (uint64_t stop = MIN(end, divide_up(8 * (offset + left), width)); element < stop; element++) {
            cell->compared++;
            if (element_is_wrong(wrong, element) && cell->wrong++ == 0)
                cell->focus = (int64_t)(element * width / 8);
        }
    }
    return cells;
}

Strings wrong_values_sketch(Arena *arena, const WrongValues *wrong) {
    const Tensor *tensor = &wrong->check->tensor;
    TensorGrid grid = tensor_grid(tensor, 0, (int64_t)tensor_byte_count(tensor), SKETCH_ROWS, SKETCH_COLUMNS);
    const WrongCell *cell = wrong_values_cells(arena, wrong, &grid);
    Strings lines = {0};
    for (uint32_t row = 0; row < grid.rows; row++) {
        Text line = text_new(arena);
        for (uint32_t column = 0; column < grid.columns; column++, cell++)
            if (cell->compared)
                text_add_char(&line, !cell->wrong ? '.' : cell->wrong < cell->compared ? 'x' : 'X');
        if (line.count)
            LIST_ADD(arena, lines, text_string(&line));
    }
    return lines;
}
