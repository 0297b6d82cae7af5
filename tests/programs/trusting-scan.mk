TEST_PROGRAMS += $(BUILD)/programs/trusting-scan

$(BUILD)/programs/trusting-scan: $(BUILD)/obj/tests/programs/trusting-scan.o \
		$(call archives,$(SCAN_FOLDERS)) $(BUILD)/embedded/scan.o
	@mkdir -p $(@D)
	$(link) $(call libs,$(SCAN_PACKAGES)) -Wl,--wrap=access,--defsym=__wrap_access=access_or_plain
