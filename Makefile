# Only `make run` and `make test` install what they lack. docs/building.md lists every target.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

# Each uses the variables of those before it.
include $(patsubst %,wasm-build/mk/%.mk,third-party engine page samples types install fuzz accuracy checks python hosts)

.PHONY: all clean
all: build/pipescope

clean:
	rm -rf build
