// Sorting and merging, into descending order. A record has its score in the low half and its index in the
// high.
#include "values/parts.h"

enum { SORTED_TOGETHER = 32 };

// Zeros are equal, and NaN lies beyond the infinity of its sign.
static int32_t rank_of(Computation *computation, uint64_t record, DataType type) {
    uint32_t sign = 1U << (type_bits(type) - 1);
    int32_t size = (int32_t)(record & (sign - 1));
    computation_doubt(computation, size > (type == TYPE_HALF ? 0x7c00 : FLOAT_INFINITY), DOUBT_NAN_ORDER);
    return record & sign ? -size : size;
}

static void sort_groups(Computation *computation, const VectorOp *vector) {
    void *const *arrays = computation->bench->arrays;
    size_t size = vector->element_bytes, count = (size_t)SORTED_TOGETHER * vector->lanes.repeats;
    uint8_t *scores = arrays[0], *sorted = arrays[1];
    Bits32 *indexes = arrays[2];
    computation_read(computation, SPACE_UB, (uint32_t)vector->from[0].address, scores, count * size);
    computation_read(computation, SPACE_UB, (uint32_t)vector->from[1].address, indexes,
                     count * sizeof *indexes);
    for (size_t first = 0; first < count; first += SORTED_TOGETHER) {
        uint64_t records[SORTED_TOGETHER];
        int32_t ranks[SORTED_TOGETHER];
        for (size_t i = 0; i < SORTED_TOGETHER; i++) {
            records[i] =
                (uint64_t)indexes[first + i] << 32 | load_little_endian(scores + (first + i) * size, size);
            ranks[i] = rank_of(computation, records[i], vector->from[0].type);
        }
        for (int32_t i = 0; i < SORTED_TOGETHER; i++) {
            uint32_t ahead = 0;
            for (int32_t j = 0; j < SORTED_TOGETHER; j++)
                ahead += (ranks[j] > ranks[i]) | ((ranks[j] == ranks[i]) & (j < i));
            memcpy(sorted + (first + ahead) * SORT_RECORD_BYTES, &records[i], SORT_RECORD_BYTES);
        }
    }
    computation_write(computation, SPACE_UB, (uint32_t)vector->to.address, sorted, count * SORT_RECORD_BYTES);
}

typedef struct {
    uint64_t next, end, record;
    int32_t rank;
} MergedList;

static void look_at_next(Computation *computation, MergedList *list, DataType type) {
    if (list->next == list->end)
        return;
    computation_read(computation, SPACE_UB, list->next, &list->record, sizeof list->record);
    list->rank = rank_of(computation, list->record, type);
}

// On a tie the earlier list goes first.
static void merge_once(Computation *computation, const VectorOp *vector, uint64_t offset) {
    MergedList lists[MERGED_LISTS];
    uint8_t *merged = computation->bench->arrays[0];
    size_t size = 0;
    for (unsigned i = 0; i < MERGED_LISTS; i++) {
        uint64_t start = vector->lists[i].address + offset;
        lists[i] = (MergedList){start, start + vector->lists[i].bytes};
        look_at_next(computation, &lists[i], vector->from[0].type);
    }
    computation->result = 0;
    for (bool goes_on = true; goes_on && size < WORK_ARRAY_BYTES; size += SORT_RECORD_BYTES) {
        MergedList *best = NULL;
        for (MergedList *list = lists; list < lists + MERGED_LISTS; list++)
            if (list->next < list->end && (!best || list->rank > best->rank))
                best = list;
        if (!best)
            break;
        memcpy(merged + size, &best->record, SORT_RECORD_BYTES);
        computation->result += (uint64_t)1 << 16 * (best - lists);
        best->next += SORT_RECORD_BYTES;
        look_at_next(computation, best, vector->from[0].type);
        goes_on = !vector->mode || best->next < best->end;
    }
    computation_write(computation, SPACE_UB, (uint32_t)vector->to.address + offset, merged, size);
}

bool compute_sort(Computation *computation, const VectorOp *vector) {
    if (type_is_integer(vector->from[0].type))
        return false;
    if (vector->form == FORM_SORT) {
        sort_groups(computation, vector);
        return true;
    }
    uint64_t total = 0;
    for (unsigned i = 0; i < MERGED_LISTS; i++)
        total += vector->lists[i].bytes;
    for (uint32_t repeat = 0; total && repeat < vector->lanes.repeats; repeat++)
        merge_once(computation, vector, repeat * total);
    computation->result_kind = RESULT_MERGED_COUNTS;
    computation_doubt(computation, vector->mode, DOUBT_LAYOUT);
    return true;
}
