.PHONY: accuracy fit
accuracy: build/pipescope | tools-node
	@node engine/tests/accuracy/main.mjs

# Rewrites engine/chip/fitted.def and the plot in the docs.
fit: build/pipescope | tools-node
	@node engine/tests/accuracy/main.mjs --write
