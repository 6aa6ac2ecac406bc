/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A snapshot is the machine's present state as records, taken in samples. One
 * sample is a "clock" and a "sample", what each source gives, a "read" or a "late"
 * for each source, and a "sampled". What two samples share has lasted that long.
 *
 * A source can sleep for minutes, past even SIGKILL, on firmware that has hung,
 * on the RTNL lock or on nfsd's: just when there is most to see. So each has a
 * child of its own, and one that is late holds up no other.
 */
#ifndef SOURCE_SYSTEM_SNAPSHOT_H
#define SOURCE_SYSTEM_SNAPSHOT_H

#include <sys/types.h>

#include "source/system/walk.h"
#include "util/address.h"

enum state_source {
	SOURCE_TASKS,
	SOURCE_TRANSPORTS,
	SOURCE_THREADS,
	SOURCE_SETTINGS,
	SOURCE_ENDPOINTS,
	SOURCE_COUNTERS,
	SOURCE_MOUNTS,
	SOURCE_LINKS,
	SOURCE_DEVICES,
	SOURCE_LOG,
	SOURCE_SYMBOLS,
	SOURCE_EVENTS,
	SOURCE_NR
};

/* What its records call it */
const char *snapshot_source_name(enum state_source source);

/* How long to sleep between calls of snapshot_is_running() */
#define SNAPSHOT_POLL (10 * NSEC_PER_MSEC)

enum purpose {
	PURPOSE_TRACE, /* it goes with a recording */
	PURPOSE_BASELINE, /* the first of an examination's two */
	PURPOSE_VERDICT, /* the second */
};

/**
 * struct snapshot - set the members down to @events, and leave the rest zero
 * @fn: takes each record, in this process or in a child
 * @fd: the one file that a child keeps, for @fn; 0 for none
 * @server: a further address to find the route to; may be unknown
 * @events: those that an examination has our module state; ends in NULL
 * @due: when the latest sample is to be over, by host_now(); 0 once it is
 */
struct snapshot {
	walk_fn fn;
	void *arg;
	int fd;
	struct address server;
	const char *const *events;

	enum purpose purpose;
	u64 due;
	struct snapshot_child {
		pid_t pid; /* 0 unless it is running */
		bool late;
	} children[SOURCE_NR];
};

/*
 * Begin a sample that takes @patience at most. A source that has yet to answer the
 * last one is not asked again.
 */
void snapshot_sample(struct snapshot *snapshot, enum purpose purpose,
		     u64 patience);

/* Whether the sample goes on. The call that first finds it over ends it. */
bool snapshot_is_running(struct snapshot *snapshot);

/* Kill the children. It can be begun again. */
void snapshot_end(struct snapshot *snapshot);

#endif
