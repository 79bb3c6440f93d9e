#include "arguments/edits.h"

#include "arguments/hints.h"
#include "arguments/matmul_tiling.h"
#include "arguments/tensor_edits.h"
#include "arguments/tiling_struct.h"
#include "base/failure.h"
#include "base/i18n.h"

#include <stdlib.h>
#include <string.h>

enum { CUBE_M = 4, MAX_MATMUL_SIZE = 1 << 24 };

typedef struct {
    Arena *arena;
    const LaunchTarget *target;
    const cJSON *edits;
    Launch *launch;
    TilingPlace tiling;
    uint32_t cube_offset; // from the start of the tiling data
    uint32_t struct_size;
    bool has_cube_annotations;
    const char *struct_note;
    FieldAnnotations cut_off;
    Strings notes;
    MatmulShares shares;
} Editor;

static LaunchArea *tiling_area(Editor *editor, const char *what) {
    if (editor->tiling.area == NONE)
        fail(editor->arena, "%s: %s takes no tiling data", what, editor->target->kernel->name);
    return &editor->launch->areas.items[editor->tiling.area];
}

static void put(Editor *editor, LaunchArea *area, uint32_t offset, Bytes bytes, bool assumed) {
    launch_drop_pointers(area, offset, (uint32_t)bytes.size);
    launch_put(editor->arena, area, offset, bytes, assumed);
}

static TilingData tiling_of_edits(Editor *editor, TilingData otherwise) {
    const char *hex = json_string_or(editor->arena, "edits", editor->edits, "tiling", NULL);
    if (!hex)
        return otherwise;
    TilingData data = {json_string_or(editor->arena, "edits", editor->edits, "tiling_name", "tiling")};
    if (!bytes_from_hex(editor->arena, hex, &data.bytes))
        fail(editor->arena, "edits: \"tiling\" must be pairs of hexadecimal digits");
    return data;
}

static void apply_tiling(Editor *editor, TilingData data) {
    LaunchArea *area = tiling_area(editor, data.name);
    if (data.bytes.size == 0)
        fail(editor->arena, "%s is empty", data.name);
    if (data.bytes.size > LIMIT_TILING_BYTES)
        fail_as(editor->arena, FAILURE_LIMIT, "%s is larger than the limit of %d bytes for tiling data",
                data.name, LIMIT_TILING_BYTES);
    if (editor->tiling.area != ARGUMENT_BLOCK) {
        launch_drop_pointers(area, 0, (uint32_t)area->bytes.count);
        area->bytes.count = area->assumed.count = 0;
    }
    put(editor, area, editor->tiling.offset, data.bytes, false);
    launch_add_annotations(editor->arena, area, (FieldAnnotations){0}, false); // drops those past the new end
}

static void add_members(Editor *editor, LaunchArea *area, TilingStruct type, uint32_t offset) {
    LIST_EACH (member, type.members)
        member->offset += offset;
    launch_add_annotations(editor->arena, area, type.members, true);
}

// Only a launch that we found may grow: in data that the user gave, a missing byte is an error.
static void apply_struct(Editor *editor, const char *text, bool may_grow) {
    Arena *arena = editor->arena;
    const char *name = json_string_or(arena, "edits", editor->edits, "struct_name", "struct");
    const char *chosen = json_string_or(arena, "edits", editor->edits, "struct_type", NULL);
    TilingStruct type = tiling_struct_read(arena, name, text, struct_query(chosen, editor->target->kernel));
    LaunchArea *area = tiling_area(editor, name);
    size_t end = editor->tiling.offset + type.size, count = area->bytes.count;
    if (may_grow && end > count)
        put(editor, area, (uint32_t)count, (Bytes){NEW_ARRAY(arena, uint8_t, end - count), end - count},
            true);
    // What we took for a pointer is no more known than the numbers around it.
    LIST_EACH (pointer, area->pointers)
        if (pointer->offset >= editor->tiling.offset && pointer->offset < end)
            memset(area->assumed.items + pointer->offset, true, sizeof(uint64_t));
    LIST_EACH (member, type.members)
        if (editor->tiling.offset + member->offset + scalar_bytes(member->type) > area->bytes.count)
            LIST_ADD(arena, editor->cut_off, *member);
    add_members(editor, area, type, editor->tiling.offset);
    editor->cube_offset = type.cube_offset == NONE ? editor->cube_offset : type.cube_offset;
    editor->struct_size = type.size;
    editor->struct_note = type.note;
}

