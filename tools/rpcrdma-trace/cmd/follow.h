/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How 'watch' and 'top' follow the running kernel: its events are pushed through
 * the analysis that 'report' uses, which tells the command's sink. Events go with
 * the module that has them, so there is one session for each time that it is
 * loaded. With ->persist the follower waits for the next; without, it fails.
 */
#ifndef CMD_FOLLOW_H
#define CMD_FOLLOW_H

#include "cmd/options.h"
#include "cmd/tracing.h"
#include "diagnose/analysis.h"

/* How long without a Reply makes a stall, unless the user says. */
#define FOLLOW_STALL (10 * NSEC_PER_SEC)

/**
 * struct follower - the command sets the first group, and leaves the rest zero
 * @sink: its context is passed to the three that follow
 * @began: a session has
 * @event: sees each event before the analysis does, and alone sees the flight
 *	ring's; may be NULL
 * @ended: the session's last event has come, and the sink has heard the last
 * @feed: NULL between sessions
 * @now: how far the analysis has come
 * @lost_before: events that earlier sessions lost
 */
struct follower {
	struct tracing tracing;
	struct summary_options options;
	bool persist;
	struct analysis_sink sink;
	void (*began)(void *context);
	raw_fn event;
	void (*ended)(void *context);

	struct recording recording;
	struct decoder *decoder;
	struct feed *feed;
	u64 now;
	u64 lost_before;
};

/* --buffer and --persist, for a command's argp. Their input is the follower. */
extern const struct argp_child follow_options[];

/* Begin to trace, or to wait. Returns 0 or -errno; follow_end() must follow. */
int follow_begin(struct follower *follower, struct error *err);

/* Analyse the events up to the present, which becomes ->now. */
void follow_read(struct follower *follower);

/* The same, again and again, while the devices have time to answer. */
void follow_await_devices(struct follower *follower);

/* As tracer_wait(). */
static inline void follow_wait(struct follower *follower, u64 deadline,
			       int input_fd)
{
	tracer_wait(&follower->tracing.tracer, deadline, input_fd);
}

/* After each wait: see to a module that came or went. Returns 0 or -errno. */
int follow_module(struct follower *follower, struct error *err);

/* End the session, if there is one. */
void follow_end(struct follower *follower);

/* Events that were lost, over all sessions. */
u64 follow_lost(const struct follower *follower);

#endif
