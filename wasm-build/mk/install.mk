# The two ways to have Pipescope outside the checkout: `make install`, and the npm package (docs/installing.md).
PREFIX ?= /usr/local
# The compiler knows where its own is, also if it is a cross compiler.
OBJCOPY ?= "$(shell $(CC) -print-prog-name=objcopy)"

VERSION := $(shell sed -n 's/.*define PIPESCOPE_VERSION "\(.*\)"/\1/p' engine/include/pipescope.h)
# Raised only if a function of pipescope.h changes or goes.
SONAME := libpipescope.so.0
# Not every shell expands the tilde of PREFIX=~/.local.
TO := $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

# One object in which only the public functions are global, so that neither our other names nor those of our
# copies of cJSON and zlib can clash with a program's own.
build/lib/pipescope.o: $(call library_objects,native)
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib $^ -o $@
	@$(OBJCOPY) --wildcard --keep-global-symbol='pipescope_*' $@

build/lib/libpipescope.a: build/lib/pipescope.o
	@$(AR) rcs $@ $<

build/lib/$(SONAME): build/lib/pipescope.o
	@$(CC) -shared -Wl,-soname,$(SONAME) -Wl,-z,defs $< $(LDFLAGS) $(NATIVE_LIBRARIES) -o $@

build/lib/pipescope.pc: wasm-build/pipescope.pc.in engine/include/pipescope.h $(CHOICE_native)
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/; s/@LIBRARIES@/$(NATIVE_LIBRARIES)/' $< >$@

.PHONY: install install-engine install-page uninstall npm-package test-packages test-git-install
install-engine: build/pipescope build/lib/libpipescope.a build/lib/$(SONAME) build/lib/pipescope.pc
	@install -d "$(TO)/bin" "$(TO)/include" "$(TO)/lib/pkgconfig" "$(TO)/share/pipescope/docs"
	@install -m 755 build/pipescope "$(TO)/bin"
	@install -m 644 engine/include/pipescope.h "$(TO)/include"
	@install -m 644 build/lib/libpipescope.a build/lib/$(SONAME) "$(TO)/lib"
	@ln -sf $(SONAME) "$(TO)/lib/libpipescope.so"
	@install -m 644 build/lib/pipescope.pc "$(TO)/lib/pkgconfig"
	@cp -R docs samples $(wildcard README.md CHANGELOG.md LICENSE NOTICE) "$(TO)/share/pipescope"
	@echo "Installed the command as $(TO)/bin/pipescope"

# The page is left out where it cannot be built, so that a C compiler is enough.
install: install-engine
	@if wasm-build/need emscripten; then $(MAKE) install-page; \
	else echo "The page was left out, since it needs those. The command and the C library are installed."; fi

install-page: build/index.html
	@install -d "$(TO)/share/pipescope/samples"
	@install -m 644 build/index.html "$(TO)/share/pipescope"
	@install -m 644 $(SAMPLE_OPERATOR) "$(TO)/share/pipescope/samples"
	@echo "Installed the page as $(TO)/share/pipescope/index.html"

uninstall:
	rm -f "$(TO)/bin/pipescope" "$(TO)/include/pipescope.h" "$(TO)/lib/pkgconfig/pipescope.pc"
	rm -f "$(TO)/lib/libpipescope.a" "$(TO)/lib/libpipescope.so" "$(TO)/lib/$(SONAME)"
	rm -rf "$(TO)/share/pipescope"

build/npm/pipescope.cjs: build/pipescope.cjs
	@mkdir -p $(@D)
	@{ echo '#!/usr/bin/env node'; cat $<; } >$@
	@chmod +x $@

build/npm/types/index.d.ts: wasm-build/npm/build-types.mjs $(wildcard web/engine/*) $(NODE_MODULES)
	@node $< $(@D)

# What package.json lists. Its "prepare" script asks for this.
npm-package: build/npm/pipescope.cjs build/npm/types/index.d.ts build/pipescope.mjs build/index.html

# One at a time, since two of them run make.
test-packages: npm-package build/pipescope build/lib/libpipescope.a build/lib/$(SONAME) tools-pkg-config \
		build/third-party/cjson/cJSON.h
	@for name in schemas set-up install tarball; do \
		$(WITH_NODE) node $(NODE_TEST) e2e/packages/$$name.test.mjs || exit; \
	done

# npm clones the last commit and builds it from nothing, which is too slow for `make test`.
test-git-install: build/pipescope | tools-node
	@node $(NODE_TEST) e2e/packages/git.test.mjs
