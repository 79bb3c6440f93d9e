# Running, testing, linting and measuring. Only `run` and `test` install what is missing.
.PHONY: run test test-programs test-web test-browser lint lint-format lint-layers lint-script format bench

# Playwright and ESLint need a newer Node than Debian 12's.
WITH_NODE := wasm-build/with-node

run:
	@wasm-build/need --install run
	@$(MAKE) all
	build/pipescope analyze samples/add-single.s
	@wasm-build/open-page build/index.html

test-programs: tools-node all $(ENGINE_TEST_PROGRAMS) npm-package

# One after another, so that their output is not mixed and browsers have the machine to themselves.
test:
	@wasm-build/need --install test
	@$(WITH_NODE) true
	@$(MAKE) test-programs
	@$(MAKE) test-engine
	@$(MAKE) test-web
	@$(MAKE) test-packages
	@$(MAKE) test-python
	@$(MAKE) test-browser

test-web: build/pipescope build/pipescope.mjs $(NODE_MODULES)
	@$(WITH_NODE) node --import ./web/tests/support/register.mjs $(NODE_TEST) web/tests/*.test.mjs

test-browser: all $(NODE_MODULES) tools-browsers
	@PIPESCOPE_BUILDS=optimised $(WITH_NODE) npx playwright test

C_FILES := $(sort $(shell find engine wasm-build e2e -name '*.[ch]'))
SCRIPT_FILES := '**/*.{js,mjs,cjs,ts,tsx,css}'
TIDY_STAMPS := $(patsubst %.c,build/tidy/%.ok,$(filter engine/%.c,$(C_FILES)))

lint: lint-format lint-layers lint-script $(TIDY_STAMPS)

lint-format: tools-linters $(NODE_MODULES)
	@clang-format --dry-run --Werror $(C_FILES)
	npx prettier --log-level warn --check $(SCRIPT_FILES)

lint-layers: tools-node
	node wasm-build/check-layers.mjs

lint-script: $(NODE_MODULES)
	$(WITH_NODE) npx eslint --max-warnings 0 .
	npx tsc

# The object stands for the headers that the file includes.
build/tidy/%.ok: %.c build/native/%.o .clang-tidy | tools-linters
	@mkdir -p $(@D)
	@clang-tidy --quiet --warnings-as-errors='*' $< -- $(LANGUAGE_FLAGS) $(call third_party_includes,native) \
		>$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format: tools-linters $(NODE_MODULES)
	@clang-format -i $(C_FILES)
	npx prettier --log-level warn --write $(SCRIPT_FILES)
	@$(MAKE) $(PYTHON_TOOLS)/ready && $(PYTHON_TOOLS)/ruff format --quiet

# `make bench ONLY=timeline` runs those whose names hold that word.
bench: all wheel build/pipescope.cjs $(NODE_MODULES) tools-browsers
	@PIPESCOPE_BUILDS=optimised $(WITH_NODE) node e2e/support/run-benchmarks.mjs $(ONLY)
