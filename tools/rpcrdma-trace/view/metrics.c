// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <stdlib.h>

#include "view/metrics.h"
#include "view/words.h"
#include "util/outfile.h"

enum metric {
	RPCS,
	FAILED_RPCS,
	CALL_BYTES,
	REPLY_BYTES,
	ERRORS,
	LOST_CONNECTIONS,
	STALLS,
	FIRST_GAUGE,
	CONNECTIONS = FIRST_GAUGE,
	STALLED,
	SQ_USED,
	SQ_DEPTH,
	IN_FLIGHT,
	CREDITS,
	METRIC_NR
};

static const struct {
	const char *name, *help;
	bool needs_our_module;
} descriptions[METRIC_NR] = {
	[RPCS] = { "rpcs_total", "RPCs that ended.", false },
	[FAILED_RPCS] = { "failed_rpcs_total",
			  "RPCs that the transport failed.", true },
	[CALL_BYTES] = { "call_bytes_total", "Bytes in Calls.", true },
	[REPLY_BYTES] = { "reply_bytes_total", "Bytes in Replies.", true },
	[ERRORS] = { "errors_total", "Error events.", false },
	[LOST_CONNECTIONS] = { "lost_connections_total",
			       "Connections that a fault closed.", false },
	[STALLS] = { "stalls_total",
		     "Times that Calls stopped getting Replies.", false },
	[CONNECTIONS] = { "connections", "Open connections.", true },
	[STALLED] = { "stalled_connections",
		      "Connections that are stalled now.", true },
	[SQ_USED] = { "send_queue_used", "Send Queue entries in use.", true },
	[SQ_DEPTH] = { "send_queue_depth", "Send Queue entries in all.", true },
	[IN_FLIGHT] = { "calls_in_flight", "Calls that await a Reply.", true },
	[CREDITS] = { "credits", "Credits that the server grants.", true },
};

/* Each limit is one of the kernel's, so sums fall into these exactly. */
static const struct {
	u64 ns;
	const char *label;
} buckets[] = {
	{ 5000, "5e-06" },     { 10000, "1e-05" },     { 25000, "2.5e-05" },
	{ 50000, "5e-05" },    { 100000, "0.0001" },   { 250000, "0.00025" },
	{ 500000, "0.0005" },  { 1000000, "0.001" },   { 2500000, "0.0025" },
	{ 5000000, "0.005" },  { 10000000, "0.01" },   { 25000000, "0.025" },
	{ 100000000, "0.1" },  { 250000000, "0.25" },  { 1000000000, "1" },
	{ 10000000000, "10" }, { UINT64_MAX, "+Inf" },
};

struct series {
	enum side side;
	char labels[96]; /* with the opening brace */
	u64 values[METRIC_NR], nfs_faults[NFS_FAULT_NR];
	u64 buckets[ARRAY_SIZE(buckets)];
	u64 total_ns, phase_ns[PHASE_NR];
	u64 oldest_ns, reconnecting;
};

static struct series *add_series(struct metrics *metrics, u64 key,
				 enum side side, const char *peer)
{
	struct series *series = xzalloc(sizeof(*series));

	series->side = side;
	snprintf(series->labels, sizeof(series->labels),
		 "{side=\"%s\",peer=\"%s\"", side_name(side), peer);
	metrics->series[metrics->count++] = series;
	map_put(&metrics->by_hash, key, series);
	return series;
}

/* Among so few series, a collision of 64-bit hashes is not to be expected. */
static struct series *series_of(struct metrics *metrics, enum side side,
				const struct address *peer)
{
	u64 key = map_mix(address_hash(peer), side + 1);
	struct series *series = map_get(&metrics->by_hash, key);

	if (series)
		return series;
	if (metrics->count < METRICS_MAX_PEERS)
		return add_series(metrics, key, side,
				  address_known(peer) ?
					  address_host_text(peer).s :
					  "unknown");
	series = map_get(&metrics->by_hash, side);
	return series ?: add_series(metrics, side, side, "other");
}

/* Stock events tell a connection's peer only now and then, so it is left out. */
static const struct address *peer_of(const struct conn *conn)
{
	static const struct address unknown;

	return conn && conn->identity.number ? &conn->identity.peer : &unknown;
}

