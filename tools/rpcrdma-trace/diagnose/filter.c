// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "diagnose/filter.h"

static bool end_matches(const struct filter *filter, const struct conn *conn)
{
	return conn && (!filter->conn || conn->id == filter->conn) &&
	       (!address_known(&filter->peer) ||
		address_same(&filter->peer, conn_peer(conn)));
}

bool filter_conn(const struct filter *filter, const struct conn *conn)
{
	if (!filter->conn && !address_known(&filter->peer))
		return true;
	return conn && (end_matches(filter, conn) ||
			end_matches(filter, conn->partner));
}

static bool overlaps_window(const struct trace *trace, u64 start, u64 end)
{
	const struct traces *all = trace->all;

	return (!all->from || !end || common_time(trace, end) >= all->from) &&
	       (all->to == UINT64_MAX || common_time(trace, start) <= all->to);
}

bool filter_lists(const struct filter *filter, const struct conn *conn)
{
	return conn->state != CONN_NEVER_UP && filter_conn(filter, conn) &&
	       overlaps_window(conn->trace, conn->seen, conn->closed);
}

bool filter_fault(const struct filter *filter, const struct fault *fault)
{
	/* A gap may have hidden anything. */
	if (fault->fact.kind == FAULT_GAP || fault->fact.kind == FAULT_DAMAGE)
		return true;
	if (fault->place.conn || filter->conn)
		return filter_conn(filter, fault->place.conn);
	return !address_conflict(&filter->peer, &fault->fact.peer);
}

/* The kernel keeps only the start of a process's name. */
static bool owner_matches(const struct filter *filter,
			  const struct half *client)
{
	if (!client || (filter->pid && client->fact.pid != filter->pid))
		return false;
	return !filter->process ||
	       (client->fact.process &&
		!strncmp(client->fact.process, filter->process, COMM_SIZE - 1));
}

bool filter_rpc(const struct filter *filter, const struct rpc *rpc)
{
	const struct half *lead = rpc->lead, *server = rpc->half[SIDE_SERVER];

	if (!overlaps_window(lead->place.trace, lead->fact.start,
			     max_u64(lead->fact.end, lead->fact.start)))
		return false;
	if (filter->procedure &&
	    !(rpc->proc && procedure_matches(rpc->proc, filter->procedure)))
		return false;
	if ((filter->pid || filter->process) &&
	    !owner_matches(filter, rpc->half[SIDE_CLIENT]))
		return false;
	return filter_conn(filter, lead->place.conn) ||
	       (server && filter_conn(filter, server->place.conn));
}

bool filter_summed(const struct filter *filter, const struct summed *summed)
{
	return !filter->procedure && !filter->pid && !filter->process &&
	       overlaps_window(summed->place.trace, summed->time,
			       summed->time) &&
	       filter_conn(filter, summed->place.conn);
}

bool filter_active(const struct filter *filter)
{
	return address_known(&filter->peer) || filter->procedure ||
	       filter->process || filter->pid || filter->conn ||
	       filter->window.from || filter->window.to;
}
