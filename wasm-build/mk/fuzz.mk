# libFuzzer targets under ASan and UBSan, and the program that replays their inputs (docs/fuzzing.md).
FUZZ_CC ?= clang-14
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard engine/tests/fuzz/targets/*.c)))
FUZZ_SECONDS ?= 600

COMPILE_fuzz = $(FUZZ_CC) -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined \
	-fno-sanitize-recover=all -DPIPESCOPE_SANITIZE
# Tracing comparisons helps a fuzzer past a parser's checks. Where there are none, it takes half the time.
FUZZ_UNTRACED := timing trace schedule explain findings layout
$(foreach room,$(FUZZ_UNTRACED),build/fuzz/engine/$(room)/%.o): COMPILE_fuzz += -fno-sanitize-coverage=trace-cmp
TOOLS_fuzz := tools-fuzzer
$(eval $(call compile_rules,fuzz))

DRIVER_SOURCES := engine/tests/fuzz/driver.c engine/tests/fuzz/inputs.c engine/tests/fuzz/host.c
FUZZERS := $(FUZZ_TARGETS:%=build/fuzz/%-fuzzer)
-include $(wildcard build/*/engine/tests/fuzz/*.d build/fuzz/engine/tests/fuzz/targets/*.d)

$(FUZZERS): build/fuzz/%-fuzzer: build/fuzz/engine/tests/fuzz/targets/%.o $(call library_objects,fuzz) \
		$(call objects,fuzz,$(DRIVER_SOURCES))
	@echo "Linking $@"
	@$(COMPILE_fuzz) -fsanitize=fuzzer $^ -lm -o $@

replay_objects = $(call library_objects,$(1)) $(call objects,$(1),$(DRIVER_SOURCES) engine/tests/fuzz/replay.c)

build/sanitized/replay: $(call replay_objects,sanitized)
	@$(COMPILE_sanitized) $^ -lm -o $@

build/native/replay: $(call replay_objects,native)
	@$(COMPILE_native) $^ $(LDFLAGS) $(NATIVE_LIBRARIES) -o $@

test-programs test-engine: build/sanitized/replay build/native/replay

.PHONY: fuzz
fuzz: $(FUZZERS) build/pipescope build/operators/list | tools-node
	@node engine/tests/fuzz/prepare.mjs build/fuzz
	@for target in $(FUZZ_TARGETS); do \
		nice -n 19 build/fuzz/$$target-fuzzer build/fuzz/corpus/$$target -dict=build/fuzz/dictionary \
			-max_total_time=$(FUZZ_SECONDS) -max_len=$$([ $$target = host ] && echo 131072 || echo 16384) \
			-timeout=20 -entropic=0 -print_final_stats=1 \
			-artifact_prefix=build/fuzz/$$target- $(FUZZ_FLAGS) || exit; \
	done
