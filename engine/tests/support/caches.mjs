// What Triton and TileLang would leave beside a kernel that doubles `count` floats in each program.
import { readFileSync } from 'node:fs';
import { printed, scratch } from './pipescope.mjs';

const KERNEL = `.arg sync
.arg lock
.arg workspace
.arg x
.arg y
.arg count, u32, 64
.arg gridX, u32, 1
.arg gridY, u32, 1
.kernel double, vector
    .buffer local, UB, 65536
    let bytes = count * 4
    let offset = BLOCKID % (gridX * gridY) * bytes
    copy local, x + offset, bytes
    set_flag MTE2, VECTOR
    wait_flag MTE2, VECTOR
    vec_add.f32 local, local, local, count
    set_flag VECTOR, MTE3
    wait_flag VECTOR, MTE3
    copy y + offset, local, bytes
    END
`;

export function tritonKernel(operation = 'vec_add') {
  const path = scratch('double.o');
  printed(['asm', scratch('double.s', KERNEL.replace('vec_add', operation)), '-o', path], { builds: ['optimised'] });
  return readFileSync(path);
}

const tensor = (kind) => `memref<?xf32> {tt.divisibility = 16 : i32, tt.tensor_kind = ${kind} : i32}`;
const lowered = ['memref<?xi8>', 'memref<?xi8>', tensor(0), tensor(1), ...Array(7).fill('i32')];

export const TRITON = {
  'double.json': JSON.stringify({
    target: { backend: 'npu', arch: 'Ascend910B4', warp_size: 0 },
    mix_mode: 'aiv',
    kernel_name: 'double',
    name: 'double aiv',
  }),
  'double.ttir': `#loc = loc("/src/double (1).py":7:0)
module {
  tt.func public @double(%x_ptr: !tt.ptr<f32> {tt.divisibility = 16 : i32} loc("x_ptr"(#loc)), %arg1: !tt.ptr<f32> loc("y_ptr"(#loc)), %count: i32 loc("/src/a,b).py":7:0)) attributes {noinline = false} {
    tt.return
  }
}`,
  'double.ttadapter': `module {
  func.func private @helper(i32)
  func.func @double(${lowered.map((type, index) => `%arg${index}: ${type}`).join(', ')}) attributes {SyncBlockLockArgIdx = 0 : i64, WorkspaceArgIdx = 1 : i64, mix_mode = "aiv"} {
    return
  }
}`,
};

export const TILELANG = {
  'wrapped_kernel.cu': `#include "tl_templates/ascend/common.h"
extern "C" __global__ __aicore__ void double( GM_ADDR A_handle, __gm__ bfloat16_t *B_handle,  GM_ADDR C_handle,
    GM_ADDR X_handle, __gm__ uint8_t *Y_handle, int32_t count) {
  A.SetGlobalBuffer((__gm__ half*)A_handle);
  X.SetGlobalBuffer((__gm__ float*)X_handle);
  Y.SetGlobalBuffer((__gm__ int*)Y_handle);
}
extern "C" void call(aclrtStream stream) {
  double<<<12, nullptr, stream>>>();
}`,
};
