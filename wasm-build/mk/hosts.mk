# Each builds from nothing as another host would, and compares the reports with those of the usual build.
HOST_TESTS := test-old-gcc test-aarch64 test-emscripten
.PHONY: $(HOST_TESTS)

test-old-gcc: tools-micromamba
test-aarch64: tools-aarch64
test-emscripten: tools-micromamba tools-browsers

$(HOST_TESTS): test-%: build/pipescope $(SAMPLE_OPERATOR) build/third-party/cjson/cJSON.h build/third-party/zlib/zlib.h $(NODE_MODULES)
	@$(WITH_NODE) node $(NODE_TEST) e2e/hosts/$*.test.mjs
