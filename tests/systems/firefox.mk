# make test-firefox   uses the page in Debian's Firefox, in a network namespace with no route out,
#                     and leaves screenshots in build/firefox

.PHONY: test-firefox
test-firefox:
	@vendor/install.sh build video firefox
	@$(MAKE) all $(NODE_TOOLS)
	@PATH=$$PATH:/usr/sbin TEST_BUILD=$(BUILD) \
		unshare --net $$([ $$(id -u) = 0 ] || echo --map-root-user) \
		sh -c 'ip link set lo up && exec node tests/systems/firefox/run.js'
