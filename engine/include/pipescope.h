// Pipescope: performance analysis of Ascend NPU kernels. Requests and answers are JSON (docs/api.md).
//
// A session holds files and analyses. Sessions share nothing, so each may live on a thread of its own.
// An answer is UTF-8, and is valid until the next call on its session. A call that fails changes nothing,
// and answers {"error": message, "failed": "input" | "limit" | "memory"}.
#ifndef PIPESCOPE_H
#define PIPESCOPE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PIPESCOPE_VERSION "0.1.0"

typedef struct Pipescope Pipescope;

// `total` is 0 when it is not known.
typedef void (*PipescopeProgress)(void *user, const char *stage, double done, double total);

// The next piece of a text, which lasts only for the call. Anything but 0 makes the request fail.
typedef int (*PipescopeWrite)(void *user, const char *bytes, size_t size);

// NULL when memory is short.
Pipescope *pipescope_open(void);
void pipescope_close(Pipescope *session);

// Copies the bytes. `path` pairs companion files and names the file in messages; it is never opened.
const char *pipescope_add_file(Pipescope *session, const char *path, const void *bytes, size_t size);
// The same for text, or an archive's names and text, in an encoding such as "gb18030". NULL is UTF-8.
const char *pipescope_add_encoded_file(Pipescope *session, const char *path, const void *bytes, size_t size,
                                       const char *encoding);

// A tensor, which the setup's "data" names by `path` (docs/values.md). Its elements are little-endian and in
// C order, of a `dtype` such as "float16" and a `shape` such as "8x2048". With both NULL, the bytes are a
// .npy file's, or raw. If `borrows` is not 0 they are not copied, and must stay until the file is removed.
const char *pipescope_add_array(Pipescope *session, const char *path, const char *dtype, const char *shape,
                                const void *bytes, size_t size, int borrows);

const char *pipescope_request(Pipescope *session, const char *json);

// The data of the last answer's column whose "index" is given, or NULL. Little-endian, and aligned.
const void *pipescope_column(const Pipescope *session, size_t index, size_t *bytes);

// While a callback is set, an export goes to it in pieces, and its answer has no "text". NULL ends that.
void pipescope_on_text(Pipescope *session, PipescopeWrite callback, void *user);

void pipescope_on_progress(Pipescope *session, PipescopeProgress callback, void *user);
// Only for the progress callback to call: the request then fails as "cancelled".
void pipescope_cancel(Pipescope *session);

#ifdef __cplusplus
}
#endif

#endif
