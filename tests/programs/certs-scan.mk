TEST_PROGRAMS += $(BUILD)/programs/certs-scan

$(BUILD)/programs/certs-scan: $(BUILD)/obj/tests/programs/certs-scan.o \
		$(call archives,$(SCAN_FOLDERS)) $(BUILD)/embedded/scan.o
	@mkdir -p $(@D)
	$(link) $(call libs,$(SCAN_PACKAGES)) \
		-Wl,--wrap=cl_retver,--defsym=__wrap_cl_retver=retver_1_5 \
		-Wl,--wrap=cl_engine_get_str,--defsym=__wrap_cl_engine_get_str=get_str_1_5 \
		-Wl,--wrap=cl_engine_set_str,--defsym=__wrap_cl_engine_set_str=set_str_1_5 \
		-Wl,--wrap=cl_load,--defsym=__wrap_cl_load=load_1_5
