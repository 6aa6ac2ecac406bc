// SPDX-License-Identifier: GPL-2.0
#include "view/json/report.h"
#include "view/json/trouble.h"
#include "view/output.h"
#include "view/words.h"

/* How many processes, users and peers are listed */
#define SHARES_LISTED 100

static void set_counts(struct json_object *object, const struct counts *counts)
{
	values_number(object, "calls", counts->calls);
	values_number(object, "replies", counts->replies);
	values_number(object, "retransmits", counts->retransmits);
	values_number(object, "failed", counts->failed);
	values_number(object, "unfinished", counts->unfinished);
}

static void set_phases(struct json_object *object, const struct phases *phases)
{
	struct json_object *list = values_object(object, "phases");

	for (enum phase p = 0; p < PHASE_NR; p++)
		if (phases_have(phases, p))
			values_add(list, phase_types[p].name,
				   json_micros(phases->ns[p]));
}

static void add_rpc(struct json_object *array, const struct rpc *rpc)
{
	struct json_object *object = values_object(array, NULL);

	values_known_string(object, "xid", rpc_xid(rpc).s);
	values_known_string(object, "procedure", rpc_procedure(rpc));
	values_string(object, "outcome", outcome_name(rpc->lead->fact.outcome));
	values_add(object, "total_us",
		   rpc->lead->fact.timed ? json_micros(rpc->total) : NULL);
	values_string(object, "process", rpc->lead->fact.process);
	values_known_number(object, "pid",
			    rpc->half[SIDE_CLIENT] ? rpc->lead->fact.pid : 0);
	set_phases(object, &rpc->phases);
	for (enum side side = 0; side < SIDE_NR; side++) {
		const struct half *half = rpc->half[side];
		struct json_object *view;

		values_add(object, side_name(side), NULL);
		if (!half)
			continue;
		view = values_object(object, side_name(side));
		json_set_place(view, &half->place, half->fact.start);
		values_string(view, "outcome",
			      outcome_name(half->fact.outcome));
		values_add(view, "status",
			   json_object_new_int(half->fact.status));
		values_number(view, "calls", half->fact.calls);
		values_add(view, "total_us",
			   half->fact.timed ? json_micros(half_total(half)) :
					      NULL);
		set_phases(view, half->fact.timed ? &half->fact.phases :
						    &(struct phases){});
	}
}

static void set_rpcs(struct json_object *root, const char *key,
		     const struct ranking *rpcs)
{
	struct json_object *array = values_array(root, key);

	for (unsigned int i = 0; i < rpcs->count; i++)
		add_rpc(array, rpcs->list[i]);
}

static void set_load(struct json_object *object, const struct load *load)
{
	static const char *const ways[DIRECTION_NR] = { "read", "write" };
	struct json_object *array;

	values_number(object, "rpcs", load->rpcs);
	values_add(object, "duration_us",
		   json_micros(sub_or_zero(load->last, load->first)));
	values_add(object, "iops",
		   values_decimal(load_rate(load, load_ios(load)), 1));
	values_known_number(object, "io_size", load_io_size(load));
	for (enum direction way = 0; way < DIRECTION_NR; way++) {
		struct json_object *item = values_object(object, ways[way]);
		bool known = load->bytes[way] || !load->ios[way];

		values_number(item, "rpcs", load->ios[way]);
		values_add(item, "bytes",
			   known ? json_object_new_uint64(load->bytes[way]) :
				   NULL);
		values_add(item, "bytes_per_second",
			   known ? values_decimal(load_rate(load,
							    load->bytes[way]),
						  0) :
				   NULL);
	}
	for (enum share_kind kind = 0; kind < SHARE_PID; kind++) {
		const struct shares *shares = &load->shares[kind];
		char key[16];

		snprintf(key, sizeof(key), "by_%s", share_names[kind]);
		array = values_array(object, key);
		for (unsigned int i = 0; i < shares->count && i < SHARES_LISTED;
		     i++) {
			struct json_object *item = values_object(array, NULL);

			values_string(item, "name", shares->list[i]->name);
			if (kind == SHARE_PROCESS)
				values_known_number(item, "pid",
						    shares->list[i]->pid);
			values_number(item, "rpcs", shares->list[i]->rpcs);
			values_number(item, "bytes", shares->list[i]->bytes);
			values_add(item, "time_us",
				   json_micros(shares->list[i]->time));
		}
	}
	errors_describe(values_array(object, "errors"), &load->errors);
}

