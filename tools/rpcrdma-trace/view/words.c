// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "view/words.h"
#include "util/duration.h"

/* How many parties and results a summary names */
#define NAMED_MAX 3

const char *const share_names[SHARE_PID] = {
	[SHARE_PROCESS] = "process",
	[SHARE_USER] = "user",
	[SHARE_PEER] = "peer",
};

const char *const level_names[LEVEL_NR] = {
	[LEVEL_CREDITS] = "Client credits in use",
	[LEVEL_SERVER_CALLS] = "Calls held by the server",
	[LEVEL_SEND_QUEUE] = "Server Send Queue entries in use",
};

static __printf(2, 3) void add(struct phrase *phrase, const char *fmt, ...)
{
	size_t len = strlen(phrase->s);
	va_list args;

	va_start(args, fmt);
	vsnprintf(phrase->s + len, sizeof(phrase->s) - len, fmt, args);
	va_end(args);
	text_clean(phrase->s + len);
}

struct phrase file_name(const struct trace *trace)
{
	struct phrase phrase = {};

	add(&phrase, "%s", trace->recording->name);
	return phrase;
}

struct phrase file_summary(const struct trace *trace)
{
	const struct recording *recording = trace->recording;
	struct phrase phrase = {};

	add(&phrase, "%s", recording->form);
	if (recording->host && strcmp(recording->host, "(none)"))
		add(&phrase, ", host %.64s", recording->host);
	if (recording->kernel)
		add(&phrase, ", kernel %.64s", recording->kernel);
	if (recording->events)
		add(&phrase, ", %s rpcrdma event%s",
		    text_count(recording->events).s, plural(recording->events));
	if (trace->observed.end > trace->observed.start &&
	    !recording->timeless && !recording->only_log)
		add(&phrase, " over %s",
		    duration_text(trace->observed.end - trace->observed.start)
			    .s);
	return phrase;
}

struct phrase wall_time(const struct trace *trace, u64 time)
{
	u64 wall = time + trace->observed.wall;
	u64 second = wall / NSEC_PER_SEC;
	g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(second);
	struct phrase phrase = {};
	g_autofree char *text = NULL;

	if (!trace->observed.wall || trace->recording->timeless || !date)
		return phrase;
	text = g_date_time_format(date, "%F %T");
	add(&phrase, "%s.%03llu %s", text, wall % NSEC_PER_SEC / NSEC_PER_MSEC,
	    g_date_time_get_timezone_abbreviation(date));
	return phrase;
}

struct phrase load_summary(const struct load *load)
{
	static const char *const verbs[DIRECTION_NR] = { "read", "wrote" };
	struct phrase phrase = {};

	add(&phrase, "%s RPC%s", text_count(load->rpcs).s, plural(load->rpcs));
	if (load->last > load->first)
		add(&phrase, " in %s",
		    duration_text(load->last - load->first).s);
	for (enum direction way = 0; way < DIRECTION_NR; way++)
		if (load->bytes[way])
			add(&phrase, "; %s %s/s", verbs[way],
			    text_bytes(load_rate(load, load->bytes[way])).s);
	if (load_rate(load, load_ios(load)) >= 1)
		add(&phrase, "; %s IOPS",
		    text_count(load_rate(load, load_ios(load))).s);
	if (load_io_size(load))
		add(&phrase, "; I/O size %s", text_size(load_io_size(load)).s);
	return phrase;
}

struct phrase shares_summary(const struct load *load, enum share_kind kind)
{
	const struct shares *shares = &load->shares[kind];
	struct phrase phrase = {};
	unsigned int named = 0;
	u64 total = 0;

	if (shares->count < (kind == SHARE_PROCESS ? 1 : 2))
		return phrase;
	for (unsigned int i = 0; i < shares->count; i++)
		total += shares->list[i]->time;
	for (; named < shares->count && named < NAMED_MAX; named++) {
		const struct share *share = shares->list[named];

		if (named && percent(share->time, total) < 1)
			break;
		add(&phrase, "%s%s", named ? ", " : "", share->name);
		if (kind == SHARE_PROCESS && share->pid)
			add(&phrase, " (pid %u)", share->pid);
		add(&phrase, " %.0f%%", percent(share->time, total));
	}
	if (shares->count > named)
		add(&phrase, " and %s more",
		    text_count(shares->count - named).s);
	return phrase;
}

void errors_describe(struct json_object *array, const struct rpc_errors *errors)
{
	for (unsigned int i = 0; i < errors->count; i++) {
		const struct rpc_error *row = &errors->list[i];
		struct json_object *item = values_object(array, NULL);

		values_string(item, "side", side_name(row->side));
		values_known_string(item, "procedure", row->procedure);
		values_string(item, "error", errno_label(row->error).s);
		values_number(item, "count", row->count);
	}
}

struct phrase errors_summary(const struct rpc_errors *errors)
{
	struct phrase phrase = {};

	for (unsigned int i = 0; i < errors->count && i < NAMED_MAX; i++) {
		const struct rpc_error *row = &errors->list[i];

		add(&phrase, "%s%s %s in %s", i ? ", " : "",
		    text_count(row->count).s, errno_label(row->error).s,
		    *row->procedure ? row->procedure : "unknown procedures");
	}
	if (errors->count > NAMED_MAX)
		add(&phrase, " and %u more", errors->count - NAMED_MAX);
	return phrase;
}

struct phrase link_name(const struct conn *conn)
{
	bool linked = conn->partner && conn_is_far_end(conn->partner);
	const char *file = conn->trace->recording->name;
	struct phrase phrase = {};

