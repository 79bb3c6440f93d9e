// Any zlib 1 will do.
#include <zlib.h>

int main(void) {
    return zlibVersion()[0] != ZLIB_VERSION[0];
}
