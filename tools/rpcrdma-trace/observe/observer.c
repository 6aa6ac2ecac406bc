// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "observe/client.h"
#include "observe/client/calls.h"
#include "observe/client/replies.h"
#include "observe/closes.h"
#include "observe/completions.h"
#include "observe/connects.h"
#include "observe/counts.h"
#include "observe/faults.h"
#include "observe/log.h"
#include "observe/module.h"
#include "observe/mrs.h"
#include "observe/notes.h"
#include "observe/observer.h"
#include "observe/results.h"
#include "observe/samples.h"
#include "observe/server.h"
#include "observe/server/replies.h"
#include "observe/server/requests.h"
#include "observe/sums.h"
#include "observe/waits.h"

/* In the order in which they advance: each may ask those that come after it. */
static const struct tracker *const trackers[] = {
	&mr_tracker,	       &wait_tracker,
	&connect_tracker,      &close_tracker,
	&completion_tracker,   &client_tracker,
	&client_call_tracker,  &client_reply_tracker,
	&server_tracker,       &server_request_tracker,
	&server_reply_tracker, &conn_tracker,
	&module_tracker,       &note_tracker,
	&result_tracker,       &count_tracker,
	&log_tracker,	       &sample_tracker,
	&sum_tracker,
};

static void (*follow[EV_NR])(struct observer *o, const struct event *ev);

static void on_lost(struct observer *o, const struct event *ev)
{
	struct fault_fact gap = { .kind = FAULT_GAP,
				  .code = event_num(ev, F_GAP),
				  .value = min_u64(event_num(ev, F_COUNT),
						   BIT(48)) };

	o->coverage.gaps++;
	fault_emit(o, NULL, ev, &gap);
}

/* An event that events.def calls a fault, and of which no tracker knows more. */
static void on_fault(struct observer *o, const struct event *ev)
{
	struct tracked_conn *conn = NULL;

	/* Older kernels fire some of these on success too. */
	if (event_has(ev, F_STATUS) && !event_int(ev, F_STATUS) &&
	    !event_has(ev, F_CAUSE))
		return;
	if (event_has(ev, F_CONN))
		conn = conn_get(o, ev, QUEUE_SEND);
	else if (event_types[ev->id].flags & EVF_CLIENT)
		conn = client_conn(o, ev, QUEUE_SEND);
	if (conn && !address_known(&conn->identity.peer))
		conn_learn(o, conn, ev);
	fault_raise(o, conn, ev);
}

static void __attribute__((__constructor__)) gather_trackers(void)
{
	for (enum event_id id = 0; id < EV_NR; id++) {
		if (fault_of(id))
			follow[id] = on_fault;
		for (size_t i = 0; i < ARRAY_SIZE(trackers); i++)
			if (trackers[i]->follow[id])
				follow[id] = trackers[i]->follow[id];
	}
	follow[EV_LOST] = on_lost;
}

struct observer *observer_new(const struct recording *recording,
			      const struct observer_options *options,
			      struct observed *observed)
{
	struct observer *o = xzalloc(sizeof(*o));

	o->options = *options;
	o->observed = observed;
	o->coverage.recording = recording;
	o->coverage.complete = options->live;
	for (size_t i = 0; i < ARRAY_SIZE(trackers); i++)
		if (trackers[i]->create)
			trackers[i]->create(o);
	return o;
}

void observer_free(struct observer *o)
{
	if (!o)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(trackers); i++)
		if (trackers[i]->destroy)
			trackers[i]->destroy(o);
	free(o->scratch);
	free(o);
}

static void note_first(struct observer *o, const struct event *ev)
{
	u64 earliest = o->coverage.recording->first_ts;

	o->coverage.first[ev->id] = o->now;
	o->observed->numbered |= event_has(ev, F_CONN);
	if (o->coverage.start || !event_is_timed(ev))
		return;
	/* The recording's own figure counts the events that are of no interest. */
	o->coverage.start = earliest ? min_u64(earliest, o->now) : o->now;
	o->observed->start = o->coverage.start;
}

void observer_event(struct observer *o, const struct event *ev)
{
	o->now = max_u64(ev->ts, 1);
	o->pid = ev->pid;
	if (unlikely(!o->coverage.first[ev->id]))
		note_first(o, ev);
	if (follow[ev->id])
		follow[ev->id](o, ev);
	o->coverage.last[ev->id] = o->now;
	if (likely(ev->id != EV_STACK))
		o->last[(u32)ev->cpu % CPU_SLOTS] =
			(struct cpu_event){ ev->id, ev->pid, o->now };
}

void observer_advance(struct observer *o, u64 now)
{
	o->now = now;
	o->observed->end = max_u64(o->observed->end, now);
	for (size_t i = 0; i < ARRAY_SIZE(trackers); i++)
		if (trackers[i]->advance)
			trackers[i]->advance(o);
}

void observer_hurry(struct observer *o)
{
	o->hurried = true;
}

void observer_finish(struct observer *o)
{
	const struct coverage *coverage = &o->coverage;
	const struct recording *recording = coverage->recording;
	struct observed *observed = o->observed;

	o->now = max_u64(max_u64(observed->end, recording->last_ts), 1);
	if (recording->damaged && !coverage->gaps)
		fault_emit_kept(o, NULL, NULL,
				&(struct fault_fact){ .kind = FAULT_DAMAGE });
	if (recording->damaged)
		o->coverage.gaps++;
	if (!observed->start && !recording->only_log)
		observed->start = recording->first_ts ? recording->first_ts :
							o->now;
	observed->nameless = coverage_saw(coverage, EV_XPRTRDMA_MARSHAL) &&
			     !coverage_saw(coverage, EV_RPC_REQUEST) &&
			     !coverage_saw(coverage, EV_XPRTRDMA_RPC_DONE);
	o->finished = true;
	o->hurried = true;
	observer_advance(o, o->now);
}
