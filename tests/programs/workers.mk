WORKER_TEST_PROGRAMS := $(addprefix $(BUILD)/programs/,without puppet small-scan)
TEST_PROGRAMS += $(WORKER_TEST_PROGRAMS)

$(BUILD)/programs/puppet: $(call archives,sandbox base)
$(BUILD)/programs/small-scan: $(call archives,$(SCAN_FOLDERS)) $(BUILD)/embedded/scan.o
$(WORKER_TEST_PROGRAMS): $(BUILD)/programs/%: $(BUILD)/obj/tests/programs/%.o
	@mkdir -p $(@D)
	$(link) $(call libs,$(SCAN_PACKAGES))

# The scanner's parts that need no libclamav are also tested on their own.
$(BUILD)/unit/workers/test_windows: $(call objects,src/scan/archive_search.c src/scan/view.c)
