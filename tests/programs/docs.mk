# The generated parts of the manual. `make docs` rewrites the tables of docs/reference/, and
# `make screenshots` retakes the pictures of docs/guide/ from the real page.
.PHONY: docs screenshots
docs: all
	@TEST_BUILD=$(BUILD) node tests/docs/update.js

screenshots:
	@vendor/install.sh build test
	@$(MAKE) all $(NODE_TOOLS)
	@TEST_BUILD=$(BUILD) node tests/screenshots/take.js
