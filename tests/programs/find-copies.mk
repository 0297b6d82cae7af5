# For `make bench` only.
$(BUILD)/programs/find-copies: $(BUILD)/obj/tests/programs/find-copies.o \
		$(call archives,app workers publish blob store sandbox model base) $(BUILD)/embedded/server.o
	@mkdir -p $(@D)
	$(link) $(call libs,$(SERVER_PACKAGES))
