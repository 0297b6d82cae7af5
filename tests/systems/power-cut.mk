# make test-power-cut   starts the server on the disks that a power cut could leave; CUTS=, SEED= and
#                       ONLY= steer it

.PHONY: test-power-cut
test-power-cut:
	@vendor/install.sh build video power-cut
	@$(MAKE) all
	@TEST_BUILD=$(BUILD) CUTS=$(CUTS) SEED=$(SEED) ONLY='$(ONLY)' node tests/systems/power-cut/run.js
