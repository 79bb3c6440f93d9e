# The Python package (docs/python.md). setup.py has this makefile build the engine, so no object is compiled twice.
PYTHON ?= python3
PYTHON_TOOLS := build/python/tools/bin

.PHONY: wheel test-python test-pip-git lint-python
$(PYTHON_TOOLS)/ready: engine/python/requirements.txt | tools-python
	@$(PYTHON) -m venv --clear build/python/tools
	$(@D)/pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@

wheel: build/pipescope build/lib/$(SONAME) $(wildcard build/index.html) $(PYTHON_TOOLS)/ready
	@rm -rf build/wheel build/python/lib.*
	+@$(PYTHON_TOOLS)/pip wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps -w build/wheel .

test-python: all
	@$(MAKE) wheel
	@engine/python/test-installed $(PYTHON_TOOLS) build/wheel/*.whl

# pip clones the last commit and builds it from nothing, with no make or Node. That is too slow for `make test`.
test-pip-git: $(SAMPLE_OPERATOR) build/pipescope | tools-python
	@engine/python/test-installed --from-git $(PYTHON)

lint-python: $(PYTHON_TOOLS)/ready
	$(PYTHON_TOOLS)/ruff check --quiet
	$(PYTHON_TOOLS)/ruff format --quiet --diff
	$(PYTHON_TOOLS)/mypy

lint: lint-python
test-programs: $(PYTHON_TOOLS)/ready
