# `make run` and `make test` set up all that they need. docs/building.md lists every target.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

include wasm-build/mk/third-party.mk
include wasm-build/mk/engine.mk
include $(filter-out %/third-party.mk %/engine.mk,$(sort $(wildcard wasm-build/mk/*.mk)))

.PHONY: all clean
all: build/pipescope

clean:
	rm -rf build
