WORKER_TEST_PROGRAMS := $(addprefix $(BUILD)/programs/,without puppet small-scan)
TEST_PROGRAMS += $(WORKER_TEST_PROGRAMS)

$(BUILD)/programs/puppet: $(call archives,sandbox base)
$(BUILD)/programs/small-scan: $(call archives,$(SCAN_FOLDERS)) $(BUILD)/embedded/scan.o
$(WORKER_TEST_PROGRAMS): $(BUILD)/programs/%: $(BUILD)/obj/tests/programs/%.o
	@mkdir -p $(@D)
	$(link) $(call libs,$(SCAN_PACKAGES))
