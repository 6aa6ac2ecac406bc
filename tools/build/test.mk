# SPDX-License-Identifier: GPL-2.0
#
# Tests, lint, the patch and the guest.

.PHONY: packages selftests selftests-arm64 check test test-all test-debug stock-bugs
.PHONY: lint patch demo shell

# What the scripts would ask for one by one, in a single installation
packages:
	@$(NEED) $$(sed '/^#/d' tools/build/packages)
	@$(MAKE) -s -C tools/rpcrdma-trace O=$(BUILD)/tools browser-packages

SELFTEST_LIBRARIES := libc6-dev librdmacm-dev libibverbs-dev libtraceevent-dev

selftests:
	@$(NEED) gcc $(SELFTEST_LIBRARIES)
	@$(MAKE) -s -C selftests OUTPUT=$(BUILD)/selftests

selftests-arm64:
	@compiler=$$(tools/build/arm64-compiler $(SELFTEST_LIBRARIES)); \
	$(MAKE) -s -C selftests OUTPUT=$(BUILD)/$@ CC="$$compiler"

# Of the harness's own tests, those that need no kernel
check: ## run the tests that need no guest and no browser
	@$(MAKE) -s -C tools/rpcrdma-trace O=$(BUILD)/tools check \
		MORE_TESTS='$(patsubst %,$(CURDIR)/tools/build/tests/%.sh,event-reference module-sources results)'

test: ## lint, and run every test on every kernel (or KERNEL=, TEST=)
	@tools/build/test

test-all: ## that, then more kernels and the wiring of every series (or KERNEL=, TEST=)
	@tools/build/test-all

test-debug: ## the selftests and a soak, on a kernel with KASAN and lockdep
	@tools/debug/test

stock-bugs: ## reproduce bugs of the stock module that need a fault (or KERNEL=)
	@tools/debug/stock/confirm

patch: ## build/SERIES/rpcrdma-trace.patch, for an in-tree build (KERNEL=)
	@tools/build/patch $(or $(KERNEL),$(error name a kernel: make patch KERNEL=6.12))

demo: ## trace real traffic, a real fault and a real hang in a guest
	@tools/demo/run

lint: ## check the style and types of all code (or the style of FILES=)
	@tools/build/lint $(FILES)
ifndef FILES
	@$(MAKE) -C tools/rpcrdma-trace O=$(BUILD)/tools tidy
	@for kernel in $(or $(KERNEL),$(KERNELS)); do $(MAKE) module-check KERNEL=$$kernel; done
endif

shell: tools selftests ## a guest's shell, with NFS mounted over RDMA (KERNEL=)
	@$(MAKE) module KERNEL=$(or $(KERNEL),6.12)
	@tools/vm/run --kernel $(or $(KERNEL),6.12) --nfs
