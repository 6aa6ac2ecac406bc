// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "diagnose/examination.h"
#include "diagnose/hung_client.h"
#include "diagnose/hung_server.h"
#include "diagnose/setup.h"

#define STACKS_LISTED 256

#define AS_ROOT "Run it as root."

/* What is lost with each source, and the cure where it is absent or is denied */
static const struct {
	const char *name, *loss, *absent, *denied;
} sources[SOURCE_NR] = {
	[SOURCE_TASKS] = { "debugfs", "A stock client's RPCs, one by one",
			   "Mount it: mount -t debugfs none /sys/kernel/debug",
			   "Run it as root. Under lockdown even root is refused, and only this project's module can list them." },
	[SOURCE_TRANSPORTS] = { "/sys/kernel/sunrpc",
				"Whether each transport is connected",
				"Linux has it from 5.14 on.", AS_ROOT },
	[SOURCE_THREADS] = { "/proc/PID/stack", "Where threads sleep", NULL,
			     AS_ROOT },
	[SOURCE_SETTINGS] = { "/proc/fs/nfsd", "The server's settings", NULL,
			      AS_ROOT },
	[SOURCE_ENDPOINTS] = { "RDMA netlink", "The connections", NULL,
			       AS_ROOT },
	[SOURCE_COUNTERS] = { "/sys/class/infiniband", "The ports' counters",
			      NULL, AS_ROOT },
	[SOURCE_MOUNTS] = { "the mount table", "The mounts", NULL, AS_ROOT },
	[SOURCE_LINKS] = { "netlink", "The ports and the routes", NULL,
			   AS_ROOT },
	[SOURCE_DEVICES] = { "libibverbs", "The devices", NULL, AS_ROOT },
	[SOURCE_LOG] = { "/dev/kmsg", "The kernel's log", NULL, AS_ROOT },
	[SOURCE_SYMBOLS] = { "/lib/modules",
			     "Whether rpcrdma fits the RDMA core", NULL,
			     AS_ROOT },
	[SOURCE_EVENTS] = { "tracefs", "The module's exact list of RPCs",
			    "Mount it: mount -t tracefs none /sys/kernel/tracing",
			    AS_ROOT },
};

const char *pending_where(const struct pending *rpc)
{
	static const char *const queues[QUEUED_NR] = {
		[QUEUED_CREDIT] = "credit",
		[QUEUED_SESSION] = "session",
		[QUEUED_CONNECT] = "connect",
		[QUEUED_BACKOFF] = "backoff",
	};

	return rpc->at == PHASE_QUEUE && rpc->queued < QUEUED_NR ?
		       queues[rpc->queued] :
		       phase_types[rpc->at].name;
}

static bool is_selected(const struct filter *filter, const struct pending *rpc)
{
	return !address_conflict(&filter->peer, &rpc->peer) &&
	       (!filter->conn || filter->conn == rpc->conn) &&
	       (!filter->pid || filter->pid == rpc->pid) &&
	       (!filter->process ||
		!g_strcmp0(filter->process, rpc->process)) &&
	       (!filter->procedure ||
		(rpc->proc && procedure_matches(rpc->proc, filter->procedure)));
}

static void list_sampled(GArray *rpcs, const struct machine *m)
{
	const struct pending *rpc;

	for_each_item(rpc, m->state, ITEM_PENDING) {
		struct stuck_rpc stuck = { *rpc, m->trace };

		if (pending_is_stuck(rpc, m->patience) &&
		    is_selected(&m->summary->options.filter, rpc))
			g_array_append_val(rpcs, stuck);
	}
}

static void list_half(GArray *rpcs, const struct half *half,
		      const struct procedure *proc)
{
	const struct rpc_fact *fact = &half->fact;
	const struct conn *conn = half->place.conn;
	struct stuck_rpc stuck = {
		.rpc = { .item = { .since = fact->start,
				   .time = fact->end,
				   .basis = BASIS_MEASURED },
			 .side = half->side,
			 .at = fact->at,
			 .queued = QUEUED_NR,
			 .xid = fact->xid,
			 .conn = conn ? conn->id : 0,
			 .pid = fact->pid,
			 .proc = proc,
			 .process = fact->process },
		.trace = half->place.trace,
	};

	if (conn)
		stuck.rpc.peer = *conn_peer(conn);
	for (unsigned int i = 0; i < rpcs->len; i++) {
		const struct stuck_rpc *other =
			&g_array_index(rpcs, struct stuck_rpc, i);

		if (other->trace == stuck.trace &&
		    other->rpc.side == half->side &&
		    other->rpc.xid == fact->xid)
			return;
	}
	g_array_append_val(rpcs, stuck);
}