// A size given as "?" is left 0.
static void read_shape(Arena *arena, const char *text, uint32_t shape[3]) {
    const char *at = text_as_plain(arena, text);
    for (int i = 0; i < 3; i++) {
        char *end;
        at += strspn(at, " ");
        unsigned long long size = strtoull(at, &end, 10);
        bool is_open = *at == '?';
        end += is_open;
        end += strspn(end, " ");
        if ((size < 1 && !is_open) || size > MAX_MATMUL_SIZE ||
            (i == 2 ? *end != 0 : !*end || !strchr("xX,*", *end)))
            fail(arena, "matmul: give M, N and K as in 256x384x320, each from 1 to %d, not \"%s\"",
                 MAX_MATMUL_SIZE, text);
        shape[i] = (uint32_t)size;
        at = end + 1;
    }
}

// M, N and K are the user's. The rest follows from them by our rule and not the vendor's, so it is assumed.
static void apply_matmul(Editor *editor, const char *text, uint32_t blocks) {
    uint32_t shape[3];
    read_shape(editor->arena, text, shape);
    LaunchArea *area = tiling_area(editor, "matmul");
    editor->cube_offset = editor->cube_offset == NONE ? 0 : editor->cube_offset;
    uint32_t start = editor->tiling.offset + editor->cube_offset;
    uint8_t bytes[MATMUL_TILING_BYTES] = {0};
    bool assumed[3];
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t at = start + CUBE_M + 4 * i;
        bool is_there = at + 4 <= area->bytes.count;
        uint64_t before = is_there ? load_little_endian(area->bytes.items + at, 4) : 0;
        bool is_usable = before >= 1 && before <= MAX_MATMUL_SIZE;
        assumed[i] = !shape[i] && (!is_usable || launch_any_assumed(area, at, 4));
        shape[i] = shape[i] ? shape[i] : is_usable ? (uint32_t)before : 1;
    }
    if (start < area->bytes.count)
        memcpy(bytes, area->bytes.items + start, MIN(area->bytes.count - start, sizeof bytes));
    editor->shares = matmul_shares(shape, blocks, matmul_callers(editor->target->kernel));
    matmul_tiling_fill(bytes, editor->shares);
    put(editor, area, start, (Bytes){bytes, sizeof bytes}, true);
    for (size_t i = 0; i < 4; i++) // K is there twice
        memset(area->assumed.items + start + CUBE_M + 4 * i, assumed[MIN(i, 2U)], 4);
    if (!editor->struct_size && !editor->has_cube_annotations)
        add_members(editor, area, tiling_struct_of_matmul(editor->arena), start);
    if (editor->launch->blocks_assumed)
        editor->launch->blocks = 1;
}

// C allows it, and a type that we only guessed may really be signed.
static void note_wrapping(Editor *editor, const char *name, const cJSON *value, ScalarType type,
                          uint64_t stored) {
    bool is_negative = cJSON_IsString(value) ? value->valuestring[0] == '-' : value->valuedouble < 0;
    if (is_negative && scalar_number(stored, type) > 0)
        LIST_ADD(editor->arena, editor->notes,
                 say(editor->arena,
                     "%s is a %s, so the negative value is stored as %s. If it is signed, those are the "
                     "right bits.",
                     name, scalar_name(type), scalar_text(editor->arena, stored, type)));
}