void metrics_rpc(struct metrics *metrics, const struct half *half)
{
	struct series *series =
		series_of(metrics, half->side, peer_of(half->place.conn));
	const struct rpc_fact *rpc = &half->fact;
	bool measured = half->basis == BASIS_MEASURED;
	u64 total = half_total(half);

	series->values[RPCS]++;
	if (measured) {
		series->values[FAILED_RPCS] += rpc->outcome == OUTCOME_FAILED;
		series->values[CALL_BYTES] += rpc->call_bytes;
		series->values[REPLY_BYTES] += rpc->reply_bytes;
	}
	if (!half_is_timed(half))
		return;
	series->total_ns += total;
	for (size_t i = 0; i < ARRAY_SIZE(buckets); i++)
		series->buckets[i] += total <= buckets[i].ns;
	for (size_t i = 0; measured && !rpc->partial && i < PHASE_NR; i++)
		series->phase_ns[i] += rpc->phases.ns[i];
}

void metrics_summed(struct metrics *metrics, const struct summed *summed)
{
	const struct sums *sums = &summed->fact->sums;
	struct series *series;
	u64 within = 0;

	if (summed->fact->phase != PHASE_NR)
		return;
	series = series_of(metrics, summed->side, peer_of(summed->place.conn));
	series->values[RPCS] += sums->of[RPCRDMA_SUM_RPCS];
	series->values[FAILED_RPCS] += sums->of[RPCRDMA_SUM_FAILED];
	series->values[CALL_BYTES] += sums->of[RPCRDMA_SUM_CALL_BYTES];
	series->values[REPLY_BYTES] += sums->of[RPCRDMA_SUM_REPLY_BYTES];
	series->total_ns += sums->of[RPCRDMA_SUM_TOTAL];
	for (size_t i = 0, next = 0; i < ARRAY_SIZE(buckets); i++) {
		for (; next < RPCRDMA_NR_BUCKETS &&
		       bucket_limits[next] <= buckets[i].ns;
		     next++)
			within += summed->fact->buckets[next];
		series->buckets[i] += within;
	}
	for (size_t i = 0; i < PHASE_NR; i++)
		series->phase_ns[i] += sums->phases.ns[i];
}

void metrics_waiting(struct metrics *metrics, enum side side,
		     const struct waiting_fact *waiting)
{
	struct series *series = series_of(metrics, side, &waiting->peer);

	if (waiting->connecting)
		series->reconnecting++;
	else
		series->oldest_ns = max_u64(series->oldest_ns, waiting->age);
}

void metrics_forget_waiting(struct metrics *metrics)
{
	for (size_t i = 0; i < metrics->count; i++) {
		metrics->series[i]->oldest_ns = 0;
		metrics->series[i]->reconnecting = 0;
	}
}

/* Trouble that has no connection may name its peer all the same. */
static struct series *series_at(struct metrics *metrics, enum side side,
				const struct conn *conn,
				const struct address *peer)
{
	bool was_up = conn && conn->state != CONN_NEVER_UP;

	return series_of(metrics, side, was_up ? peer_of(conn) : peer);
}

void metrics_alert(struct metrics *metrics, const struct alert *alert)
{
	static const enum metric counters[] = {
		[ALERT_ERROR] = ERRORS,
		[ALERT_LOST] = LOST_CONNECTIONS,
		[ALERT_STALL] = STALLS,
	};

	series_at(metrics, alert->side, alert->conn, alert->peer)
		->values[counters[alert->kind]]++;
	metrics->by_cause[alert->side][alert->cause]++;
}

void metrics_nfs_fault(struct metrics *metrics, const struct fault *fault,
		       unsigned int which)
{
	series_at(metrics, fault->side, fault->place.conn, fault_peer(fault))
		->nfs_faults[which]++;
}

static void set_gauges(struct metrics *metrics, const struct frame *frame)
{
	for (size_t i = 0; i < metrics->count; i++)
		for (size_t j = FIRST_GAUGE; j < METRIC_NR; j++)
			metrics->series[i]->values[j] = 0;
	for (size_t i = 0; i < frame->count; i++) {
		const struct row *row = &frame->rows[i];
		u64 *values = series_of(metrics, row->side, &row->identity.peer)
				      ->values;

		values[CONNECTIONS] += row->identity.number &&
				       !row->close_reason;
		values[STALLED] += row->stalled;
		values[SQ_USED] += row->levels.sq_used;
		values[SQ_DEPTH] += row->levels.sq_depth;
		values[IN_FLIGHT] += row->levels.in_flight;
		values[CREDITS] += row->levels.credits;
	}
}

