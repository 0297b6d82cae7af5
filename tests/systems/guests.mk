# The main job on other systems. docs/internals/testing.md says what each goal checks.

.PHONY: test-systemd test-container test-small test-debian13 test-arm64 test-fresh
GUEST = TEST_BUILD=$(BUILD) tests/systems/guests
SOURCE_TARBALL := $(BUILD)/$(RELEASE).tar.gz

test-systemd:
	@vendor/install.sh build deb guests nspawn
	+@$(GUEST)/systemd.sh $(PACKAGE)

test-container:
	@vendor/install.sh build deb guests image
	+@$(GUEST)/container.sh

test-small:
	@vendor/install.sh build bench guests
	@$(MAKE) all
	@TEST_BUILD=$(BUILD) unshare --net sh -c 'ip link set lo up && node tests/systems/guests/small.js'

test-debian13:
	@vendor/install.sh build guests nspawn
	@$(MAKE) dist
	@$(GUEST)/debian13.sh $(SOURCE_TARBALL)

test-arm64:
	@vendor/install.sh build guests qemu
	@$(MAKE) dist
	@$(GUEST)/arm64.sh $(SOURCE_TARBALL)

test-fresh:
	@vendor/install.sh build guests nspawn
	@$(GUEST)/fresh.sh
