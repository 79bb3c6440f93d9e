# The page, and the engine as a JavaScript module.
NODE_MODULES := node_modules/.package-lock.json
EXPORTED := _malloc,_free,_pipescope_open,_pipescope_close,_pipescope_add_encoded_file,_pipescope_request
EXPORTED := $(EXPORTED),_pipescope_add_array,_pipescope_column,_pipescope_forward_progress,_pipescope_forward_text

all: build/index.html

$(NODE_MODULES): package-lock.json | tools-node
	npm ci --prefer-offline --no-audit --no-fund --ignore-scripts --loglevel=error
	@touch $@

# Also writes engine.wasm.
build/wasm/engine.js: $(call library_objects,wasm) build/wasm/wasm-build/callbacks.o | build/wasm/link-level
	@echo "Linking $@"
	@$(EMCC) $^ $(filter-out -sSINGLE_FILE=1,$(WASM_LINK_FLAGS)) --no-entry -sMODULARIZE=1 -sEXPORT_ES6=1 \
		-sENVIRONMENT=web,worker -sFILESYSTEM=0 -sEXPORTED_FUNCTIONS=$(EXPORTED) \
		-sEXPORTED_RUNTIME_METHODS=HEAPU8 -o $@

# Folders are listed too, so that a removed file is noticed.
PAGE_SOURCES := $(shell find web $(wildcard samples) -not -path 'web/tests/*') $(wildcard wasm-build/page/*)

build/index.html: build/wasm/engine.js $(PAGE_SOURCES) $(NODE_MODULES)
	@node wasm-build/page/build-page.mjs $@

build/pipescope.mjs: build/wasm/engine.js $(wildcard web/engine/* wasm-build/page/*) $(NODE_MODULES)
	@node wasm-build/page/build-module.mjs $@
