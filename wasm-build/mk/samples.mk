# Operators of our own: the sample, and those of the tests.

# Emscripten's clang and lld also make AArch64 code, so the sample needs no tool that the page does not.
SAMPLE_OPERATOR := build/samples/leaky_relu.run

build/samples/leaky_relu.so: $(addprefix samples/operator/,host.cpp cann.h freestanding/vector) | tools-emscripten
	@mkdir -p $(@D)
	@"$(EMSCRIPTEN_CLANG)" --target=aarch64-linux-gnu -std=c++17 -O2 -Wall -Wextra $(WERROR) -fPIC -ffreestanding \
		-fno-exceptions -nostdlibinc -Isamples/operator/freestanding -shared -nostdlib -fuse-ld=lld $< -o $@

$(SAMPLE_OPERATOR): build/samples/leaky_relu.so samples/operator/kernels.s build/pipescope.mjs
	@node wasm-build/page/build-operator.mjs $< $@

build/index.html test-engine: $(SAMPLE_OPERATOR)

# A test's library is build/operators/SOURCE-COMPILER-HOST-LEVEL.so. The tests take all that are named in `list`.
OPERATOR_BUILDS ?= gcc-aarch64-O0 gcc-aarch64-O2 gcc-aarch64-O3 gcc-x86_64-O1 gcc-x86_64-O3 \
	clang-aarch64-O3 clang-x86_64-O0 clang-x86_64-O2
OPERATOR_INPUTS := engine/tests/inputs/operators
OPERATOR_LIBRARIES := faults-gcc-aarch64-O2 faults-gcc-x86_64-O2 interfaces-gcc-aarch64-O2 \
	interfaces-gcc-x86_64-O3 $(OPERATOR_BUILDS:%=operators-%)
OPERATOR_FLAGS := -std=c++14 -Wall -Wextra $(WERROR) -Isamples/operator
operator_compiler_gcc = $(1)-linux-gnu-g++
operator_compiler_clang = clang++-14 --target=$(1)-linux-gnu -fuse-ld=lld-14
# CANN asks for the old std::string. -O3, and Clang at -O0, have the new one.
operator_string_abi = -D_GLIBCXX_USE_CXX11_ABI=$(if $(filter %-O3 clang-O0,$(1)),1,0)
# Between them, the builds have each kind of relocation and of hash table.
OPERATOR_FLAGS_operators-gcc-aarch64-O0 := -Wl,--hash-style=sysv -ftls-model=initial-exec
OPERATOR_FLAGS_operators-gcc-x86_64-O1 := -mtls-dialect=gnu2 -D_FORTIFY_SOURCE=2 -fstack-protector-all
OPERATOR_FLAGS_operators-clang-aarch64-O3 := -Wl,--pack-dyn-relocs=relr
operator_command = $(call operator_compiler_$(word 2,$(1)),$(word 3,$(1))) -$(word 4,$(1)) \
	$(call operator_string_abi,$(word 2,$(1))-$(word 4,$(1))) $(OPERATOR_INPUTS)/$(word 1,$(1)).cpp

build/operators/%.so: $(wildcard $(OPERATOR_INPUTS)/*) samples/operator/cann.h | tools-host-compilers
	@mkdir -p $(@D)
	@$(call operator_command,$(subst -, ,$*)) $(OPERATOR_FLAGS) $(OPERATOR_FLAGS_$*) -fPIC -shared -o $@

build/operators/native: $(addprefix $(OPERATOR_INPUTS)/,native.cpp calculations.h) | tools-host-compilers
	@mkdir -p $(@D)
	@g++ $(OPERATOR_FLAGS) $< -o $@

build/operators/list: $(OPERATOR_LIBRARIES:%=build/operators/%.so) build/operators/native always
	@printf '%s\n' $(OPERATOR_LIBRARIES) >$@

test-programs test-engine: build/operators/list
