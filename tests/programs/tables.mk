TEST_PROGRAMS += $(BUILD)/programs/tables

# tests/support/routes.js takes it to be out of date if it is older than the server.
$(BUILD)/programs/tables: $(BUILD)/obj/tests/programs/tables.o \
		$(call archives,$(SERVER_FOLDERS)) $(BUILD)/embedded/server.o $(BUILD)/sleetgarden
	@mkdir -p $(@D)
	$(link) $(call libs,$(SERVER_PACKAGES)) $(LLHTTP_LIBS)
