# SPDX-License-Identifier: GPL-2.0
#
# The tests lie in directories by what they need:
#   unit/      nothing: C, linked with the program's layers
#   cli/       a shell on the host
#   slow/      the same, and more time than "make check" has, unless SLOW=1
#   browser/   Chromium
#   guest/     a guest to run in
#   vm/        guests of their own, which they boot
#   fuzz/      libFuzzer, and minutes
# lib/ is what they include or source, tools/ the programs that they call, and
# fixtures/ what they read.

CHECK_PACKAGES += bsdutils bzip2 jq linux-perf mandoc time trace-cmd xz-utils zip zstd
BROWSER_PACKAGES := chromium
TIDY_SOURCES += $(wildcard tests/*/*.c)

san_programs = $(patsubst %.c,$(SAN)/%,$(sort $(wildcard $1/*.c)))
UNIT_TESTS := $(call san_programs,tests/unit)
TEST_TOOLS := $(addprefix $(SAN)/tests/tools/,alerts dump mkdat site)
# These run none of the program's code, so they are built for speed.
FAST_TOOLS := $(addprefix $(O)/obj/tests/tools/,damage mksite)
FORMS := $(patsubst tests/fixtures/forms/%.tar.xz,$(O)/input-fixtures/%/trace,\
	$(wildcard tests/fixtures/forms/*.tar.xz))

# The longer ones go first, so that no CPU is left idle at the end.
TESTS ?= $(sort $(wildcard $(if $(SLOW),tests/slow/*.sh))) $(sort $(wildcard tests/cli/*.sh)) \
	$(MORE_TESTS) $(UNIT_TESTS)
# The trace.dat reader forks, which takes long once ASan holds much freed memory.
RUN_TESTS = BUILD=$(O) RPCRDMA_TRACE=$(SAN)/rpcrdma-trace OPTIMISED=$(PROGRAM) \
	ASAN_OPTIONS=quarantine_size_mb=16 tests/run

.PHONY: check check-browser check-packages browser-packages

check: check-packages $(PROGRAM) $(SAN)/rpcrdma-trace $(UNIT_TESTS) $(TEST_TOOLS) \
		$(O)/site $(FAST_TOOLS) $(FORMS)
	@$(RUN_TESTS) $(TESTS)

check-browser: browser-packages $(SAN)/rpcrdma-trace
	@$(RUN_TESTS) $(sort $(wildcard tests/browser/*.sh))

check-packages: packages
	@$(NEED) $(CHECK_PACKAGES)

browser-packages: check-packages
	@$(NEED) $(BROWSER_PACKAGES)

$(SAN)/tests/lib.a: $(addsuffix .o,$(call san_programs,tests/lib))
	@rm -f $@
	@$(AR) rcs $@ $^

$(UNIT_TESTS) $(TEST_TOOLS): %: %.o $(SAN)/tests/lib.a $(SAN)/layers.a
	@$(CC) $(SAN_FLAGS) $^ $(ALL_LDLIBS) -o $@

# Again without the sanitizers, for its memory and speed.
$(O)/site: $(O)/obj/tests/tools/site.o $(O)/obj/layers.a
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(ALL_LDLIBS) -o $@

$(FAST_TOOLS): %: %.o $(O)/obj/tests/lib/sim.o $(O)/obj/util/base.o
	@$(CC) $(CFLAGS) $^ $(ALL_LDLIBS) -o $@

$(O)/input-fixtures/%/trace: tests/fixtures/forms/%.tar.xz | check-packages
	@mkdir -p $(@D)
	@tar -xmf $< -C $(@D)

include tests/fuzz/fuzz.mk
