/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an observer is told, and what it tells of a recording beside the facts.
 */
#ifndef OBSERVE_OBSERVED_H
#define OBSERVE_OBSERVED_H

#include "observe/fact.h"
#include "source/input.h"

/* Past these an observer sheds the detail of a connection or an RPC. */
#define OBSERVER_MAX_CONNS 131072
#define OBSERVER_MAX_RPCS 200000 /* in flight, on each side */

/**
 * struct observer_options - what an observer needs
 * @patience: an RPC or a wait that lasts this long is overdue
 * @slow: an inferred time longer than this is checked before it is stated
 * @live: the events come from our own tracing, and the recording declares
 *	exactly those that are on
 * @procedures: shared by all the recordings that are read together
 */
struct observer_options {
	u64 patience, slow;
	bool live;
	struct procedures *procedures;
	void (*emit)(void *context, const struct fact *fact);
	void *context;
};

/* What a kernel log has that is no fault */
struct log_seen {
	bool transport, closes, other_consumers, other_reports;
	char untitled[64]; /* the transport's function in a stack with no title */
};

/**
 * struct observed - what is known so far of a recording as a whole
 * @start: the time of its first event; 0 until there is one
 * @end: until when it is known to have been recording
 * @wall: add this to a time to get the wall clock's, in nanoseconds; 0 if unknown
 * @marked: it has this program's markers
 * @examined: it is a bundle of "doctor", and has a state in place of events
 * @numbered: it has this project's events, which number the connections
 * @attached: they are from probes on a stock module, which went without @unprobed
 * @has_calls: a Call has gone over RDMA, though it may not have been stated yet
 * @nameless: it has the client's Calls, but not their procedures
 * @shed_conns: connections that were dropped at the limit; so @shed_rpcs
 */
struct observed {
	u64 start, end, wall;
	bool marked, examined, numbered, attached, has_calls, nameless;
	unsigned int unprobed; /* see observe/parts.h */
	u64 shed_conns, shed_rpcs;
	struct log_seen log;
};

/* It was made with this project's module. */
static inline bool observed_ours(const struct observed *observed)
{
	return observed->numbered && !observed->attached;
}

#endif
