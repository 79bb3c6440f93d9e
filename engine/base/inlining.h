// Where WebAssembly needs the compiler's choice overruled.
#pragma once

// For the body of a loop that runs once and for long: browsers optimise a function only for its next call.
#define STAYS_A_CALL __attribute__((noinline))

// For a hot function that takes or returns a structure, which a call would pass through memory.
#define ALWAYS_INLINE __attribute__((always_inline)) inline
