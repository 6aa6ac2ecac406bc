/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Putting the probes into the kernel: those that are wanted and that it can have.
 */
#ifndef OBSERVE_ATTACH_LOAD_H
#define OBSERVE_ATTACH_LOAD_H

#include "observe/attach/attached.h"

/*
 * Load and attach them, and fill in @a's probes, memory and ->lacking. Returns 0 or
 * -errno; either way probes_free() must follow.
 */
int attached_load(struct attached *a, const struct settings *settings,
		  struct error *err);

#endif