static void list_stalled(GArray *rpcs, const struct ranking *stalled)
{
	for (unsigned int i = 0; i < stalled->count; i++) {
		const struct rpc *rpc = stalled->list[i];

		for (enum side side = 0; side < SIDE_NR; side++)
			if (rpc->half[side] &&
			    rpc->half[side]->fact.outcome == OUTCOME_OPEN)
				list_half(rpcs, rpc->half[side], rpc->proc);
	}
}

static int oldest_first(const void *a, const void *b)
{
	const struct pending *x = a, *y = b;
	const u64 keys[][2] = { { x->side, y->side },
				{ item_age(&y->item), item_age(&x->item) },
				{ x->xid, y->xid } };

	return compare_keys(keys, ARRAY_SIZE(keys));
}

static void list_threads(struct examination *exam, const struct machine *m)
{
	const struct thread *thread;

	for_each_item(thread, m->state, ITEM_THREAD) {
		struct stuck_threads *like = exam->threads;
		const struct stuck_threads *end = like + exam->nr_threads;

		if (!thread_is_stuck(thread, m->patience))
			continue;
		while (like < end &&
		       (like->trace != m->trace ||
			like->thread->name != thread->name ||
			strcmp(like->thread->stack, thread->stack) != 0))
			like++;
		if (like < end)
			like->count++;
		else if (exam->nr_threads < STACKS_LISTED)
			exam->threads[exam->nr_threads++] =
				(struct stuck_threads){ thread, m->trace, 1 };
	}
}

static bool has_cause_of_stall(const struct machine *m)
{
	const struct thread *thread;

	for_each_item(thread, m->state, ITEM_THREAD) {
		if (explains_stall(m, thread))
			return true;
	}
	return false;
}

/* Events tell more of a stall that began under them, unless nfsd is frozen. */
static void examine_machine(struct examination *exam, const struct machine *m)
{
	bool examined = m->trace->observed.examined;

	if (examined || has_cause_of_stall(m) ||
	    state_has_hang(m->state, m->patience,
			   m->stalled ? m->state->began : m->state->time)) {
		find_hung_server(m);
		find_hung_client(m);
		list_threads(exam, m);
	}
	if (examined)
		find_mistakes(m);
}

void examine(struct examination *exam, struct findings *findings,
	     const struct summary *summary)
{
	GArray *rpcs = g_array_new(false, false, sizeof(struct stuck_rpc));
	const struct traces *traces = summary->traces;
	bool stalls_seen = summary_stalled(summary) ||
			   findings->list[CODE_STALLED].nr_evidence;

	exam->threads = xzalloc(STACKS_LISTED * sizeof(*exam->threads));
	exam->alone = true;
	for (unsigned int i = 0; i < traces->count; i++) {
		const struct trace *trace = traces->list[i];
		struct machine m = { .trace = trace,
				     .state = trace->state,
				     .summary = summary,
				     .findings = findings,
				     .patience = summary->options.stall,
				     .stalled = stalls_seen };

		exam->alone &= trace->observed.examined;
		if (!m.state || trace->state_passed ||
		    !in_window(trace, m.state->time))
			continue;
		examine_machine(exam, &m);
		list_sampled(rpcs, &m);
	}
	for (enum side side = 0; side < SIDE_NR; side++)
		list_stalled(rpcs, &summary->stalled[side]);
	g_array_sort(rpcs, oldest_first);
	exam->nr_rpcs = rpcs->len;
	exam->rpcs = (struct stuck_rpc *)g_array_free(rpcs, false);
}

