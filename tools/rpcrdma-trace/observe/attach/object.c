// SPDX-License-Identifier: GPL-2.0
#include "observe/attach/object.h"

/* clang-format off */
asm(
	".pushsection .rodata\n"
	".balign 8\n"
	".globl probes_object, probes_object_end\n"
	"probes_object: .incbin \"" PROBES "\"\n"
	"probes_object_end:\n"
	".popsection"
);
/* clang-format on */
