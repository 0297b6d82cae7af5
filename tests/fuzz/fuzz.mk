# tests/fuzz/fuzz_NAME.c is a target; see fuzz.h. It becomes a cmocka program for `make test`, and a
# libFuzzer program, in a build of its own, for `make fuzz`.

FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_HELPERS := $(filter-out tests/fuzz/fuzz_% tests/fuzz/with_%,$(wildcard tests/fuzz/*.c))
FUZZ_PARTS := $(call objects,$(FUZZ_HELPERS)) $(call archives,cmd app publish http workers $(RENDER_FOLDERS))
FUZZ_LIBS = $(call libs,$(SERVER_PACKAGES) $(RENDER_PACKAGES)) $(LLHTTP_LIBS)

$(BUILD)/fuzz/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/with_cmocka.c) $(FUZZ_PARTS)
	@mkdir -p $(@D)
	$(link) $(call libs,cmocka) $(FUZZ_LIBS)

$(BUILD)/%/fuzzer: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/with_libfuzzer.c) $(FUZZ_PARTS)
	@mkdir -p $(@D)/corpus
	$(link) -fsanitize=fuzzer $(FUZZ_LIBS)

SECONDS ?= 600
FUZZ_CHOSEN := $(strip $(foreach name,$(FUZZ_NAMES), \
	$(if $(findstring $(or $(ONLY),$(name)),$(name)),$(name))))

.PHONY: fuzz
fuzz:
	$(if $(FUZZ_CHOSEN),,$(error ONLY must be part of one of these: $(FUZZ_NAMES)))
	@vendor/install.sh build fuzz
	@$(MAKE) $(FUZZ_CHOSEN:%=$(BUILD)/libfuzzer/%/fuzzer) BUILD=$(BUILD)/libfuzzer SANITIZE=1 \
		CC='clang -fsanitize=fuzzer-no-link' WARNINGS=
	@tests/fuzz/run.sh $(SECONDS) $(FUZZ_CHOSEN:%=$(BUILD)/libfuzzer/%)
