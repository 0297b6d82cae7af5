# Installing and packaging. The programs lie together in libexec/, since the server looks for its
# workers beside itself, and nothing in them depends on the prefix.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*SLEETGARDEN_VERSION "\(.*\)"/\1/p' src/base/release.h)
RELEASE := sleetgarden-$(VERSION)
PROGRAMS := sleetgarden sleetgarden-scan sleetgarden-render
UNITS := $(notdir $(wildcard contrib/systemd/*))
STRIP ?= strip

GENERATED := $(addprefix $(BUILD)/share/,sleetgarden.1 sleetgarden.conf third-party-licences)
BROWSER_SOURCES = $(sort $(foreach library,$(BROWSER_LIBRARIES), \
	vendor/node_modules/$(LIBRARY_SOURCE_$(notdir $(library)))))
BROWSER_LICENCES = $(sort $(foreach source,$(BROWSER_SOURCES), \
	$(wildcard vendor/node_modules/$(word 3,$(subst /, ,$(source)))/LICEN[CS]E*)))

generate = mkdir -p $(@D) && $< --config /dev/null generate $1 >$@
$(BUILD)/share/sleetgarden.1: $(BUILD)/sleetgarden
	@$(call generate,man)
$(BUILD)/share/sleetgarden.conf: $(BUILD)/sleetgarden
	@$(call generate,config)
$(BUILD)/share/third-party-licences: $(BROWSER_LIBRARIES) $(BUILD)/sleetgarden
	@mkdir -p $(@D)
	@tail -vn+1 $(BROWSER_LICENCES) $(if $(LLHTTP_OBJECTS),$(LLHTTP_LICENCE)) >$@

.PHONY: install uninstall deb tarball dist

# $(call lay_out,FOLDER,PREFIX) installs into the folder what will run from the prefix.
define lay_out
install -D -m 755 -t "$1/libexec/sleetgarden" $(addprefix $(BUILD)/,$(PROGRAMS))
umask 022 && mkdir -p "$1/bin" "$1/lib/systemd/system"
ln -sf ../libexec/sleetgarden/sleetgarden "$1/bin/sleetgarden"
install -D -m 644 -t "$1/share/man/man1" $(BUILD)/share/sleetgarden.1
install -D -m 644 -t "$1/share/sleetgarden" $(BUILD)/share/sleetgarden.conf
install -D -m 644 -t "$1/share/doc/sleetgarden" README.md LICENSE $(BUILD)/share/third-party-licences
install -D -m 644 -t "$1/share/doc/sleetgarden/docs" $(wildcard docs/*.*)
for folder in $(notdir $(EXAMPLES)); do \
	install -D -m 644 -t "$1/share/doc/sleetgarden/contrib/$$folder" contrib/$$folder/* || exit; done
install -D -m 644 contrib/completions/sleetgarden.bash "$1/$(BASH_COMPLETION)"
install -D -m 644 contrib/completions/sleetgarden.fish "$1/$(FISH_COMPLETION)"
install -D -m 644 contrib/completions/sleetgarden.zsh "$1/$(call zsh_completion,$2)"
umask 022 && for unit in $(UNITS); do \
	sed 's|/usr/bin/sleetgarden|$2/bin/sleetgarden|' contrib/systemd/$$unit \
		>"$1/lib/systemd/system/$$unit" || exit; done
endef
EXAMPLES := $(filter-out $(addprefix contrib/,completions debian systemd), \
	$(patsubst %/,%,$(filter %/,$(wildcard contrib/*/))))
BASH_COMPLETION := share/bash-completion/completions/sleetgarden
FISH_COMPLETION := share/fish/vendor_completions.d/sleetgarden.fish
zsh_completion = share/zsh/$(if $(filter /usr,$1),vendor-completions,site-functions)/_sleetgarden

install: all $(GENERATED)
	@$(call lay_out,$(DESTDIR)$(PREFIX),$(PREFIX))
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/sleetgarden. To run it as a service, see docs/install.md."

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -rf bin/sleetgarden libexec/sleetgarden share/sleetgarden \
		share/doc/sleetgarden share/man/man1/sleetgarden.1 $(BASH_COMPLETION) $(FISH_COMPLETION) \
		$(call zsh_completion,$(PREFIX)) $(addprefix lib/systemd/system/,$(UNITS))

# $(call stage,FOLDER,PREFIX) does the same afresh, for a package.
define stage
rm -rf $(BUILD)/stage/$@
$(call lay_out,$(BUILD)/stage/$@/$1,$2)
$(STRIP) --remove-section=.comment $(BUILD)/stage/$@/$1/libexec/sleetgarden/*
endef
pack = tar --create --gzip --sort=name --owner=0 --group=0 --mode=go=u-w --directory=$(BUILD)/stage/$@ \
	--file=$(BUILD)/$1.tar.gz $1 && echo "  $(BUILD)/$1.tar.gz"

deb: all $(GENERATED)
	@vendor/install.sh --check deb
	@$(call stage,usr,/usr)
	@contrib/debian/build.sh $(VERSION) $(BUILD)/stage/$@ $(BUILD)

BINARY_RELEASE := $(RELEASE)-linux-$(shell uname -m)
tarball: all $(GENERATED)
	@$(call stage,$(BINARY_RELEASE),/usr/local)
	@$(call pack,$(BINARY_RELEASE))

# The files that git knows, and those that the build would otherwise fetch or take from Node's
# packages. It compiles nothing.
DIST := $(BUILD)/stage/dist/$(RELEASE)
dist: vendor/node_modules/.package-lock.json
	@git ls-files --error-unmatch Makefile >/dev/null
	@rm -rf $(DIST) && mkdir -p $(DIST)/vendor/bundle
	@git ls-files -z | xargs -0 cp --parents -t $(DIST) $(BROWSER_SOURCES) $(BROWSER_LICENCES)
ifdef LLHTTP_OBJECTS
	@install -D -m 644 -t $(DIST)/vendor/bundle/llhttp $(LLHTTP_SOURCES)/*.c \
		$(LLHTTP_HEADERS)/llhttp.h $(LLHTTP_LICENCE)
endif
	@$(call pack,$(RELEASE))
