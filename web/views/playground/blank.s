.chip Ascend910B3
.blocks 1
.arg x
.arg y

.kernel my_kernel, vector

    END
