PYTHON ?= python3
PORT ?= 8000
SEED ?= 1
SOAK_SECONDS ?= 120
BIN := .venv/bin
FLOORS := .venv/floors
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test test-thorough test-floors lint lint-deploy format openapi bench screenshot fuzz soak image

run: .venv/.run
	$(BIN)/gridroute serve --port $(PORT)

# Tests start hundreds of processes, and under PYTHONDONTWRITEBYTECODE each would compile the source again.
test: .venv/.dev
	$(BIN)/python -m compileall -q service
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

# The random tests with four times the examples, and with each index that a kernel uses checked.
test-thorough: .venv/.dev
	THOROUGH=true NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal \
		tests/web/test_spec.py tests/search tests/fleet tests/formats tests/model

# A short test on the lowest version of each dependency that pyproject.toml allows.
test-floors:
	$(PYTHON) -m venv --clear $(FLOORS)
	$(PYTHON) tools/floors.py > $(FLOORS)/floors.txt
	$(FLOORS)/bin/pip install --quiet --disable-pip-version-check -c $(FLOORS)/floors.txt -e '.[gis,redis]' \
		$$(grep -E '^(httpx|imagecodecs|jsonschema_rs|pytest|tifffile)==' constraints.txt)
	GRIDROUTE_CACHE_DIR=$(CURDIR)/$(FLOORS)/cache $(FLOORS)/bin/pytest tests/compatibility tests/cli \
		tests/formats/test_rasters.py tests/web/test_access.py tests/web/test_observability.py tests/web/test_own_gunicorn.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-deploy: .venv/.hadolint
	$(BIN)/hadolint Dockerfile
	docker-compose config -q
	docker-compose --profile '*' config -q

format: .venv/.dev
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

openapi: .venv/.run
	$(BIN)/python -m gridroute.web.spec > openapi.yaml.new
	mv openapi.yaml.new openapi.yaml

bench: .venv/.bench
	$(BIN)/python -m benchmarks --seed $(SEED)

screenshot: .venv/.dev
	$(BIN)/python -m tools.screenshot

fuzz: .venv/.dev .venv/.fuzz
	$(BIN)/python -m tests.fuzz

soak: .venv/.dev
	$(BIN)/python -m tools.soak --seconds $(SOAK_SECONDS) --seed $(SEED)

image:
	tools/image.sh

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[gis]'
	touch $@

# One stamp per extra of pyproject.toml.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[$*]'
	touch $@
