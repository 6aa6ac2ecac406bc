// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/lacks.h"
#include "observe/parts.h"
#include "util/text.h"

void lacks_add(struct lacks *lacks, const char *how, const char *fmt, ...)
{
	va_list args;
	char *what;

	va_start(args, fmt);
	what = text_clean(g_strdup_vprintf(fmt, args));
	va_end(args);
	for (unsigned int i = 0; what && i < lacks->count; i++)
		if (!strcmp(lacks->list[i].what, what))
			g_clear_pointer(&what, free);
	if (what && lacks->count < LACKS_MAX)
		lacks->list[lacks->count++] = (struct lack){ what, how };
	else
		free(what);
}

static void find_shed(struct lacks *lacks, const struct summary *summary)
{
	u64 conns = 0, rpcs = 0;

	for (unsigned int i = 0; i < summary->traces->count; i++) {
		conns += summary->traces->list[i]->observed.shed_conns;
		rpcs += summary->traces->list[i]->observed.shed_rpcs;
	}
	if (summary->unlisted)
		lacks_add(
			lacks,
			"Narrow the report with --peer, --from or --to to list them.",
			"%s connections are counted but not listed, as there are over %s. Their faults are in the findings.",
			text_count(summary->unlisted).s,
			text_count(CONNS_LISTED).s);
	if (conns)
		lacks_add(
			lacks, NULL,
			"Over %s connections were open at once, so the oldest %s were not followed to their end.",
			text_count(OBSERVER_MAX_CONNS).s, text_count(conns).s);
	if (rpcs)
		lacks_add(
			lacks, NULL,
			"Over %s RPCs were in flight on one side, so %s later ones are counted but not timed.",
			text_count(OBSERVER_MAX_RPCS).s, text_count(rpcs).s);
	lacks->nr_shed = lacks->count;
}

/* How many recordings are more than a kernel log */
static unsigned int count_traced(const struct traces *traces)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < traces->count; i++)
		count += !traces->list[i]->recording->only_log;
	return count;
}

static void lacks_of_trace(struct lacks *lacks, const struct trace *trace)
{
	const char *name = trace->recording->name;

	if (trace->recording->timeless)
		lacks_add(
			lacks,
			"Record with 'trace-cmd record -C mono', and keep the timestamps.",
			"Times: the timestamps in %s are not a clock's.", name);
	if (trace->clock.ambiguous)
		lacks_add(
			lacks,
			"Load this project's module on both sides, so that each RPC names its connection.",
			"A join: the RPCs in %s are not joined, as other clients of its server use the same xids.",
			name);
	else if (count_traced(trace->all) > 1 && !trace->recording->only_log &&
		 !trace->recording->is_run && !trace->observed.examined &&
		 !trace->clock.group)
		lacks_add(
			lacks,
			"Record on the client and its server at the same time.",
			"A join: %s shares no RPC with the other recordings.",
			name);
	for (u32 left = trace->observed.unprobed; left; left &= left - 1)
		lacks_add(lacks, "Load this project's module, which can.",
			  "On that kernel the probes cannot tell %s.",
			  part_meaning(left));
	if (trace->observed.nameless)
		lacks_add(
			lacks,
			"Add the RPC layer's events: trace-cmd record -e rpcrdma -e sunrpc",
			"Procedure names, and the time that Calls queued on the client.");
}

static bool has_unexplained_loss(const struct summary *summary)
{
	for (unsigned int i = 0; i < summary->nr_conns; i++) {
		const struct conn *conn = summary->conns[i];

		if (conn->state == CONN_LOST &&
		    conn->close_basis == BASIS_INFERRED &&
		    conn->close.reason != RPCRDMA_CLOSE_COMPLETION_ERROR &&
		    conn->close.reason != RPCRDMA_CLOSE_DEVICE_REMOVAL)
			return true;
	}
	return false;
}

void find_lacks(struct lacks *lacks, const struct summary *summary)
{
	const struct counts *client = &summary->counts[SIDE_CLIENT];
	const struct counts *server = &summary->counts[SIDE_SERVER];
	u64 young = sub_or_zero(max_u64(client->unfinished, server->unfinished),
				summary_stalled(summary));

	find_shed(lacks, summary);
	if (!count_traced(summary->traces))
		lacks_add(
			lacks,
			"While the trouble lasts run 'rpcrdma-trace doctor', or catch it with 'rpcrdma-trace watch'.",
			"RPCs and connections: a recent kernel logs almost nothing of them, not even their failures.");
	else if (!client->calls && !client->replies && !client->failed &&
		 !server->calls && !filter_active(&summary->options.filter))
		lacks_add(
			lacks,
			"Record while there is traffic: trace-cmd record -e rpcrdma -e sunrpc",
			"RPCs: none was recorded.");
	if (client->calls && !server->calls)
		lacks_add(
			lacks,
			"Record on the server at the same time, and give both files.",
			"The server's side, which would split 'remote' into the network and the server's phases.");
	if (server->calls && !client->calls)
		lacks_add(
			lacks,
			"Record on the client at the same time, and give both files.",
			"The client's side, and with it the time spent in the network.");
	if (summary->account.links.count)
		lacks_add(
			lacks,
			"Record each RPC: 'rpcrdma-trace record --profile summary'.",
			"Procedures, processes and single RPCs, and so packet loss, a slow path and small I/O: the recording has only sums.");
	if (has_unexplained_loss(summary))
		lacks_add(
			lacks,
			"Load this project's module, and record again with 'rpcrdma-trace record'.",
			"Why each connection closed. A stock kernel does not say, and can lose the first error.");
	if (young)
		lacks_add(
			lacks, NULL,
			"The end of %s RPC%s under way when the recording stopped.",
			text_count(young).s, plural(young));
	for (unsigned int i = 0; i < summary->traces->count; i++)
		lacks_of_trace(lacks, summary->traces->list[i]);
}

void lacks_release(struct lacks *lacks)
{
	while (lacks->count)
		free(lacks->list[--lacks->count].what);
}
