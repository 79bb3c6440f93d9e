# cJSON and zlib. The native build links the system's where they will do. Every other build compiles their source,
# which is fetched unless CJSON_DIR or ZLIB_DIR names a copy.
ifeq ($(origin SYSTEM_LIBRARIES),undefined)
SYSTEM_LIBRARIES := $(filter-out $(if $(CJSON_DIR),cjson) $(if $(ZLIB_DIR),z),\
	$(shell wasm-build/system/usable $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)))
endif
CJSON_DIR ?= build/third-party/cjson
ZLIB_DIR ?= build/third-party/zlib

FROM_SYSTEM_native := $(SYSTEM_LIBRARIES)
NATIVE_LIBRARIES := $(SYSTEM_LIBRARIES:%=-l%) -lm

HEADER_cjson := $(CJSON_DIR)/cJSON.h
HEADER_z := $(ZLIB_DIR)/zlib.h
OBJECTS_cjson := cJSON.o
ZLIB_PARTS := adler32 crc32 deflate inffast inflate inftrees trees zutil
OBJECTS_z := $(ZLIB_PARTS:%=zlib/%.o)

# Each takes the name of a build.
from_source = $(filter-out $(FROM_SYSTEM_$(1)),cjson z)
third_party_headers = $(foreach library,$(call from_source,$(1)),$(HEADER_$(library)))
third_party_objects = $(foreach library,$(call from_source,$(1)),$(addprefix build/$(1)/,$(OBJECTS_$(library))))
third_party_includes = $(addprefix -isystem ,$(dir $(call third_party_headers,$(1))) wasm-build/system)

build/third-party/cjson/cJSON.h build/third-party/zlib/zlib.h:
	@wasm-build/get-source $(@D)

# Named for the choice, so that another choice builds again.
CHOICE_native := build/native/links$(subst $() ,,$(NATIVE_LIBRARIES))
$(CHOICE_native):
	@mkdir -p $(@D) && rm -f $(@D)/links-* && touch $@

# `tools-NAME` fails, and says what to install, unless a group of programs is there. See wasm-build/need.
tools-%:
	@CC="$(CC)" PYTHON="$(PYTHON)" wasm-build/need $*
