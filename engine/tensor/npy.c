// A .npy file is a signature, a version, a length, a Python dictionary of that length, and the elements.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "tensor/array.h"

#include <inttypes.h>
#include <string.h>

static const char SIGNATURE[] = "\x93NUMPY";
enum { SIGNATURE_BYTES = sizeof SIGNATURE - 1, MAX_HEADER_BYTES = 1 << 16, HEADER_ALIGNMENT = 64 };

// A type that NumPy got from ml_dtypes is saved as bytes of no kind.
static const struct {
    const char *code;
    DataType type;
} CODES[] = {{"f2", TYPE_HALF},   {"f4", TYPE_FLOAT},  {"f8", TYPE_DOUBLE}, {"i1", TYPE_INT8},
             {"i2", TYPE_INT16},  {"i4", TYPE_INT32},  {"i8", TYPE_INT64},  {"u1", TYPE_UINT8},
             {"u2", TYPE_UINT16}, {"u4", TYPE_UINT32}, {"u8", TYPE_UINT64}, {"b1", TYPE_BOOL},
             {"V2", TYPE_BF16},   {"V1", TYPE_UINT8},  {"S2", TYPE_BF16}};

typedef struct {
    Arena *arena;
    const char *name, *at;
    Tensor tensor;
    bool is_big_endian, is_fortran, has_order;
} Header;

static _Noreturn void fail_on_header(const Header *header) {
    fail(header->arena, "%s: the header of this .npy file is damaged", header->name);
}

static bool take(Header *header, const char *text) {
    header->at += strspn(header->at, " \t\r\n");
    bool is_there = text_starts_with(header->at, text);
    header->at += is_there ? strlen(text) : 0;
    return is_there;
}

static void expect(Header *header, const char *text) {
    if (!take(header, text))
        fail_on_header(header);
}

// False at the end of a list, whose last item may have a comma too.
static bool has_item(Header *header, const char *closer, bool is_first) {
    if (is_first || take(header, ","))
        return !take(header, closer);
    expect(header, closer);
    return false;
}

static const char *read_string(Header *header) {
    const char *quote = take(header, "\"") ? "\"" : "'";
    if (*quote == '\'')
        expect(header, quote);
    size_t length = strcspn(header->at, quote);
    const char *string = arena_substring(header->arena, header->at, length);
    header->at += length;
    expect(header, quote);
    return string;
}

static void read_type(Header *header) {
    if (take(header, "["))
        fail(header->arena, "%s holds records, and a tensor has elements of one type", header->name);
    const char *text = read_string(header), *code = text + (*text && strchr("<>|=", *text));
    if (*code == 'O')
        fail(header->arena, "%s holds pickled Python objects, which are never loaded. Save a numeric array",
             header->name);
    header->is_big_endian = *text == '>';
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (strcmp(code, CODES[i].code) == 0)
            header->tensor.type = CODES[i].type;
    if (!header->tensor.type)
        fail(header->arena, "%s has elements of the type \"%.20s\", which no tensor has", header->name, text);
}

static void read_shape(Header *header) {
    Shape shape = {0};
    expect(header, "(");
    while (has_item(header, ")", shape.rank == 0)) {
        size_t digits = strspn(header->at, "0123456789");
        if (digits == 0 || digits > 18)
            fail_on_header(header);
        if (shape.rank == MAX_DIMENSIONS)
            fail_as(header->arena, FAILURE_LIMIT, "%s has more than the limit of %d dimensions", header->name,
                    MAX_DIMENSIONS);
        for (; digits; digits--)
            shape.sizes[shape.rank] = 10 * shape.sizes[shape.rank] + (*header->at++ - '0');
        take(header, "L"); // Python 2 wrote it
        shape.rank++;
    }
    header->tensor.shape = shape.rank ? shape : (Shape){1, {1}};
}

