#include "host/float.h"
#include "host/runtime/runtime.h"

uint64_t give_real(HostProcess *process, double value, unsigned size) {
    process->cpu.v[0] = (HostVector){host_float_bits(value, size), 0};
    return 0;
}

const Import MATH_IMPORTS[] = {{0}};