static void apply_values(Editor *editor, const cJSON *values) {
    Arena *arena = editor->arena;
    if (values && (!cJSON_IsObject(values) || cJSON_GetArraySize(values) > LIMIT_STRUCT_MEMBERS))
        fail(arena, "edits: \"values\" must be an object of at most %d fields and their values",
             LIMIT_STRUCT_MEMBERS);
    JSON_EACH (value, values) {
        FieldPlace field = launch_find_field(arena, editor->launch, editor->cut_off, value->string);
        LaunchArea *area = &editor->launch->areas.items[field.area];
        uint8_t bytes[sizeof(uint64_t)];
        const char *name = field.annotation.name ? field.annotation.name : value->string;
        uint64_t stored = scalar_from_json(arena, name, value, field.annotation.type);
        note_wrapping(editor, name, value, field.annotation.type, stored);
        store_little_endian(bytes, stored, sizeof bytes);
        size_t count = area->bytes.count,
               gap = field.annotation.offset > count ? field.annotation.offset - count : 0;
        put(editor, area, (uint32_t)count, (Bytes){NEW_ARRAY(arena, uint8_t, gap), gap}, true);
        put(editor, area, field.annotation.offset, (Bytes){bytes, scalar_bytes(field.annotation.type)},
            false);
        bool is_annotationled = false;
        LIST_EACH (annotation, area->annotations)
            is_annotationled |=
                annotation->offset == field.annotation.offset && annotation->type == field.annotation.type;
        if (!is_annotationled)
            launch_add_annotations(arena, area, (FieldAnnotations){&field.annotation, 1, 1}, true);
    }
}

static void apply_branch(Editor *editor, const cJSON *choice) {
    const Program *program = editor->target->program;
    const char *direction = cJSON_IsString(choice) ? choice->valuestring : "";
    bool is_taken = same_word(direction, "taken"), is_chosen = is_taken || same_word(direction, "not-taken");
    uint64_t address;
    if (!choice->string || !parse_integer(choice->string, &address) ||
        (!is_chosen && !same_word(direction, "data")))
        fail(editor->arena,
             "a branch needs its address and one of taken, not-taken and data, as in 0x1a4=taken");
    if (address % WORD_BYTES || (address - program->base) / WORD_BYTES >= program->code_words)
        fail(editor->arena, "%s has no instruction at %s", program->file->name, choice->string);
    Launch *launch = editor->launch;
    size_t kept = 0;
    LIST_EACH (other, launch->branches)
        if (other->address != address)
            launch->branches.items[kept++] = *other;
    launch->branches.count = kept;
    if (is_chosen)
        LIST_ADD(editor->arena, launch->branches, (BranchChoice){address, is_taken});
}

static void check_fit(const Editor *editor, TilingData data, EditedLaunch *edited) {
    if (data.name && edited->survey.first_missing != NONE)
        fail(editor->arena,
             "%s is too short: it has %zu bytes, and the kernel reads tiling data at offset %u", data.name,
             data.bytes.size, edited->survey.first_missing);
    if (editor->struct_note)
        LIST_ADD(editor->arena, edited->notes, editor->struct_note);
    edited->cut_off = editor->cut_off;
    if (editor->cut_off.count)
        LIST_ADD(editor->arena, edited->notes,
                 say(editor->arena,
                     "The struct has %u bytes, which is more than the tiling data, so its fields from %s on "
                     "are left out.",
                     editor->struct_size, editor->cut_off.items[0].name));
    LIST_EACH (field, edited->survey.fields) {
        if (editor->struct_size && field->decides && field->area == editor->tiling.area &&
            field->area != ARGUMENT_BLOCK && field->annotation.offset >= editor->struct_size) {
            LIST_ADD(editor->arena, edited->notes,
                     say(editor->arena,
                         "The struct has %u bytes, but the kernel reads tiling data at offset %u: it may be "
                         "another kernel's struct.",
                         editor->struct_size, field->annotation.offset));
            return;
        }
    }
}

// A launch that was saved or shared has its struct only as annotations, which still tell where TCubeTiling
// is.
static void find_annotationled_cube(Editor *editor) {
    if (editor->tiling.area == NONE)
        return;
    FieldAnnotations annotations = editor->launch->areas.items[editor->tiling.area].annotations;
    for (size_t i = 0; i + 1 < annotations.count && !editor->has_cube_annotations; i++) {
        const FieldAnnotation *first = &annotations.items[i], *next = first + 1;
        editor->has_cube_annotations = first->name && next->name && first->offset >= editor->tiling.offset &&
                                       ends_with_word(first->name, ".usedCoreNum") &&
                                       ends_with_word(next->name, ".M");
        if (editor->has_cube_annotations)
            editor->cube_offset = first->offset - editor->tiling.offset;
    }
}