	add(&phrase, "%s", conn_name(conn).s);
	if (conn->trace->all->count > 1U + linked)
		add(&phrase, " in %.40s",
		    strrchr(file, '/') ? strrchr(file, '/') + 1 : file);
	if (linked)
		add(&phrase, ", %s", conn_name(conn->partner).s);
	return phrase;
}

struct phrase machine_summary(const struct trace *trace)
{
	const struct state *state = trace->state;
	unsigned int mounts = 0, ports = 0;
	const struct mount *mount;
	const struct port *port;
	struct phrase phrase = {};

	for_each_item(mount, state, ITEM_MOUNT)
		mounts += mount->rdma;
	for_each_item(port, state, ITEM_PORT)
		ports += !port->down;
	add(&phrase, "%s, Linux %s, %s rpcrdma", or_unknown(state->host),
	    or_unknown(state->kernel),
	    observed_ours(&trace->observed) ? "this project's" :
	    strcmp(state->module, "none")   ? "the stock" :
					      "no");
	if (trace->observed.wall)
		add(&phrase, ", at %s", wall_time(trace, state->time).s);
	add(&phrase, ": %u of %u RDMA port%s up, %u RDMA mount%s", ports,
	    state->items[ITEM_PORT].count,
	    plural(state->items[ITEM_PORT].count), mounts, plural(mounts));
	if (state->limits[LIMIT_THREADS])
		add(&phrase, ", %llu nfsd thread%s",
		    state->limits[LIMIT_THREADS],
		    plural(state->limits[LIMIT_THREADS]));
	if (state->rdma_ports[0])
		add(&phrase, ", an RDMA listener on port %u",
		    state->rdma_ports[0]);
	return phrase;
}

struct phrase evidence_place(const struct symptom *evidence)
{
	struct phrase wall =
		wall_time(evidence->place.trace, symptom_timestamp(evidence));
	struct phrase phrase = {};

	if (evidence->untimed)
		add(&phrase, "in the kernel log");
	else
		add(&phrase, "at %s",
		    timestamp_text(symptom_timestamp(evidence)).s);
	if (*wall.s && !evidence->untimed)
		add(&phrase, " (%s)", wall.s);
	if (evidence->place.trace->all->count > 1)
		add(&phrase, " in %.200s",
		    evidence->place.trace->recording->name);
	if (evidence->place.conn)
		add(&phrase, ", %s connection %llu",
		    side_name(evidence->place.conn->side),
		    evidence->place.conn->id);
	if (evidence->xid)
		add(&phrase, ", xid %s", xid_text(evidence->xid).s);
	if (evidence->count > 1)
		add(&phrase, ", the first of %s",
		    text_count(evidence->count).s);
	return phrase;
}

struct label conn_name(const struct conn *conn)
{
	struct label name;

	snprintf(name.s, sizeof(name.s), "%s %llu", side_name(conn->side),
		 conn->id);
	return name;
}

struct address_text peer_text(const struct conn *conn)
{
	return address_text(conn_peer(conn));
}

struct label conn_fate(const struct conn *conn)
{
	struct label label;

	if (conn->state != CONN_OPEN && conn->close_basis == BASIS_MEASURED)
		snprintf(label.s, sizeof(label.s), "%s (%s)",
			 conn_state_name(conn), conn_close_reason(conn));
	else
		text_copy(label.s, sizeof(label.s), conn_state_name(conn));
	return label;
}

struct label level_text(const struct level *level)
{
	struct label label = { "-" };

	if (level->limit)
		snprintf(label.s, sizeof(label.s), "%u/%u", level->peak,
			 level->limit);
	else if (level->peak)
		snprintf(label.s, sizeof(label.s), "%u", level->peak);
	return label;
}

const struct level *conn_main_level(const struct conn *conn)
{
	return &conn->level[conn->side == SIDE_CLIENT ? LEVEL_CREDITS :
							LEVEL_SERVER_CALLS];
}

const char *latency_title(const struct summary *summary, enum side side)
{
	if (side == SIDE_CLIENT)
		return "Latency, as the client saw it";
	return summary->joined ? "Latency, seen only on the server" :
				 "Latency, as the server saw it";
}

struct label xid_text(u32 xid)
{
	struct label label;

	snprintf(label.s, sizeof(label.s), "0x%08x", xid);
	return label;
}

struct label rpc_xid(const struct rpc *rpc)
{
	return rpc->lead->fact.has_xid ? xid_text(rpc->lead->fact.xid) :
					 (struct label){ "unknown" };
}

const char *rpc_procedure(const struct rpc *rpc)
{
	return rpc->proc ? rpc->proc->name : "unknown";
}

struct phrase stack_title(const struct stack_sample *sample)
{
	struct phrase phrase = {};

	if (sample->fact.source != STACK_PLAIN)
		add(&phrase, "%s: %s", or_unknown(sample->fact.what),
		    duration_text(sample->fact.latency).s);
	else
		add(&phrase, "stack trace%s%s",
		    *sample->fact.what ? " at " : "", sample->fact.what);
	add(&phrase, ", in %s", or_unknown(stack_culprit_name(sample)));
	if (sample->count > 1)
		add(&phrase, ", %s times", text_count(sample->count).s);
	return phrase;
}

struct phrase device_details(const struct device_note *note)
{
	struct phrase phrase = {};

	for (unsigned int i = 0; i < note->fact.count; i++)
		add(&phrase, "%s%s=%s", i ? " " : "", note->fact.details[i].key,
		    note->fact.details[i].value);
	return phrase;
}