static struct json_object *conn_object(const struct conn *conn)
{
	static const char *const levels[] = { "credits", "calls_held",
					      "send_queue" };
	const struct conn_stats *stats = conn_stats(conn);
	struct json_object *object = json_object_new_object(), *list;

	values_number(object, "conn", conn->id);
	values_string(object, "side", side_name(conn->side));
	values_number(object, "file", conn->trace->index);
	values_known_string(object, "peer", peer_text(conn).s);
	values_known_string(object, "local",
			    address_text(&conn->identity.local).s);
	values_known_string(object, "device", conn->identity.device);
	values_known_number(object, "qpn", conn->identity.qpn);
	values_add(object, "other_end",
		   conn->partner ? json_object_new_uint64(conn->partner->id) :
				   NULL);
	values_known_string(object, "state", conn_state_name(conn));
	values_known_string(object, "close_reason", conn_close_reason(conn));
	values_add(object, "closed",
		   conn->closed ? json_seconds(conn->closed) : NULL);
	set_counts(object, &stats->counts);
	values_number(object, "flushes", conn->flushes);
	json_set_spread(object, stats->total);
	list = values_object(object, "levels");
	for (enum level_kind kind = 0; kind < LEVEL_NR; kind++) {
		struct json_object *level;

		if (!conn->level[kind].peak && !conn->level[kind].limit)
			continue;
		level = values_object(list, levels[kind]);
		values_number(level, "peak", conn->level[kind].peak);
		values_known_number(level, "limit", conn->level[kind].limit);
	}
	return object;
}

/* One at a time, as thousands of json-c objects would take tens of megabytes. */
static int write_conns(struct json_object *array, struct printbuf *buffer,
		       int level __unused, int flags __unused)
{
	const struct diagnosis *diagnosis = json_object_get_userdata(array);

	sprintbuf(buffer, "[");
	for (unsigned int i = 0; i < diagnosis->summary.nr_conns; i++) {
		struct json_object *object =
			conn_object(diagnosis->summary.conns[i]);

		sprintbuf(buffer, "%s\n    %s", i ? "," : "",
			  values_json(object, JSON_C_TO_STRING_SPACED));
		json_object_put(object);
	}
	return sprintbuf(buffer, "\n  ]");
}

static void set_files(struct json_object *root, const struct traces *traces)
{
	struct json_object *array = values_array(root, "files");

	for (unsigned int i = 0; i < traces->count; i++) {
		const struct trace *trace = traces->list[i];
		const struct recording *recording = trace->recording;
		struct json_object *object = values_object(array, NULL),
				   *warnings;

		values_known_string(object, "name", recording->name);
		values_known_string(object, "form", recording->form);
		values_known_string(object, "host",
				    trace->state ? trace->state->host :
						   recording->host);
		values_known_string(object, "kernel",
				    trace->state ? trace->state->kernel :
						   recording->kernel);
		values_string(object, "module",
			      observed_ours(&trace->observed) ?
				      "rpcrdma-trace" :
				      "stock");
		values_add(object, "attached",
			   json_object_new_boolean(trace->observed.attached));
		values_number(object, "events", recording->events);
		values_number(object, "lost_events", recording->lost);
		values_add(object, "start",
			   json_seconds(trace->observed.start));
		values_add(object, "end", json_seconds(trace->observed.end));
		warnings = values_array(object, "warnings");
		for (unsigned int j = 0; j < recording->nr_warnings; j++)
			values_known_string(warnings, NULL,
					    recording->warnings[j]);
	}
}

