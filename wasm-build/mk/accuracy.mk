.PHONY: accuracy fit
accuracy: build/pipescope | tools-node
	@node engine/tests/accuracy/main.mjs

# Rewrites engine/chip/fitted.def, the constants of each held-out group, and the plot in the docs.
fit: build/pipescope | tools-node
	@node engine/tests/accuracy/main.mjs --write
	@$(MAKE) --no-print-directory accuracy
