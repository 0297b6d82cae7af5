# Tests, linters and the benchmark.

NODE_TOOLS := tests/node_modules/.package-lock.json
TOOL := tests/node_modules/.bin

# A test_NAME.c anywhere below tests/unit/FOLDER is a cmocka program on that folder of src/ and those
# below it. The other C files of tests/unit/FOLDER are its helpers.
UNIT_SOURCES := $(shell find tests/unit -name 'test_*.c')
UNIT_FOLDERS_base := base
UNIT_FOLDERS_model := model base
UNIT_FOLDERS_http := http base
UNIT_FOLDERS_sandbox := sandbox base
UNIT_FOLDERS_store := store model base
UNIT_FOLDERS_blob := blob model base
UNIT_FOLDERS_publish := publish model base
UNIT_FOLDERS_workers := workers sandbox model base
UNIT_FOLDERS_app := app workers publish blob store sandbox model base
UNIT_FOLDERS_render := $(RENDER_FOLDERS)
unit_folder = $(firstword $(subst /, ,$1))
unit_helpers = $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/$(call unit_folder,$1)/*.c))
c_tests = $(patsubst tests/%.c,$(BUILD)/%,$1)

$(filter $(BUILD)/unit/store/% $(BUILD)/unit/app/%,$(call c_tests,$(UNIT_SOURCES))): \
	$(BUILD)/embedded/server.o
# It checks every query, so it links all of store/ and not only what it calls.
$(BUILD)/unit/store/test_plans: $(call objects,$(call sources,store))
$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $$(call objects,$$(call unit_helpers,$$*)) \
		$$(call archives,$$(UNIT_FOLDERS_$$(call unit_folder,$$*)))
	@mkdir -p $(@D)
	$(link) $(call libs,cmocka $(SERVER_PACKAGES) $(RENDER_PACKAGES)) $(LLHTTP_LIBS)

# Programs that tests run in place of a worker, or around one, add themselves to TEST_PROGRAMS.
include $(wildcard tests/programs/*.mk)
include tests/fuzz/fuzz.mk
include $(wildcard tests/systems/*.mk)

.PHONY: test test-builds test-programs chaos stress lint lint-all lint-scripts lint-shell lint-layout format bench
# A C test is built only for the builds that its "Runs on" comment names.
RUNS_ON := Runs on:.*$(if $(FULL),,$(if $(SANITIZE),sanitizers,release))
test-programs: all $(TEST_PROGRAMS) \
	$(call c_tests,$(shell grep -l '$(RUNS_ON)' $(UNIT_SOURCES) tests/fuzz/fuzz_*.c))

test-builds:
	@$(MAKE) $(NODE_TOOLS) test-programs
	@$(MAKE) test-programs SANITIZE=1 BUILD=$(BUILD)/sanitize

test:
	@vendor/install.sh build test
	@$(MAKE) test-builds
	@node tests/run.js $(BUILD) $(ONLY)

KILLS ?= 1000
chaos:
	@vendor/install.sh build test
	@$(MAKE) all FAULTS=1 BUILD=$(BUILD)/faults
	@TEST_BUILD=$(BUILD)/faults KILLS=$(KILLS) SEED=$(SEED) node tests/e2e/durability/chaos.test.js
	@TEST_BUILD=$(BUILD)/faults EVERY_HIT=1 node tests/e2e/durability/crash.test.js
	@TEST_BUILD=$(BUILD)/faults EVERY_HIT=1 node tests/e2e/replica/crash.test.js

stress:
	@vendor/install.sh build test
	@$(MAKE) all $(NODE_TOOLS)
	@TEST_BUILD=$(BUILD) SOAK=$(SOAK) ONLY='$(ONLY)' node tests/stress/$(if $(SOAK),soak,stress).js

C_FILES := $(shell find src tests -name node_modules -prune -o -name '*.[ch]' -print)

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) -DWITH_FAILPOINTS >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

lint:
	@vendor/install.sh build lint
	@$(MAKE) --keep-going lint-all

# lint-scripts comes first, so that clang-tidy keeps the other cores busy while npm fetches.
lint-all: lint-scripts lint-shell lint-layout \
		$(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	@echo "lint: clang-tidy, clang-format, the layout rules, ShellCheck, Biome and tsc found nothing"

lint-scripts: $(NODE_TOOLS) $(BROWSER_LIBRARIES)
	@$(TOOL)/biome ci --error-on-warnings
	@$(TOOL)/tsc --checkJs --project web/tsconfig.json

# A shell script is a file that is named like one, or whose first line names sh or bash. SC3045
# objects to `ulimit -S`, which POSIX lacks but every sh on Linux has.
lint-shell:
	@find .ci contrib data docs src tests vendor web -name node_modules -prune -o -type f -exec awk \
		'FILENAME ~ /\.(ba)?sh$$/ || /^#!.*[\/ ](ba)?sh( |$$)/ { print FILENAME } { nextfile }' {} + | \
		xargs shellcheck --exclude=SC3045

lint-layout:
	@clang-format --dry-run --Werror $(C_FILES)
	@tests/lint/levels.sh
	@tests/lint/folder-sizes.sh

format: $(NODE_TOOLS)
	clang-format -i $(C_FILES)
	$(TOOL)/biome check --write

# Each is a script in tests/bench; ONLY= picks some. docs/internals/performance.md has the methods.
BENCHMARKS := camera signatures formats raw burst memory fairness video text look-alikes page scale serving replica
bench:
	@vendor/install.sh build bench
	@$(MAKE) all $(BUILD)/programs/find-copies tests/bench/node_modules/.package-lock.json
	@for part in $(or $(ONLY),$(BENCHMARKS)); do \
		TEST_BUILD=$(BUILD) node tests/bench/$$part.js || exit; \
	done
