#include "explain/operands.h"

static void add_operand(Operands *operands, Operand added) {
    for (Operand *known = operands->items; known < operands->items + operands->count; known++) {
        if (known->space != added.space || known->writes != added.writes ||
            added.extent.start > known->extent.end || known->extent.start > added.extent.end)
            continue;
        known->extent.start = MIN(known->extent.start, added.extent.start);
        known->extent.end = MAX(known->extent.end, added.extent.end);
        return;
    }
    operands->items[operands->count++] = added;
}

void on_chip_operands(const Run *run, const Op *op, Operands *operands) {
    Footprint footprint;
    op_footprint(run, op, &footprint);
    operands->count = 0;
    operands->is_complete = footprint.is_complete;
    for (int writes = 0; writes < 2; writes++)
        for (const Region *region = footprint.regions; region < footprint.regions + footprint.count;
             region++) {
            if (region->space == SPACE_GM || region->writes != writes)
                continue;
            Extent extent = region_extent(region);
            bool is_doubtful = !region->is_exact || (op->address_marks | op->shape_marks) & MARK_DATA;
            if (extent.end > UINT32_MAX || extent.start >= extent.end ||
                (is_doubtful && extent.end > chip_capacity(run->chip, region->space)))
                operands->is_complete = false;
            else
                add_operand(operands, (Operand){region->space, writes, extent});
        }
}
