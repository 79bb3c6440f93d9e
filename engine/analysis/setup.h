// The members that a setup may have (docs/api.md).
#pragma once

#include "base/json_members.h"

// A launch's own are left to its reader, since it may be in the vendor's format.
extern const JsonMember SETUP_MEMBERS[];
