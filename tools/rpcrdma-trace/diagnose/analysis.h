/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way from events to answers: an observer for each recording, the model,
 * and the rules. Files and live tracing push it alike. A live command listens
 * to the sink; one that reads files asks for the diagnosis at the end.
 */
#ifndef DIAGNOSE_ANALYSIS_H
#define DIAGNOSE_ANALYSIS_H

#include "diagnose/diagnosis.h"
#include "model/model.h"
#include "observe/observer.h"

enum alert_kind {
	ALERT_ERROR,
	ALERT_LOST, /* a connection that a fault closed */
	ALERT_STALL,
};

/**
 * struct alert - trouble, as soon as it is known
 * @cause: the root cause, if this alone shows it; else @code
 * @time: when it began, which for a stall is a while ago
 * @conn: NULL if it has none; @peer may be known all the same
 * @xid: 0 if it has none
 * @event: the name of the event that shows it, or NULL
 */
struct alert {
	enum alert_kind kind;
	enum code code, cause;
	enum side side;
	u64 time;
	struct conn *conn;
	const struct address *peer;
	u32 xid;
	const char *event;
};

/**
 * struct analysis_sink - what is happening; any member may be NULL
 * @nfs_fault: each time that the layers above the transport fail; see nfs_faults[]
 * @half: one side's view of an RPC has ended
 * @rpc: the same, later, with the other side's; only those that the filter takes
 * @summed: some RPCs have ended, of which only sums are known
 * @waiting: a live dump shows something unfinished
 * @level: likewise a queue's level
 */
struct analysis_sink {
	void *context;
	void (*alert)(void *context, const struct alert *alert);
	void (*nfs_fault)(void *context, const struct fault *fault,
			  unsigned int which);
	void (*half)(void *context, const struct half *half);
	void (*rpc)(void *context, const struct rpc *rpc);
	void (*summed)(void *context, const struct summed *summed);
	void (*waiting)(void *context, enum side side,
			const struct waiting_fact *waiting);
	void (*level)(void *context, const struct conn *conn,
		      enum level_kind kind, u64 time, u32 used);
};

enum analysis_use {
	ANALYSIS_REPORT, /* gather a diagnosis, and use each connection's ->user */
	ANALYSIS_LISTEN, /* only tell the sink; memory does not grow */
	ANALYSIS_LIVE, /* the same, of our own tracing: see struct observer_options */
};

struct analysis {
	struct summary_options options;
	enum analysis_use use;
	struct analysis_sink sink;
	struct model_sink model_sink;
	struct model *model;
	struct procedures procedures;
	struct feed *feeds;
	struct diagnosis *diagnosis;
	bool alerted;
};

/* One recording's way in. @trace has its connections, in ->conns. */
struct feed {
	struct analysis *analysis;
	struct trace *trace;
	struct observer *observer;
	u64 advanced;
	struct feed *next;
};

/* @sink is copied, and may be NULL. NULL may be freed. */
struct analysis *analysis_new(enum analysis_use use,
			      const struct summary_options *options,
			      const struct analysis_sink *sink);
void analysis_free(struct analysis *analysis);

/* @recording must outlast the analysis, as the feed does. */
struct feed *analysis_add(struct analysis *analysis,
			  const struct recording *recording);

/* Events come in order of time, and move the clock on. */
void analysis_event(struct feed *feed, const struct event *ev);

/* Move the clock on without an event. All those up to @now have been given. */
void analysis_advance(struct feed *feed, u64 now);

/* The feed's recording has ended. */
void analysis_end(struct feed *feed);

/*
 * All of them have: tell the sink what is left. Returns the diagnosis of an
 * ANALYSIS_REPORT, which lasts as long as the analysis.
 */
const struct diagnosis *analysis_finish(struct analysis *analysis);

#endif
