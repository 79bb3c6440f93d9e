# TypeScript's types for the report, and for the setup with its launch, from the schemas that define them.
SCHEMA_TYPES := build/types/report.d.ts build/types/setup.d.ts

$(SCHEMA_TYPES): $(wildcard docs/schemas/* wasm-build/schemas/*) $(NODE_MODULES)
	@mkdir -p $(@D)
	@node wasm-build/schemas/generate-types.mjs $@

.PHONY: types
types: $(SCHEMA_TYPES)

build/index.html build/npm/types/index.d.ts lint-script: $(SCHEMA_TYPES)

# The tests' support checks each report against its schema, with Ajv.
test-engine accuracy fit fuzz: $(NODE_MODULES)
