# The main job on other systems. docs/internals/testing.md says what each goal checks.

.PHONY: test-systemd test-container test-small
GUEST = TEST_BUILD=$(BUILD) tests/systems/guests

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

