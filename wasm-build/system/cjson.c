// Reports must not depend on which cJSON is linked. Before 1.7.14 it cannot parse a substring, or loses track
// of a list's last item. Before 1.7.19 it refuses long numbers, unless the system has patched it.
#include <cjson/cJSON.h>

#if CJSON_VERSION_MAJOR != 1 || CJSON_VERSION_MINOR * 1000 + CJSON_VERSION_PATCH < 7014
#error "this cJSON is too old"
#endif

int main(void) {
    static const char LONG_NUMBER[] =
        "[0.1000000000000000000000000000000000000000000000000000000000000000001]";
    return !cJSON_ParseWithLength(LONG_NUMBER, sizeof LONG_NUMBER);
}
