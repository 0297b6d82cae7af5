SERVICE_TEST_PROGRAMS := $(addprefix $(BUILD)/programs/,as-unit notified)
TEST_PROGRAMS += $(SERVICE_TEST_PROGRAMS)

$(SERVICE_TEST_PROGRAMS): $(BUILD)/programs/%: $(BUILD)/obj/tests/programs/%.o
	@mkdir -p $(@D)
	$(link) $(call libs,libseccomp)
