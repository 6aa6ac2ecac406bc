# SPDX-License-Identifier: GPL-2.0
#
# Installing, by hand and as Debian and RPM packages.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
UNITDIR ?= $(PREFIX)/lib/systemd/system
DATADIR ?= $(PREFIX)/share/rpcrdma-trace
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

PACKAGE_VERSION := $(shell sed -n 's/^VERSION := //p' tools/rpcrdma-trace/Makefile)
DKMSDIR = $(PREFIX)/src/rpcrdma-trace-$(PACKAGE_VERSION)
DKMS_FILES := Kbuild include net $(wildcard tools/build/module-*) \
	      $(addprefix tools/packaging/,check-owner dkms-build dkms-pre-install dkms-sync)
MAN_PAGES := $(notdir $(wildcard Documentation/man/*.1))
UNITS := rpcrdma-trace-watch.service rpcrdma-trace-exporter.service
MONITORING := alerts.yml dashboard.json

# For the kernel's symbols, for probes, and for the BTF of modules
CAPABILITIES := CAP_SYSLOG CAP_BPF CAP_PERFMON CAP_SYS_ADMIN

# $(call install_filled,TEMPLATE,PATH)
install_filled = sed -e 's|@BINDIR@|$(BINDIR)|' -e 's|@VERSION@|$(PACKAGE_VERSION)|' \
	-e 's|@CAPABILITIES@|$(CAPABILITIES)|' $1 | install -D -m 644 /dev/stdin "$(DESTDIR)$2"

.PHONY: install uninstall install-module uninstall-module install-dkms deb rpm test-install

install: tools ## install the program, its manual, units and alert rules (PREFIX=, DESTDIR=)
	@install -D -m 755 $(BUILD)/tools/rpcrdma-trace "$(DESTDIR)$(BINDIR)/rpcrdma-trace"
	@for page in $(MAN_PAGES); do \
		$(call install_filled,Documentation/man/$$page,$(MANDIR)/man1/$$page); \
	done
	@for unit in $(UNITS); do \
		$(call install_filled,tools/packaging/$$unit.in,$(UNITDIR)/$$unit); \
	done
	@install -D -m 644 -t "$(DESTDIR)$(DATADIR)" $(MONITORING:%=tools/monitoring/%)
	@$(call install_filled,tools/packaging/rpcrdma-trace.bash,$(COMPLETIONDIR)/rpcrdma-trace)
	@echo "Installed $(DESTDIR)$(BINDIR)/rpcrdma-trace; 'make install-module' installs the module."

uninstall: ## remove what install installed
	@rm -f "$(DESTDIR)$(BINDIR)/rpcrdma-trace" "$(DESTDIR)$(COMPLETIONDIR)/rpcrdma-trace" \
		$(UNITS:%="$(DESTDIR)$(UNITDIR)/%") $(MONITORING:%="$(DESTDIR)$(DATADIR)/%") \
		$(foreach page,$(MAN_PAGES),"$(DESTDIR)$(MANDIR)/man1/$(page)")

install-module: ## install the module that make built, for its one kernel (DESTDIR=)
	@tools/packaging/install-module $(BUILD)/local/rpcrdma.ko "$(DESTDIR)"

uninstall-module: ## remove it from every kernel
	@tools/packaging/install-module --remove "$(DESTDIR)"

# To DKMS, two modules that have no version are the same, and it would keep the
# kernel's unless told not to compare them.
install-dkms:
	@echo rpcrdma-trace_version-override | install -D -m 644 /dev/stdin \
		"$(DESTDIR)$(PREFIX)/share/dkms/modules_to_force_install/rpcrdma-trace"
	@install -d "$(DESTDIR)$(DKMSDIR)"
	@cp -R --parents $(DKMS_FILES) "$(DESTDIR)$(DKMSDIR)"
	@$(call install_filled,tools/packaging/dkms.conf.in,$(DKMSDIR)/dkms.conf)

deb: ## Debian packages of the program and the module, in build/deb/
	@tools/packaging/build-deb $(PACKAGE_VERSION)

# The module's tarballs: those that DIST names, or else all that "make dist" has made
RPM_TARBALLS = $(or $(DIST),$$(compgen -G '$(DIST_DIR)/rpcrdma-trace-module-$(PACKAGE_VERSION)-*.tar.gz' || :))
RPM_KDIR = $(if $(KERNEL),$$(tools/build/kernel $(KERNEL) headers)/headers,$(NAMED_KDIR))

rpm: $(if $(DIST),,$(if $(KSRC)$(KERNEL)$(NAMED_KDIR),dist)) ## RPM packages of the program, and of the module from KSRC= or DIST=, in build/rpm/
	@$(if $(KERNEL),TOOLCHAIN="$(TOP)/tools/build/toolchain $(KERNEL)") \
		tools/packaging/build-rpm $(PACKAGE_VERSION) "$(RPM_KDIR)" $(RPM_TARBALLS)

test-install: deb ## check the packages, and their life on Debian 12 and 13 (or KERNEL=)
	@tools/packaging/tests/run
