# The engine is built three ways from one source: optimised, under ASan and UBSan, and to WebAssembly.
ENGINE_SOURCES := $(sort $(shell find engine -name '*.c' -not -path 'engine/cli/*' -not -path 'engine/tests/*'))
CLI_SOURCES := $(sort $(shell find engine/cli -name '*.c'))
TEST_SOURCES := $(sort $(wildcard engine/tests/*.c engine/tests/support/*.c))

# No fused multiply-add: native and WebAssembly reports must be identical.
LANGUAGE_FLAGS := -std=c11 -D_POSIX_C_SOURCE=200809L -ffp-contract=off -Iengine -Iengine/include -Ibuild/generated
WARNING_FLAGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers $(WERROR)

EMCC := NODE_PATH=/usr/share/nodejs emcc
EMSCRIPTEN_CLANG := $$(em-config LLVM_ROOT)/clang$$(em-config CLANG_ADD_VERSION 2>/dev/null | sed -n 's/^[0-9]/-&/p')
NATIVE_FLAGS := -O2 -fPIC -fno-semantic-interposition
COMPILE_native = $(CC) $(NATIVE_FLAGS) $(CPPFLAGS) $(CFLAGS)
COMPILE_sanitized = $(CC) -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -DPIPESCOPE_SANITIZE
COMPILE_wasm = build/wasm/cc -O3 -msign-ext -mnontrapping-fptoint
TOOLS_native := tools-compiler
TOOLS_sanitized := tools-compiler
TOOLS_wasm := build/wasm/cc

# Emscripten's clang with Emscripten's flags: emcc takes longer to start than most of our files take to compile.
build/wasm/cc: | tools-emscripten
	@mkdir -p $(@D)
	@clang=$(EMSCRIPTEN_CLANG); \
	if [ -x "$$clang" ]; then compiler="'$$clang' $$($(EMCC) --cflags)"; else compiler="env $(EMCC)"; fi; \
	printf '#!/bin/sh\nexec %s "$$@"\n' "$$compiler" >$@
	@chmod +x $@

# For checking text and for vector clocks. Elsewhere SIMD only slows the copying of small structures.
$(addprefix build/wasm/,engine/base/utf8.o engine/check/order.o engine/check/signals.o): COMPILE_wasm += -msimd128
# Loops over elements become vector instructions. None of these flags changes a result.
VALUES_SOURCES := $(filter engine/values/%,$(ENGINE_SOURCES))
VALUES_FLAGS := -O3 -fno-math-errno -fno-trapping-math
$(VALUES_SOURCES:%.c=build/native/%.o): COMPILE_native += $(VALUES_FLAGS)
$(VALUES_SOURCES:%.c=build/wasm/%.o): COMPILE_wasm += -msimd128
EXTRA_OBJECTS_wasm := build/wasm/wasm-build/text_decoder.o
LEFT_OUT_wasm := engine/base/iconv_convert.c
objects = $(patsubst %.c,build/$(1)/%.o,$(2))
library_objects = $(call objects,$(1),$(filter-out $(LEFT_OUT_$(1)),$(ENGINE_SOURCES)) build/generated/api_registry.c) \
	$(call third_party_objects,$(1)) $(EXTRA_OBJECTS_$(1))
cli_objects = $(call library_objects,$(1)) $(call objects,$(1),$(CLI_SOURCES) build/generated/cli_registry.c)

define compile_rules
build/$(1)/%.o: %.c $(CHOICE_$(1)) | $(call third_party_headers,$(1)) $(TOOLS_$(1))
	@mkdir -p $$(@D)
	@$$(COMPILE_$(1)) $$(LANGUAGE_FLAGS) $(call third_party_includes,$(1)) $$(WARNING_FLAGS) -MMD -MP -c $$< -o $$@
build/$(1)/cJSON.o: $(CJSON_DIR)/cJSON.h | $(TOOLS_$(1))
	@mkdir -p $$(@D)
	@$$(COMPILE_$(1)) -w -c $(CJSON_DIR)/cJSON.c -o $$@
build/$(1)/zlib/%.o: $(ZLIB_DIR)/zlib.h | $(TOOLS_$(1))
	@mkdir -p $$(@D)
	@$$(COMPILE_$(1)) -w -c $(ZLIB_DIR)/$$*.c -o $$@
-include $(patsubst %.o,%.d,$(call objects,$(1),$(ENGINE_SOURCES) $(CLI_SOURCES) $(TEST_SOURCES)))
endef
$(foreach build,native sanitized wasm,$(eval $(call compile_rules,$(build))))

# These folders are lists: adding a file adds a format, a request or a command.
API_PARTS := api/session.h engine/analysis/formats:Format:format engine/api/requests:RequestType:requests
CLI_PARTS := cli/cli.h engine/cli/commands:Command:command engine/cli/sections:ReportSection:section
.PHONY: always
build/generated/api_registry.c: always
	@wasm-build/list-parts $@ $(API_PARTS)
build/generated/cli_registry.c: always
	@wasm-build/list-parts $@ $(CLI_PARTS)

ENGINE_HEADERS := $(sort $(shell cd engine && find * -name '*.h' -not -path 'tests/*'))
build/generated/every_header.h: always
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $(ENGINE_HEADERS) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@
$(foreach build,native sanitized,build/$(build)/engine/tests/every_header_test.o): build/generated/every_header.h

build/pipescope: $(call cli_objects,native)
	@echo "Linking $@"
	@$(COMPILE_native) $^ $(LDFLAGS) $(NATIVE_LIBRARIES) -o $@

build/sanitized/pipescope: $(call cli_objects,sanitized)
	@$(COMPILE_sanitized) $^ -lm -o $@

build/sanitized/engine-tests: $(call library_objects,sanitized) $(call objects,sanitized,$(TEST_SOURCES))
	@$(COMPILE_sanitized) $^ -lm -o $@

build/native/engine-tests: $(call library_objects,native) $(call objects,native,$(TEST_SOURCES))
	@$(COMPILE_native) $^ $(LDFLAGS) $(NATIVE_LIBRARIES) -o $@

# Unicorn is the tests' reference for the host processors. It is never linked into the product.
UNICORN_SOURCES := $(sort $(wildcard engine/tests/unicorn/*.c engine/tests/support/*.c))
build/native/unicorn-tests: $(call library_objects,native) $(call objects,native,$(UNICORN_SOURCES)) | tools-unicorn
	@$(COMPILE_native) $^ $(LDFLAGS) $(NATIVE_LIBRARIES) -lunicorn -o $@
$(call objects,native,$(wildcard engine/tests/unicorn/*.c)): | tools-unicorn
-include $(wildcard build/native/engine/tests/unicorn/*.d)

# -O1 skips Binaryen's passes, which take most of a link's time. conda-forge's Emscripten 4 comes with a Binaryen
# that is too old to run them.
build/wasm/link-level: | build/wasm/cc
	@if echo 'int main(void) { return 0; }' | $(EMCC) -O3 -x c - -o $(@D)/trial.js 2>$@.log; then echo -O3 >$@; \
	else echo -O1 >$@; echo "This Emscripten cannot link with -O3 (see $@.log), so the page will be larger."; fi
WASM_LINK_LEVEL ?= $(shell cat build/wasm/link-level)
# Browsers optimise a function only for its next call, so a hot one must not be inlined into a long loop.
KEEP_CALLS := -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=19
WASM_LINK_FLAGS = $(WASM_LINK_LEVEL) $(if $(filter -O0 -O1,$(WASM_LINK_LEVEL)),,$(KEEP_CALLS)) -sSINGLE_FILE=1 \
	-sALLOW_MEMORY_GROWTH=1 -sWASM_BIGINT=1 -sDYNAMIC_EXECUTION=0 -sTOTAL_STACK=1MB

# The same command line, for Node.
build/pipescope.cjs: $(call cli_objects,wasm) build/wasm/wasm-build/node_terminal.o | build/wasm/link-level
	@echo "Linking $@"
	@$(EMCC) $^ $(WASM_LINK_FLAGS) -sENVIRONMENT=node -sNODERAWFS=1 -sEXIT_RUNTIME=1 -o build/wasm/cli.js
	@cp build/wasm/cli.js $@

NODE_TEST := --test --test-reporter=spec --test-reporter-destination=stdout \
	--test-reporter=./engine/tests/support/skip_reporter.mjs --test-reporter-destination=stdout

.PHONY: test-engine
ENGINE_TEST_PROGRAMS := build/native/unicorn-tests build/native/engine-tests build/sanitized/engine-tests build/pipescope \
	build/sanitized/pipescope build/pipescope.cjs
test-engine: $(ENGINE_TEST_PROGRAMS)
	build/native/engine-tests
	build/sanitized/engine-tests
	build/native/unicorn-tests
	node $(NODE_TEST) --test-concurrency=$(shell getconf _NPROCESSORS_ONLN) engine/tests/*.test.mjs