static void set_stacks(struct json_object *root,
		       const struct diagnosis *diagnosis)
{
	struct json_object *array = values_array(root, "stacks");

	for (unsigned int i = 0; i < diagnosis->nr_stacks; i++) {
		const struct stack_sample *sample = diagnosis->stacks[i];
		struct json_object *object = values_object(array, NULL);

		values_known_string(object, "what", sample->fact.what);
		json_set_place(object, &sample->place, sample->time);
		values_add(object, "latency_us",
			   sample->fact.source == STACK_PLAIN ?
				   NULL :
				   json_micros(sample->fact.latency));
		values_number(object, "count", sample->count);
		json_set_stack(object, sample);
	}
}

static void set_notes(struct json_object *root, const char *key,
		      const struct device_notes *notes)
{
	struct json_object *array = values_array(root, key);

	for (unsigned int i = 0; i < notes->count; i++) {
		const struct device_note *note = &notes->list[i];
		struct json_object *object = values_object(array, NULL),
				   *details;

		values_string(object, "kind", note->fact.kind);
		values_number(object, "file", note->trace->index);
		details = values_object(object, "details");
		for (unsigned int j = 0; j < note->fact.count; j++)
			values_known_string(details, note->fact.details[j].key,
					    note->fact.details[j].value);
	}
}

void json_set_verdict(struct json_object *object,
		      const struct diagnosis *diagnosis)
{
	const struct summary *summary = &diagnosis->summary;

	values_string(object, "verdict", verdict_name(diagnosis->verdict));
	values_known_string(object, "summary", diagnosis->headline);
	json_set_causes(object, diagnosis);
	set_load(values_object(object, "load"), &summary->load);
	values_number(object, "events", diagnosis->events);
	values_number(object, "lost_events", diagnosis->lost_events);
	values_number(object, "flushes", diagnosis->summary.flushes);
	for (enum side side = 0; side < SIDE_NR; side++)
		set_counts(values_object(object, side_name(side)),
			   &summary->counts[side]);
	values_number(object, "joined", summary->joined);
	set_files(object, summary->traces);
}

void json_report(FILE *out, const struct diagnosis *diagnosis)
{
	const struct summary *summary = &diagnosis->summary;
	struct json_object *root = json_begin(), *array;

	json_set_verdict(root, diagnosis);
	json_set_stuck(root, &diagnosis->examination);
	json_set_findings(root, &diagnosis->findings);
	json_object_set_serializer(values_array(root, "connections"),
				   write_conns, (void *)diagnosis, NULL);
	array = values_array(root, "latency");
	for (unsigned int i = 0; i < summary->nr_latencies; i++) {
		struct json_object *object = values_object(array, NULL);

		values_known_string(object, "procedure",
				    latency_name(summary->latencies[i]));
		values_string(object, "side",
			      side_name(summary->latencies[i]->side));
		json_set_latency(object, summary->latencies[i]);
	}
	set_rpcs(root, "slowest", &summary->slowest);
	set_stacks(root, diagnosis);
	set_notes(root, "devices", &diagnosis->notes->devices);
	set_notes(root, "settings", &diagnosis->notes->settings);
	array = values_array(root, "missing");
	for (unsigned int i = 0; i < diagnosis->lacks.count; i++) {
		struct json_object *object = values_object(array, NULL);

		values_known_string(object, "what",
				    diagnosis->lacks.list[i].what);
		values_known_string(object, "how",
				    diagnosis->lacks.list[i].how);
	}
	json_finish(out, root);
}

void json_explain(FILE *out, const struct ranking *rpcs)
{
	struct json_object *root = json_begin();

	set_rpcs(root, "rpcs", rpcs);
	json_finish(out, root);
}