static void read_dictionary(Header *header) {
    expect(header, "{");
    for (bool is_first = true; has_item(header, "}", is_first); is_first = false) {
        const char *key = read_string(header);
        expect(header, ":");
        if (strcmp(key, "descr") == 0 && !header->tensor.type) {
            read_type(header);
        } else if (strcmp(key, "shape") == 0 && !header->tensor.shape.rank) {
            read_shape(header);
        } else if (strcmp(key, "fortran_order") == 0 && !header->has_order) {
            header->has_order = true;
            header->is_fortran = take(header, "True");
            expect(header, header->is_fortran ? "" : "False");
        } else {
            fail_on_header(header);
        }
    }
    expect(header, "");
    if (*header->at || !header->tensor.type || !header->tensor.shape.rank || !header->has_order)
        fail_on_header(header);
}

static Bytes in_our_order(const Header *header, Bytes bytes) {
    const Shape *shape = &header->tensor.shape;
    size_t size = type_bytes(header->tensor.type);
    uint8_t *ordered = NEW_ARRAY(header->arena, uint8_t, bytes.size);
    int64_t index[MAX_DIMENSIONS] = {0};
    for (size_t element = 0; element < bytes.size / size; element++) {
        uint64_t place = header->is_fortran ? 0 : element;
        for (uint32_t axis = shape->rank; header->is_fortran && axis-- > 0;)
            place = place * (uint64_t)shape->sizes[axis] + (uint64_t)index[axis];
        for (size_t byte = 0; byte < size; byte++)
            ordered[element * size + byte] =
                bytes.data[place * size + (header->is_big_endian ? size - 1 - byte : byte)];
        for (uint32_t axis = shape->rank; axis-- > 0 && ++index[axis] == shape->sizes[axis];)
            index[axis] = 0;
    }
    return (Bytes){ordered, bytes.size};
}

bool npy_is_start_of(Bytes bytes) {
    return bytes_start_with(bytes, SIGNATURE, SIGNATURE_BYTES);
}

Array npy_read(Arena *arena, const char *name, Bytes bytes) {
    Reader reader = {arena, name, bytes};
    Header header = {arena, name, .tensor.name = name};
    read_bytes(&reader, SIGNATURE_BYTES);
    uint64_t version = read_unsigned(&reader, 2);
    if (version < 1 || version > 3)
        fail(arena, "%s is of a version of .npy that is not known", name);
    uint64_t length = read_unsigned(&reader, version == 1 ? 2 : 4);
    if (length > MAX_HEADER_BYTES)
        fail_on_header(&header);
    header.at = bytes_as_string(arena, read_bytes(&reader, length));
    read_dictionary(&header);
    if (tensor_byte_count(&header.tensor) != reader_left(&reader))
        fail(arena, "%s has %s bytes of elements, which does not fit its header's %s:%s", name,
             grouped(arena, reader_left(&reader)), type_numpy_name(header.tensor.type),
             shape_text(arena, &header.tensor.shape));
    Bytes elements = read_bytes(&reader, reader_left(&reader));
    return (Array){header.tensor,
                   header.is_fortran || header.is_big_endian ? in_our_order(&header, elements) : elements};
}

Bytes npy_header(Arena *arena, const Tensor *tensor) {
    const char *code = type_bytes(tensor->type) == 2 ? "u2" : "u1";
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (CODES[i].type == tensor->type && *CODES[i].code >= 'a')
            code = CODES[i].code;
    Shape shape = type_bytes(tensor->type) ? tensor->shape : (Shape){1, {(int64_t)tensor_byte_count(tensor)}};
    Text text = text_new(arena);
    text_add_bytes(&text, "\x93NUMPY\1\0\0\0", SIGNATURE_BYTES + 4);
    text_printf(&text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (", code[1] == '1' ? '|' : '<',
                code);
    for (uint32_t i = 0; i < shape.rank; i++)
        text_printf(&text, "%s%" PRId64, i ? ", " : "", shape.sizes[i]);
    text_add(&text, shape.rank == 1 ? ",), }" : "), }");
    text_printf(&text, "%*s", (int)(HEADER_ALIGNMENT - text.count % HEADER_ALIGNMENT), "\n");
    store_little_endian((uint8_t *)text.items + SIGNATURE_BYTES + 2, text.count - SIGNATURE_BYTES - 4, 2);
    return (Bytes){(const uint8_t *)text.items, text.count};
}
