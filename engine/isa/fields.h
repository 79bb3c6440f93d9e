// Fields that rows of several tables share, and the shorthand in which the tables are written.
#pragma once

#include "isa/description.h"
#include "tensor/data_type.h"

// clang-format off
#define AT(high, low) {low, (high) - (low) + 1}
#define CHOICES(count, ...) .choices = (const char *const[count]){__VA_ARGS__}
#define X_REGISTER(name, role, traits, ...) {name, FIELD_REGISTER, role, traits, {__VA_ARGS__}, .prefix = "X"}
#define SUFFIX(name, role, piece, ...) {name, FIELD_SUFFIX, role, 0, {piece}, __VA_ARGS__}
#define OPTION(name, role, ...) {name, FIELD_OPTION, role, 0, {__VA_ARGS__}}
#define MEANS(...) .meanings = (const uint8_t[16]){__VA_ARGS__}
#define IMPLIED(role, ...) {NULL, FIELD_UNSIGNED, role, 0, .pieces[0] = __VA_ARGS__}
#define FIXED_TYPE(type) {.role = ROLE_SOURCE_TYPE, MEANS(TYPE_##type)}
#define CONFIRMED .certainty = CERTAINTY_CONFIRMED
#define REPORTED .certainty = CERTAINTY_REPORTED
#define INFERRED .certainty = CERTAINTY_INFERRED
#define OPAQUE(mask, value, name, pipe) {mask, value, name, OP_OPAQUE, pipe}

static const Field XD = X_REGISTER("Xd", ROLE_D, IS_WRITTEN, AT(21, 17));
static const Field XD_READ = X_REGISTER("Xd", ROLE_D, IS_READ, AT(21, 17));
static const Field XD_IN_PLACE = X_REGISTER("Xd", ROLE_D, IS_READ | IS_WRITTEN, AT(21, 17));
static const Field XN = X_REGISTER("Xn", ROLE_N, IS_READ, AT(16, 12));
static const Field XM = X_REGISTER("Xm", ROLE_M, IS_READ, AT(11, 7));
static const Field XT = X_REGISTER("Xt", ROLE_T, IS_READ, AT(6, 2));

// Work for a pipe only reads its registers.
#define DN &XD_READ, &XN
#define DNM &XD_READ, &XN, &XM
#define DNT &XD_READ, &XN, &XT
#define DNMT &XD_READ, &XN, &XM, &XT

#define CONDITION_NAMES CHOICES(8, "EQ", "NE", "LT", "GT", "GE", "LE")
#define PIPE_NAMES CHOICES(16, "S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL", "MTE4", "MTE5", "V2", "F")

static const Field SIZE = SUFFIX("size", ROLE_TYPE, AT(23, 22), CHOICES(4, "b8", "b16", "b32", "b64"));
static const Field ON_VECTOR = {"pipe", FIELD_SUFFIX, CHOICES(1, "V")};
static const Field ON_PIPE = SUFFIX("pipe", ROLE_PIPE, AT(13, 10), PIPE_NAMES);
// clang-format on
