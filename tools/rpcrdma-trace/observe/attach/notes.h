/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From the probes' notes to the events of a connection's life, and to why it closed.
 */
#ifndef OBSERVE_ATTACH_NOTES_H
#define OBSERVE_ATTACH_NOTES_H

#include "observe/attach/attached.h"

void attached_note(struct attached *a, const struct probe_record *note);

/* No more notes will come: report each close that waits for its drain. */
void attached_end_closes(struct attached *a);

#endif
