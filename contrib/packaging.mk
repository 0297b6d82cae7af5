# Installing and packaging. The programs lie together in libexec/, since the server looks for its
# workers beside itself, and nothing in them depends on the prefix.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*SLEETGARDEN_VERSION "\(.*\)"/\1/p' src/base/release.h)
RELEASE := sleetgarden-$(VERSION)
PROGRAMS := sleetgarden sleetgarden-scan sleetgarden-render
UNITS := $(notdir $(wildcard contrib/systemd/*))
STRIP ?= strip
EXAMPLES := $(filter-out completions container debian systemd, \
	$(notdir $(patsubst %/,%,$(filter %/,$(wildcard contrib/*/)))))
BASH_COMPLETION := share/bash-completion/completions/sleetgarden
FISH_COMPLETION := share/fish/vendor_completions.d/sleetgarden.fish
zsh_completion = share/zsh/$(if $(filter /usr,$1),vendor-completions,site-functions)/_sleetgarden
# For a cross build, EMULATOR runs the program that was built, as qemu-aarch64 does.
GENERATE := $(EMULATOR) $(BUILD)/sleetgarden --config /dev/null generate

# A package with no licence file names its licence in package.json.
BROWSER_SOURCES := $(foreach library,$(notdir $(BROWSER_LIBRARIES)),$(LIBRARY_SOURCE_$(library)))
BROWSER_PACKAGES := $(sort $(foreach source,$(BROWSER_SOURCES),$(firstword $(subst /, ,$(source)))))
NPM_LICENCES = $(foreach package,$(addprefix vendor/node_modules/,$(BROWSER_PACKAGES) \
	$(GAZETTEER_PACKAGES)), \
	$(or $(wildcard $(package)/LICEN[CS]E*),$(package)/package.json))

.PHONY: install uninstall deb image tarball dist

# $(call lay_out,FOLDER,PREFIX) installs into the folder what will run from the prefix. It writes
# nothing else, so `sudo make install` leaves no file of root's in a finished build.
define lay_out
install -D -m 755 -t "$1/libexec/sleetgarden" $(addprefix $(BUILD)/,$(PROGRAMS))
install -D -m 644 -t "$1/share/doc/sleetgarden" README.md CHANGELOG.md LICENSE
set -e; for file in $$(find docs -type f); do \
	install -D -m 644 $$file "$1/share/doc/sleetgarden/$$file"; done
install -D -m 755 contrib/enable-freshclam.sh "$1/share/sleetgarden/enable-freshclam"
install -D -m 644 contrib/completions/sleetgarden.bash "$1/$(BASH_COMPLETION)"
install -D -m 644 contrib/completions/sleetgarden.fish "$1/$(FISH_COMPLETION)"
install -D -m 644 contrib/completions/sleetgarden.zsh "$1/$(call zsh_completion,$2)"
set -e; for folder in $(EXAMPLES); do \
	install -D -m 644 -t "$1/share/doc/sleetgarden/contrib/$$folder" contrib/$$folder/*; done
set -e; umask 022; \
mkdir -p "$1/bin" "$1/lib/systemd/system" "$1/share/man/man1" "$1/share/sleetgarden"; \
ln -sf ../libexec/sleetgarden/sleetgarden "$1/bin/sleetgarden"; \
$(GENERATE) man >"$1/share/man/man1/sleetgarden.1"; \
$(GENERATE) config >"$1/share/sleetgarden/sleetgarden.conf"; \
tail -vn+1 $(NPM_LICENCES) $(if $(LLHTTP_OBJECTS),$(LLHTTP_LICENCE)) \
	>"$1/share/doc/sleetgarden/third-party-licences"; \
for unit in $(UNITS); do \
	sed 's|/usr/bin/sleetgarden|$2/bin/sleetgarden|' contrib/systemd/$$unit \
		>"$1/lib/systemd/system/$$unit"; done
endef

install: all
	@$(call lay_out,$(DESTDIR)$(PREFIX),$(PREFIX))
	@echo "Installed $(DESTDIR)$(PREFIX)/bin/sleetgarden." \
		"To run it as a service, see docs/admin/install.md."

# With PREFIX=~/.local, share/sleetgarden is also the default data folder. So only the files that
# were installed there are removed, and the folder only if that leaves it empty.
uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -f share/sleetgarden/sleetgarden.conf \
		share/sleetgarden/enable-freshclam && { rmdir share/sleetgarden 2>/dev/null || true; }
	cd "$(DESTDIR)$(PREFIX)" && rm -rf bin/sleetgarden libexec/sleetgarden \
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

deb: all
	@vendor/install.sh --check deb
	@$(call stage,usr,/usr)
	@contrib/debian/build.sh $(VERSION) $(BUILD)/stage/$@ $(BUILD)

PACKAGE = $(BUILD)/sleetgarden_$(VERSION)_$(shell dpkg-architecture -qDEB_HOST_ARCH).deb

# The base is this machine's Debian release, whose libraries the package depends on. Only Docker's
# format keeps a health check.
BASE ?= docker.io/library/debian:$(shell . /etc/os-release && echo $$VERSION_CODENAME)-slim
image: deb
	@rm -rf $(BUILD)/stage/$@ && cp -r contrib/container $(BUILD)/stage/$@
	@cp $(PACKAGE) $(BUILD)/stage/$@/sleetgarden.deb
	podman build --format=docker --build-arg=BASE=$(BASE) --tag=sleetgarden $(IMAGE_FLAGS) \
		$(BUILD)/stage/$@

BINARY_RELEASE := $(RELEASE)-linux-$(shell uname -m)
tarball: all
	@$(call stage,$(BINARY_RELEASE),/usr/local)
	@$(call pack,$(BINARY_RELEASE))

# The files that git knows, and those that the build would otherwise fetch or take from Node's
# packages. It compiles no C.
DIST := $(BUILD)/stage/dist/$(RELEASE)
dist: vendor/node_modules/.package-lock.json $(GAZETTEER)
	@git ls-files --error-unmatch Makefile >/dev/null
	@rm -rf $(DIST) && mkdir -p $(DIST)/vendor/bundle
	@git ls-files -z | xargs -0 cp --parents -t $(DIST) $(NPM_LICENCES) \
		$(addprefix vendor/node_modules/,$(BROWSER_SOURCES))
	@install -m 644 $(GAZETTEER) $(DIST)/vendor/bundle
ifdef LLHTTP_OBJECTS
	@install -D -m 644 -t $(DIST)/vendor/bundle/llhttp $(LLHTTP_SOURCES)/*.c \
		$(LLHTTP_HEADERS)/llhttp.h $(LLHTTP_LICENCE)
endif
	@$(call pack,$(RELEASE))