// The edits that follow the tiling data and its struct. Any product is shared among so many blocks.
static void apply_settings(Editor *editor, const char *shape, uint32_t blocks) {
    if (shape)
        apply_matmul(editor, shape, blocks);
    launch_edit_tensors(editor->arena, editor->launch, json_get(editor->edits, "tensors"));
    apply_values(editor, json_get(editor->edits, "values"));
    JSON_EACH (choice, json_get(editor->edits, "branches"))
        apply_branch(editor, choice);
    launch_read_conditions(editor->arena, editor->launch, NULL, editor->edits);
    const LaunchTarget *target = editor->target;
    if (target->companion && target->companion->is_of_triton) {
        ArgumentHints hints =
            hints_gather(editor->arena, target->program->file, target->kernel, target->companion);
        hints_fit_grid(&hints, editor->launch);
    }
}

// Only the edited launch tells its blocks and can be tried. So the edits are then made again, from `before`.
static void spread_matmul(Editor *editor, const Editor *before, const char *shape) {
    Arena *arena = editor->arena;
    TilingPlace place = {editor->tiling.area, editor->tiling.offset + editor->cube_offset};
    if (matmul_ignores_shares(arena, editor->target, editor->launch, place)) {
        LIST_ADD(arena, editor->notes,
                 say(arena,
                     "This kernel does not divide a product among its blocks by TCubeTiling, so M, N and "
                     "K are tiled for one block."));
        return;
    }
    uint32_t blocks = editor->launch->blocks;
    *editor = *before;
    apply_settings(editor, shape, blocks);
    MatmulShares shares = editor->shares;
    LIST_ADD(
        arena, editor->notes,
        say(arena,
            "M, N and K are tiled in shares of %u x %u, for %u of the %u cores that call the Matmul API.",
            shares.core_m, shares.core_n, matmul_used_cores(shares),
            blocks * matmul_callers(editor->target->kernel)));
    if (!matmul_is_even(shares))
        LIST_ADD(arena, editor->notes,
                 say(arena,
                     "The last shares are smaller. A kernel that does not allow for that, as with SetTail, "
                     "passes the end of the matrices."));
}

EditedLaunch launch_edit(Arena *arena, const LaunchTarget *target, const Launch *base, const cJSON *edits,
                         TilingData tiling) {
    if (edits && !cJSON_IsObject(edits))
        fail(arena, "setup: \"edits\" must be an object");
    // Fields that were seen before the edits stay, even if a value makes the kernel leave early.
    EditedLaunch edited = {launch_survey(arena, target, base)};
    Editor editor = {arena,
                     target,
                     edits,
                     launch_copy(arena, edited.survey.launch),
                     launch_tiling_place(base),
                     uses_matmul_api(target->program) ? 0 : NONE};
    find_annotationled_cube(&editor);
    const char *text = json_string_or(arena, "edits", edits, "struct", NULL);
    const char *shape = json_string_or(arena, "edits", edits, "matmul", NULL);
    tiling = tiling_of_edits(&editor, tiling);
    if (tiling.name)
        apply_tiling(&editor, tiling);
    if (text)
        apply_struct(&editor, text, base->allows_missing_bytes && !tiling.name);
    else if (*json_string_or(arena, "edits", edits, "struct_type", ""))
        fail(arena, "a struct was chosen by name, but no header was given");
    Editor before = editor;
    before.launch = shape ? launch_copy(arena, editor.launch) : NULL;
    apply_settings(&editor, shape, 1);
    if (shape && editor.launch->blocks > 1)
        spread_matmul(&editor, &before, shape);
    if (json_first_child(edits) || tiling.name)
        edited.survey = launch_survey(arena, target, editor.launch);
    edited.notes = editor.notes;
    check_fit(&editor, tiling, &edited);
    bool has_cube = editor.cube_offset != NONE && editor.tiling.area != NONE;
    edited.cube_offset = has_cube ? editor.tiling.offset + editor.cube_offset : NONE;
    return edited;
}
