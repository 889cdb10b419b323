PYTHON ?= python3
BIN := .venv/bin
# uv installs several times as fast as pip, but does not read pip's settings.
INSTALL ?= $(BIN)/uv pip install --python $(BIN)/python
# uv compiles no bytecode, so Python must keep its own, or every chapter would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book test reproduce lab pdf benchmarks

book: .venv/.with-book
	$(BIN)/ppilib book

# `make test SLOW=1` adds the tests that drive a browser, install, typeset or run chapters.
test: .venv/.with-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile $(if $(SLOW),,-m "not slow")

reproduce: .venv/.with-book
	$(BIN)/ppilib book --all --check

lab: .venv/.with-lab
	$(BIN)/jupyter lab --notebook-dir=. --LabApp.default_url=/lab/tree/notebooks

pdf: .venv/.with-book
	$(BIN)/ppilib book --pdf

benchmarks: .venv/.with-test .venv/.with-peers .venv/.with-benchmarks
	$(BIN)/python -m benchmarks

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt uv

# .venv/.with-NAME records that the extra NAME is installed; "book" needs no extra.
.venv/.with-%: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv"
	$(INSTALL) --quiet -c constraints.txt -e '.$(if $(filter book,$*),,[$*])'
	@touch $@