/* These run some hundred times each second, and printf() would be most of the cost. */
static void put_words(FILE *out, const char *const *words)
{
	for (; *words; words++)
		fputs_unlocked(*words, out);
}

#define put(out, ...) put_words(out, (const char *[]){ __VA_ARGS__, NULL })

static void put_head(FILE *out, const char *name, const char *type,
		     const char *help)
{
	put(out, "# HELP rpcrdma_", name, " ", help, "\n# TYPE rpcrdma_", name,
	    " ", type, "\n");
}

/* The caller adds any further label, and then the value. */
static void put_start(FILE *out, const char *name, const struct series *series)
{
	put(out, "rpcrdma_", name, series->labels);
}

static void put_count(FILE *out, u64 count)
{
	if (count)
		fprintf(out, "} %llu\n", count);
	else
		put(out, "} 0\n");
}

static void put_seconds(FILE *out, u64 ns)
{
	fprintf(out, "} %llu.%09llu\n", ns / NSEC_PER_SEC, ns % NSEC_PER_SEC);
}

static void put_histogram(FILE *out, const struct series *series)
{
	for (size_t i = 0; i < ARRAY_SIZE(buckets); i++) {
		put_start(out, "rpc_duration_seconds_bucket", series);
		put(out, ",le=\"", buckets[i].label, "\"");
		put_count(out, series->buckets[i]);
	}
	put_start(out, "rpc_duration_seconds_sum", series);
	put_seconds(out, series->total_ns);
	put_start(out, "rpc_duration_seconds_count", series);
	put_count(out, series->buckets[ARRAY_SIZE(buckets) - 1]);
}

static void put_phases(FILE *out, const struct series *series)
{
	for (enum phase i = 0; i < PHASE_NR; i++) {
		if (phase_types[i].measured_by != series->side)
			continue;
		put_start(out, "rpc_phase_seconds_total", series);
		put(out, ",phase=\"", phase_types[i].name, "\"");
		put_seconds(out, series->phase_ns[i]);
	}
}

static void put_nfs_faults(FILE *out, const struct series *series)
{
	for (unsigned int i = 0; i < NFS_FAULT_NR; i++) {
		put_start(out, "nfs_faults_total", series);
		put(out, ",code=\"", code_name(nfs_faults[i]), "\"");
		put_count(out, series->nfs_faults[i]);
	}
}

static void put_errors(FILE *out, const struct rpc_errors *errors)
{
	put_head(out, "rpc_errors_total", "counter",
		 "RPCs that came to an error, whether or not it is a fault.");
	for (unsigned int i = 0; i < errors->count; i++) {
		struct rpc_error row = errors->list[i];

		/* A label's value needs only these two escaped, in clean text. */
		g_strdelimit(row.procedure, "\"\\", '_');
		fprintf(out,
			"rpcrdma_rpc_errors_total{side=\"%s\",procedure=\"%s\",error=\"%s\"} %llu\n",
			side_name(row.side), or_unknown(row.procedure),
			errno_label(row.error).s, row.count);
	}
}

/* A counter that begins at 0 shows its first increase. */
static void put_causes(FILE *out, const struct metrics *metrics)
{
	put_head(
		out, "errors_by_cause_total", "counter",
		"Errors, lost connections and stalls, by their cause where one event shows it, and else by the code of their finding.");
	for (enum side side = 0; side < SIDE_NR; side++) {
		for (enum code code = 0; code < CODE_NR; code++) {
			if (!metrics->by_cause[side][code] &&
			    code_types[code].severity != SEVERITY_ERROR)
				continue;
			put(out, "rpcrdma_errors_by_cause_total{side=\"",
			    side_name(side), "\",cause=\"", code_name(code),
			    "\"");
			put_count(out, metrics->by_cause[side][code]);
		}
	}
}

