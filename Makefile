# make         builds the three programs into build/
# make run     installs what is missing, builds, and starts the appliance; FRESHCLAM=no leaves out
#              the service that fetches virus signatures
# make test    installs what is missing, builds, and runs every test
# make chaos   the long crash test; KILLS= and SEED= steer it
# make stress  abuses a server on loopback; with SOAK=minutes, checks that nothing grows
# make fuzz    fuzzes the parsers; SECONDS= and ONLY= steer it
# make install, make uninstall, make deb, make image, make tarball, make dist: see docs/admin/install.md
# make lint, make format, make bench, make deps, make clean

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

# For tests only, SANITIZE=1 builds with ASan, UBSan and failpoints, and FAULTS=1 with failpoints
# alone. V=1 shows the commands.
BUILD ?= build$(if $(SANITIZE),/sanitize,$(if $(FAULTS),/faults))
say = $(if $(V),,@echo "  $@";)

CFLAGS ?= -O2 -g
HARDENING := -fPIE -fstack-protector-strong -fstack-clash-protection \
	$(if $(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),-fcf-protection)
ifdef SANITIZE
CODE_FLAGS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all -DWITH_SANITIZERS -DWITH_FAILPOINTS $(HARDENING)
else
CODE_FLAGS := $(CFLAGS) -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 $(HARDENING) \
	$(if $(FAULTS),-DWITH_FAILPOINTS)
endif
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wvla -Wundef -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough $(if $(CI),-Werror)
LINK_FLAGS := -pthread -pie -Wl,--as-needed,-z,relro,-z,now,-z,noexecstack $(LDFLAGS)

include vendor/vendor.mk

# Only the scanner links libclamav, and only the renderer links decoders.
SERVER_PACKAGES := libuv sqlite3 jansson inih libsodium libcrypto libcurl hiredis libutf8proc \
	libqrencode libarchive expat glib-2.0 cjose
SCAN_PACKAGES := libclamav libseccomp
RENDER_PACKAGES := libjpeg libpng zlib libwebp libheif libtiff-4 libjxl lcms2 libexif expat \
	libraw_r libopenjp2 libseccomp libutf8proc
# LibRaw names -fopenmp, which only its own code needs, and for which clang wants another library.
# libcsv has no pkg-config file. The linker drops it from the programs that do not use it.
libs = $(filter-out -fopenmp,$(shell pkg-config --libs $1)) -lcsv -lm

PACKAGE_FLAGS := $(shell pkg-config --cflags $(SERVER_PACKAGES) $(SCAN_PACKAGES) \
	$(RENDER_PACKAGES) 2>/dev/null)
SOURCE_FLAGS := -std=c17 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -pthread -Isrc $(CPPFLAGS) \
	$(LLHTTP_CFLAGS) $(patsubst -I%,-isystem %,$(PACKAGE_FLAGS))

# Each folder of src/ is an archive, so that a program takes only what it calls.
sources = $(sort $(shell find src/$1 -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
archives = $(patsubst %,$(BUILD)/lib/%.a,$1)
SERVER_FOLDERS := cmd api jobs app workers publish blob store sandbox http model base
SCAN_FOLDERS := scan sandbox model base
RENDER_FOLDERS := render sandbox model base
link = $(say) $(CC) $(CODE_FLAGS) $(LINK_FLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^)

.PHONY: all run deps check-packages clean
all: $(BUILD)/sleetgarden $(BUILD)/sleetgarden-scan $(BUILD)/sleetgarden-render

$(BUILD)/sleetgarden: $(call archives,$(SERVER_FOLDERS)) $(BUILD)/embedded/server.o
	$(link) $(call libs,$(SERVER_PACKAGES)) $(LLHTTP_LIBS)
$(BUILD)/sleetgarden-scan: $(call archives,$(SCAN_FOLDERS)) $(BUILD)/embedded/scan.o
	$(link) $(call libs,$(SCAN_PACKAGES))
$(BUILD)/sleetgarden-render: $(call archives,$(RENDER_FOLDERS))
	$(link) $(call libs,$(RENDER_PACKAGES))

$(BUILD)/lib/http.a: $(LLHTTP_OBJECTS)
$(BUILD)/lib/model.a: $(BUILD)/embedded/gazetteer.o
$(BUILD)/lib/%.a: $$(call objects,$$(call sources,$$*))
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c | check-packages
	@mkdir -p $(@D)
	$(say) $(CC) $(SOURCE_FLAGS) $(CODE_FLAGS) $(WARNINGS) -MMD -MP -c -o $@ $<

# The page goes in twice: plain, and compressed for browsers that take gzip.
WEB_FILES := $(shell find web -type f ! -name '*.json' ! -name '*.d.ts' 2>/dev/null)
SERVED_FILES := $(addprefix $(BUILD)/,$(WEB_FILES)) $(BROWSER_LIBRARIES)

$(BUILD)/web/%: web/%
	@mkdir -p $(@D) && cp $< $@
$(BUILD)/%.gz: $(BUILD)/%
	@gzip -9nc $< >$@

# The folder is listed too, so that renaming or removing a migration is noticed.
$(BUILD)/embedded/server.c: data/migrations $(wildcard data/migrations/* data/samples/*) data/openapi.json \
		 $(SERVED_FILES) $(SERVED_FILES:=.gz)
$(BUILD)/embedded/scan.c: $(wildcard data/signatures/*)
$(BUILD)/embedded/%.c:
	@mkdir -p $(@D)
	@vendor/embed.sh $(foreach file,$(filter-out data/migrations,$^),$(file:$(BUILD)/%=%)=$(file)) >$@
$(BUILD)/embedded/%.o: $(BUILD)/embedded/%.c
	$(say) $(CC) -Isrc $(CODE_FLAGS) -c -o $@ $<

check-packages:
	@vendor/install.sh --check build

deps:
	@vendor/install.sh build

# A second make, since the first has asked pkg-config before the packages were there.
run: deps
	@vendor/install.sh video || echo "Starting without ffmpeg, so videos will not be shown."
	@vendor/install.sh text || echo "Starting without Tesseract or Poppler, so text will not be read."
	@$(MAKE) all
ifneq ($(FRESHCLAM),no)
	@vendor/freshclam.sh
endif
	@exec $(BUILD)/sleetgarden $(ARGS) serve

clean:
	rm -rf build

include contrib/packaging.mk
include tests/tests.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
