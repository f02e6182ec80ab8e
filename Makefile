PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: all out check-out report check-report check-manual bench check-wycheproof test test-long lint clean

all: out

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

define examples
	$(BIN)/fieldsmith generate p765z --target armv7-a --ops redc --redc large-radix -o out/armv7-a $(1)
	$(BIN)/fieldsmith generate p434 --target cortex-m4 --ops mul,sqr,add,sub -o out/cortex-m4 $(1)
	$(BIN)/fieldsmith generate p248_5 --target cortex-m4f -o out/cortex-m4f $(1)
	$(BIN)/fieldsmith generate p248_5 --target x86-64 --ops mul,sqr,add,sub,fp2_mul -o out/x86-64 $(1)
	$(BIN)/fieldsmith generate p248_5 --target x86-64-ifma --lanes 8 --ops mul,sqr,add -o out/x86-64-ifma $(1)
	$(BIN)/fieldsmith formula isog4 --prime p503 --target accelerator --points 4 -o out/accelerator $(1)
endef

out: $(INSTALLED)
	$(call examples)

check-out: $(INSTALLED)
	$(call examples,--check)

report: $(INSTALLED)
	$(BIN)/python scripts/figures.py

check-report: $(INSTALLED)
	FIELDSMITH_JOBS=1 $(BIN)/python scripts/figures.py --check $(TABLES)

check-manual: $(INSTALLED)
	$(BIN)/python scripts/manual.py

bench: $(INSTALLED)
	PYTHONPATH=scripts $(BIN)/python -m bench $(ONLY)

check-wycheproof: $(INSTALLED)
	PYTHONPATH=scripts $(BIN)/python -m bench.wycheproof

# The tests start hundreds of interpreters, and none of those should have to compile the source.
test test-long: $(INSTALLED)
	$(BIN)/python -m compileall -q generator emulate scripts
	$(BIN)/pytest --quiet --numprocesses auto -m "$(if $(filter test,$@),not )long"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

clean:
	rm -rf .venv build dist .mypy_cache .pytest_cache .ruff_cache
