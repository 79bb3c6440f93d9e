// The build makes these lists from the file names in the folders of engine/api. Each ends with NULL.
#pragma once

#include "api/session.h"

extern const Format *const FORMATS[];
extern const Source *const SOURCES[];
extern const Extension *const EXTENSIONS[];
extern const RequestType *const REQUESTS[];
