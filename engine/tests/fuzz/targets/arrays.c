#include "tests/fuzz/driver.h"
#include "tests/fuzz/targets/libfuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_once(fuzz_arrays, (Bytes){data, size});
}