static void put_waiting(FILE *out, const struct metrics *metrics)
{
	put_head(out, "oldest_rpc_age_seconds", "gauge",
		 "How long the oldest unfinished RPC has been under way.");
	for (size_t i = 0; i < metrics->count; i++) {
		put_start(out, "oldest_rpc_age_seconds", metrics->series[i]);
		put_seconds(out, metrics->series[i]->oldest_ns);
	}
	put_head(out, "reconnecting_connections", "gauge",
		 "A client's transports that want a connection and have none.");
	for (size_t i = 0; i < metrics->count; i++) {
		if (metrics->series[i]->side != SIDE_CLIENT)
			continue;
		put_start(out, "reconnecting_connections", metrics->series[i]);
		put_count(out, metrics->series[i]->reconnecting);
	}
}

/* A client cannot tell the network's time from the server's. */
static void put_bottlenecks(FILE *out, const struct frame *frame)
{
	put_head(
		out, "bottleneck_ratio", "gauge",
		"What most of the RPCs' time went on in the last interval, and its share.");
	for (enum side side = 0; side < SIDE_NR; side++) {
		const double *spent = frame->spent[side];
		enum code most = 0;

		for (enum code code = 0; code < CODE_NR; code++)
			if (spent[code] > spent[most])
				most = code;
		if (spent[most] > 0)
			fprintf(out,
				"rpcrdma_bottleneck_ratio{side=\"%s\",code=\"%s\"} %.3f\n",
				side_name(side),
				side == SIDE_CLIENT && most == CODE_NETWORK ?
					"network_or_server" :
					code_name(most),
				spent[most]);
	}
}

static void put_metrics(FILE *out, const struct metrics *metrics,
			const struct frame *frame)
{
	/* Counters outlast the module that moved them. */
	bool ours = metrics->was_exact;
	bool gauges = ours && !frame->coarse;

	put_head(out, "trace_info", "gauge", "Which rpcrdma module is traced.");
	fprintf(out,
		"rpcrdma_trace_info{module=\"%s\",version=\"" VERSION "\"} 1\n",
		module_kind_name(frame->module));
	put_head(out, "trace_lost_events_total", "counter",
		 "Events that were lost, and that no other metric counts.");
	fprintf(out, "rpcrdma_trace_lost_events_total %llu\n", frame->lost);

	for (size_t m = 0; m < METRIC_NR; m++) {
		if (descriptions[m].needs_our_module &&
		    !(m < FIRST_GAUGE ? ours : gauges))
			continue;
		put_head(out, descriptions[m].name,
			 m < FIRST_GAUGE ? "counter" : "gauge",
			 descriptions[m].help);
		for (size_t i = 0; i < metrics->count; i++) {
			put_start(out, descriptions[m].name,
				  metrics->series[i]);
			put_count(out, metrics->series[i]->values[m]);
		}
	}
	put_head(out, "tcp_mounts", "gauge",
		 "NFS mounts that go over TCP, not RDMA.");
	fprintf(out, "rpcrdma_tcp_mounts %llu\n", frame->tcp_mounts);
	put_errors(out, &frame->errors);
	put_causes(out, metrics);
	put_head(out, "nfs_faults_total", "counter",
		 "Faults above the transport, by the code of their finding.");
	for (size_t i = 0; i < metrics->count; i++)
		put_nfs_faults(out, metrics->series[i]);
	put_head(out, "rpc_duration_seconds", "histogram",
		 "How long RPCs took.");
	for (size_t i = 0; i < metrics->count; i++)
		put_histogram(out, metrics->series[i]);
	if (gauges) {
		put_waiting(out, metrics);
		put_bottlenecks(out, frame);
	}
	if (!ours)
		return;
	put_head(out, "rpc_phase_seconds_total", "counter",
		 "Time that RPCs spent in each phase.");
	for (size_t i = 0; i < metrics->count; i++)
		put_phases(out, metrics->series[i]);
}

int metrics_write(struct metrics *metrics, const struct frame *frame,
		  const char *path, struct error *err)
{
	struct outfile out;
	int code = outfile_open(&out, path, err);

	if (code)
		return code;
	metrics->was_exact |= frame_is_exact(frame);
	set_gauges(metrics, frame);
	put_metrics(out.stream, metrics, frame);
	return outfile_commit(&out, err);
}

void metrics_free(struct metrics *metrics)
{
	map_clear(&metrics->by_hash, free);
	metrics->count = 0;
}
