/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events of RPCs that have ended, one by one and summed.
 */
#ifndef OBSERVE_ATTACH_RPCS_H
#define OBSERVE_ATTACH_RPCS_H

#include "observe/attach/attached.h"

void attached_rpc(struct attached *a, const struct probe_record *record);

/* Take what @link's slot has summed, and report it if that is anything. */
void attached_sums(struct attached *a, struct link *link);

#endif
