# C libraries come as source, since they are compiled to WebAssembly too. Set CJSON_DIR or ZLIB_DIR to use
# your own copy.
CJSON_DIR ?= build/third-party/cjson
ZLIB_DIR ?= build/third-party/zlib
ZLIB_PARTS := adler32 crc32 deflate inffast inflate inftrees trees zutil

THIRD_PARTY_HEADERS := $(CJSON_DIR)/cJSON.h $(ZLIB_DIR)/zlib.h
THIRD_PARTY_INCLUDES := -isystem $(CJSON_DIR) -isystem $(ZLIB_DIR)

build/third-party/cjson/cJSON.h: | tools-compiler
	wasm-build/get-sources build/third-party

build/third-party/zlib/zlib.h: | build/third-party/cjson/cJSON.h
	@test -f $@ || wasm-build/get-sources build/third-party

# `tools-NAME` makes sure of a group of programs. See wasm-build/need.
tools-%:
	@wasm-build/need $*
