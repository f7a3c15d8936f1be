# A thin front for CMake. docs/building.md describes the targets and these variables.
BUILD = build
JOBS = $(shell nproc)
MOONSCOPE_LUA_SOURCE ?=
STAGES =
BENCH =
PREFIX ?= /usr/local

MAKEFLAGS += --no-print-directory
INSTALL = scripts/install-packages.sh $(patsubst %,scripts/packages/%.txt,$(1))
CONFIGURE = cmake -S . -B "$(BUILD)" \
  $(if $(MOONSCOPE_LUA_SOURCE),-DMOONSCOPE_LUA_SOURCE="$(MOONSCOPE_LUA_SOURCE)")
COMPILE = cmake --build "$(BUILD)" --parallel $(JOBS)
CHECK = BUILD="$(BUILD)" JOBS=$(JOBS) scripts/check.sh

.PHONY: all setup demo install package with-tests test test-all bench format clean reconfigure
.NOTPARALLEL:

all: $(BUILD)/Makefile
	@$(COMPILE)

$(BUILD)/Makefile: $(if $(MOONSCOPE_LUA_SOURCE),reconfigure)
	@$(CONFIGURE)

setup:
	@$(call INSTALL,build)

demo: setup all
	$(BUILD)/bin/moonscope count examples/word_frequency.lua

# CMake reads DESTDIR from the environment. Not every shell expands the ~ in PREFIX=~/.local.
install: all
	@cmake --install "$(BUILD)" --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package: all
	@cd "$(BUILD)" && cpack

with-tests:
	@$(call INSTALL,build test)
	@$(CONFIGURE) -DMOONSCOPE_TESTS=ON
	@$(COMPILE)

test: with-tests
	@$(CHECK) tests

test-all:
	@$(call INSTALL,build test lint)
	@$(CONFIGURE) -DMOONSCOPE_TESTS=ON
	@$(CHECK) $(STAGES)

bench: with-tests
	@lua5.4 bench/run.lua --build "$(BUILD)" $(BENCH)

format:
	@$(call INSTALL,lint)
	@$(CHECK) reformat

clean:
	rm -rf "$(BUILD)"
