# Each builds from nothing as another host would, and compares the reports with those of the usual build.
HOST_TESTS := test-old-gcc test-aarch64 test-emscripten
.PHONY: $(HOST_TESTS)

test-old-gcc: tools-micromamba
test-aarch64: tools-aarch64
test-emscripten: tools-micromamba tools-browsers

$(HOST_TESTS): test-%: build/pipescope $(SAMPLE_OPERATOR) build/third-party/cjson/cJSON.h build/third-party/zlib/zlib.h $(NODE_MODULES)
	@$(WITH_NODE) node $(NODE_TEST) e2e/hosts/$*.test.mjs

# The quick part of test-old-gcc: the engine is read by that compiler, with that C library, but no code is made.
OLD_GCC := build/old-gcc/bin/x86_64-conda-linux-gnu-gcc
$(OLD_GCC): | tools-micromamba
	micromamba create --quiet --yes --override-channels -c conda-forge --prefix "$(CURDIR)/build/old-gcc" \
		gcc_impl_linux-64=7.5 sysroot_linux-64=2.17

.PHONY: lint-old-gcc
lint-old-gcc: $(OLD_GCC) $(call third_party_headers,sanitized)
	@$(OLD_GCC) -fsyntax-only $(LANGUAGE_FLAGS) $(call third_party_includes,sanitized) $(WARNING_FLAGS) \
		$(ENGINE_SOURCES) $(CLI_SOURCES)
