PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Debian packages that the tests use for real.
TEST_PACKAGES := chromium e2fsprogs fdisk fonts-dejavu-core gcc iproute2 libsystemd-dev mosquitto mtools openssl pkg-config shellcheck xz-utils
TEST_PACKAGES += gir1.2-gst-rtsp-server-1.0 gstreamer1.0-plugins-good gstreamer1.0-plugins-ugly python3-gi ustreamer
APP_PACKAGES := chromium fltk1.3-games gnome-sudoku ksudoku sgt-puzzles xdotool xvfb
FONTS = $(shell grep -v '^\#' models/training/fonts.txt | cut -d' ' -f2-)
FONT_PACKAGES = $(addprefix fonts-,$(filter-out @%,$(FONTS)))
NPM_FONTS = $(patsubst @%,@fontsource/%,$(filter @%,$(FONTS)))

# Each worker has a core, so the libraries start no threads of their own.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal
# These start no other program, and take under a minute together.
QUICK_TESTS := tests/config tests/contract tests/daemon/core tests/cli/test_solve.py tests/reading/test_typed.py
QUICK_TESTS += $(patsubst %,tests/puzzle/test_%.py,formats links new_kind solver typed_kinds)
QUICK_TESTS += tests/mqtt/test_commands.py tests/mqtt/test_discovery.py

# Training: see models/README.md. Keeping freed memory makes it a third quicker.
TRAIN := OPENBLAS_NUM_THREADS=1 MALLOC_MMAP_THRESHOLD_=20000000 MALLOC_TRIM_THRESHOLD_=2000000000 $(BIN)/python -m models.training
RECIPE ?= models/recipes/shipped.toml

.PHONY: run test test-quick test-system test-packages lint locks bench bench-desk bench-pages soak fonts apps model teach

run: $(VENV)/.run
	$(BIN)/sudoku-edge demo $(ARGS)

test: $(VENV)/.dev
	$(PYTEST) $(ARGS)

test-quick: $(VENV)/.test
	$(PYTEST) $(QUICK_TESTS) $(ARGS)

test-system: $(VENV)/.dev
	@scripts/need-packages.sh firefox-esr webkit2gtk-driver xvfb
	$(BIN)/pytest -m system $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to the requirements in setup.cfg, or to take newer libraries.
locks: $(VENV)/.dev
	$(BIN)/python -m scripts.lock

bench: $(VENV)/.run
	$(BIN)/sudoku-edge bench $(ARGS)

bench-desk: $(VENV)/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m scripts.desk_benchmark $(ARGS)

bench-pages: $(VENV)/.run fonts
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m models.training.pages_benchmark $(ARGS)

soak: $(VENV)/.dev
	$(BIN)/python -m scripts.soak $(ARGS)

model: $(VENV)/.train fonts apps
	$(TRAIN).make $(RECIPE) $(if $(DATA),--data "$(DATA)") $(ARGS)

teach: $(VENV)/.train fonts
	$(TRAIN).teach "$(or $(SHEETS),$(error name the sheets: make teach SHEETS=DIR OUT=DIR))" "$(or $(OUT),build/taught)"

apps: $(VENV)/.dev fonts
	@scripts/need-packages.sh $(APP_PACKAGES)
	test -e build/apps/labels.jsonl || $(TRAIN).apps build/apps

fonts:
	@scripts/need-packages.sh $(FONT_PACKAGES)
	@command -v npm >/dev/null || scripts/need-packages.sh npm
	@npm install --silent --no-audit --no-fund --ignore-scripts --prefix ~/.cache/sudoku-edge/fonts $(NPM_FONTS)

test-packages:
	@scripts/need-packages.sh $(TEST_PACKAGES)

# $(call environment,FOLDER,PROJECT) installs PROJECT in a virtual environment. One whose making was cut short is
# begun again, since neither venv nor pip mends it. The marker never stands for a folder that was there before.
define environment
	@test -e $1 || { mkdir -p $(dir $1) && touch $1.unfinished; }
	$(PYTHON) -m venv $$(test -e $1.unfinished && echo --clear) $1
	$1/bin/python -m pip install --quiet --editable $2
	@rm -f $1.unfinished
endef

$(VENV)/.run: setup.cfg
	$(call environment,$(VENV),.)
	$(BIN)/python -m compileall -q edge
	touch $@

$(VENV)/.test: $(VENV)/.run
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

# picamera2 comes without its dependencies, which need a Pi: the tests check our calls against its real class.
$(VENV)/.dev: $(VENV)/.run | test-packages
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip install --quiet --no-deps picamera2==0.3.38
	touch $@

$(VENV)/.train: $(VENV)/.run
	$(BIN)/pip install --quiet --editable '.[train]'
	touch $@