/* Why nothing can be said for @state; NULL if something can. */
static char *why_unseen(const struct state *state)
{
	const struct unread *unread;

	if (!state)
		return xstrdup(
			"The bundle is cut short, and has no whole sample of the machine.");
	if (state->began == state->time)
		return xstrdup(
			"The bundle is cut short, and one sample cannot show what is stuck.");
	for_each_item(unread, state, ITEM_UNREAD) {
		if (unread->late)
			return xasprintf(
				"Nothing is seen to be wrong, but %s did not answer in time, which can itself mean a hang.",
				sources[unread->source].name);
	}
	if (state_uses_rdma(state) &&
	    !(state->read & (BIT(SOURCE_TASKS) | BIT(SOURCE_TRANSPORTS))))
		return xstrdup(
			"Nothing is seen to be wrong, but the RPCs under way could not be read.");
	return NULL;
}

static char *why_unknown(const struct examination *exam,
			 const struct traces *traces)
{
	const struct thread *thread = exam->threads[0].thread;
	bool in_use = false;

	for (unsigned int i = 0; i < traces->count; i++) {
		char *why = why_unseen(traces->list[i]->state);

		if (why)
			return why;
		in_use |= state_uses_rdma(traces->list[i]->state);
	}
	if (exam->nr_threads)
		return xasprintf(
			"Thread %u (%s) is blocked in NFS, but no RPC over RDMA is stuck. It may wait for a lock, or for a mount over TCP.",
			thread->pid, thread->name ? thread->name : "unnamed");
	if (!in_use)
		return xstrdup(
			"Nothing here uses NFS over RDMA: there is no such mount, and no RDMA listener. If a mount fails, 'doctor --server ADDRESS' checks the way to the server.");
	return NULL;
}

enum verdict examination_verdict(const struct examination *exam,
				 const struct traces *traces, char **headline)
{
	*headline = why_unknown(exam, traces);
	if (*headline)
		return VERDICT_UNKNOWN;
	*headline = xstrdup(
		"No RPC and no nfsd thread is stuck, and nothing is set up so that it cannot work. If it is slow, 'rpcrdma-trace record' shows why.");
	return VERDICT_HEALTHY;
}

/* Without the RPC layer, its files are not missed. */
static bool is_missed(const struct state *state, const struct unread *unread)
{
	if (unread->late)
		return true;
	if (unread->source == SOURCE_TASKS &&
	    state->read & BIT(SOURCE_EVENTS) && !strcmp(state->module, "ours"))
		return false;
	return unread->denied || strcmp(state->module, "none") != 0;
}

static void lacks_of_state(struct lacks *lacks, const struct state *state)
{
	const struct unread *unread;

	for_each_item(unread, state, ITEM_UNREAD) {
		const char *name = sources[unread->source].name;
		const char *loss = sources[unread->source].loss;

		if (!is_missed(state, unread))
			continue;
		if (unread->late)
			lacks_add(
				lacks,
				"A hung adapter, or a lock that something hung holds, does that. On a very busy host, give a longer --timeout.",
				"%s: %s did not answer in time.", loss, name);
		else if (unread->denied)
			lacks_add(lacks, sources[unread->source].denied,
				  "%s: %s may not be read.", loss, name);
		else
			lacks_add(lacks, sources[unread->source].absent,
				  "%s: %s is not there.", loss, name);
	}
	if (state->unlisted)
		lacks_add(
			lacks, NULL,
			"%s RPCs, threads or connections, which were past the limits of a sample.",
			text_count(state->unlisted).s);
}

/* Whether some client in @traces has a transport to a server that is among them. */
static bool are_related(const struct traces *traces)
{
	const struct transport *transport;

	for (unsigned int i = 0; i < traces->count; i++) {
		struct machine m = { .trace = traces->list[i],
				     .state = traces->list[i]->state };

		if (!m.state)
			continue;
		for_each_item(transport, m.state, ITEM_TRANSPORT) {
			const struct state *server =
				machine_at(&m, &transport->peer);

			if (server && server != m.state)
				return true;
		}
	}
	return false;
}

void examination_lacks(struct lacks *lacks, const struct traces *traces)
{
	unsigned int bundles = 0;

	for (unsigned int i = 0; i < traces->count; i++) {
		const struct trace *trace = traces->list[i];

		if (!trace->observed.examined || !trace->state)
			continue;
		lacks_of_state(lacks, trace->state);
		bundles++;
	}
	if (bundles > 1 && !are_related(traces))
		lacks_add(
			lacks,
			"Run it on a client and on its server, within ten minutes by their clocks.",
			"A join: no bundle is of the server of another, at the same time.");
}

void examination_release(struct examination *exam)
{
	free(exam->rpcs);
	free(exam->threads);
}
