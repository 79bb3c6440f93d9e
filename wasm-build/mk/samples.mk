# The sample operator. Emscripten's clang and lld also make AArch64 code, so it needs no tool that the page does not.
SAMPLE_OPERATOR := build/samples/leaky_relu.run

build/samples/leaky_relu.so: $(addprefix samples/operator/,host.cpp cann.h freestanding/vector) | tools-emscripten
	@mkdir -p $(@D)
	@"$(EMSCRIPTEN_CLANG)" --target=aarch64-linux-gnu -std=c++17 -O2 -Wall -Wextra $(WERROR) -fPIC -ffreestanding \
		-fno-exceptions -nostdlibinc -Isamples/operator/freestanding -shared -nostdlib -fuse-ld=lld $< -o $@

$(SAMPLE_OPERATOR): build/samples/leaky_relu.so samples/operator/kernels.s build/pipescope.mjs
	@node wasm-build/page/build-operator.mjs $< $@

build/index.html test-engine: $(SAMPLE_OPERATOR)
