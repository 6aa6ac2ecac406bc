/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One capture of 'watch': the history from before a trigger, then what follows
 * it, then a file in the store with its diagnosis beside it.
 */
#ifndef CMD_CAPTURE_H
#define CMD_CAPTURE_H

#include "source/dat/datfile.h"
#include "source/tracefs/history.h"
#include "cmd/store.h"
#include "cmd/tracing.h"

/* All zeroes is no capture. */
struct capture {
	const char *reason;
	bool again; /* see store_stem() */
	struct label time;
	u64 began; /* when the trouble did */
	u64 until; /* the time of the last event that it takes */
	struct datfile file;
	u64 room[CLASS_NR]; /* bytes left for events after the trigger */
	u64 *skipped; /* for each CPU: events that found no room */
};

/*
 * Begin with the events of each class from since[class] on. As many bytes of
 * that class may follow as its history can hold. Returns 0 or -errno.
 */
int capture_begin(struct capture *capture, const struct tracer *tracer,
		  const struct store *store, const struct history *histories,
		  const u64 *since, struct error *err);

static inline bool capture_has_begun(const struct capture *capture)
{
	return capture->skipped;
}

/*
 * Sample the machine for a capture that goes on for @after. If that may be too
 * short for the answers, wait a moment for them.
 */
void capture_sample(struct tracing *tracing, u64 after);

void capture_add(struct capture *capture, const struct raw_event *event,
		 enum event_class class);

/*
 * Save it, with what 'report --slow @slow' makes of it. Returns the recording's
 * path, for the caller to free, or NULL.
 */
char *capture_save(struct capture *capture, const struct store *store, u64 slow,
		   struct error *err);

void capture_free(struct capture *capture);

#endif
