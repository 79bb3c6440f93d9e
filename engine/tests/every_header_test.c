// Any file may need any two headers, so no two may define the same name. The build lists them all.
#include "every_header.h"
