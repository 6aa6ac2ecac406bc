# SPDX-License-Identifier: GPL-2.0
#
# The probes are compiled for BPF, and object.c holds the result.

PACKAGES += clang libbpf-dev
LIBRARIES += libbpf
BPF_CC ?= clang
PROBES := $(O)/bpf/probes.o

# The kernel's own headers want those of this machine's architecture.
BPF_CPPFLAGS = -target bpf -std=gnu11 -ffreestanding -I. -I../../include \
	-idirafter /usr/include/$(shell $(CC) -print-multiarch)

$(PROBES): observe/attach/probes/probes.bpf.c Makefile | packages
	@echo "  BPF     $<"
	@mkdir -p $(@D)
	@$(BPF_CC) $(BPF_CPPFLAGS) -mcpu=v3 -O2 -g -fdebug-prefix-map=$(CURDIR)=. \
		-Wall -Wextra -Wno-unused-parameter $(WERROR) -MMD -MP -c $< -o $@

$(O)/obj/observe/attach/object.o $(SAN)/observe/attach/object.o: $(PROBES)
%/observe/attach/object.o %/observe/attach/object.ok: ALL_CPPFLAGS += -DPROBES='"$(PROBES)"'

-include $(PROBES:.o=.d)
