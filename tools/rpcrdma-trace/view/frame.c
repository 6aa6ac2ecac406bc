// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "view/frame.h"
#include "view/words.h"
#include "util/values.h"
#include "util/stop.h"

static bool is_attached(const struct frame *frame)
{
	return frame->module == MODULE_STOCK && !frame->coarse;
}

/* What the events cannot show is null, and never 0. */
static void add_level(struct json_object *values, const char *key, bool known,
		      u64 level)
{
	if (known)
		values_number(values, key, level);
	else
		values_string(values, key, NULL);
}

static void describe_row(struct json_object *values, const struct frame *frame,
			 const struct row *row)
{
	const struct conn_fact *identity = &row->identity;
	const struct levels_fact *levels = &row->levels;
	const struct row_counts *counts = &row->counts;
	bool ours = frame_is_exact(frame);
	char key[32];

	values_number(values, "conn", identity->number);
	values_string(values, "side", side_name(row->side));
	values_known_string(values, "local", address_text(&identity->local).s);
	values_known_string(values, "peer", address_text(&identity->peer).s);
	values_known_string(values, "device", identity->device);
	values_string(values, "state", row_state(row));
	values_string(values, "close_reason", row->close_reason);
	values_number(values, "rpcs", counts->rpcs);
	values_number(values, "rpcs_total", counts->rpcs_total);
	values_add(values, "rpcs_per_s",
		   values_decimal(frame_rate(frame, counts->rpcs), 1));
	add_level(values, "bytes_per_s", ours,
		  (u64)frame_rate(frame, counts->bytes));
	add_level(values, "sq_used", levels->sq_depth, levels->sq_used);
	add_level(values, "sq_depth", levels->sq_depth, levels->sq_depth);
	add_level(values, "in_flight", levels->credits, levels->in_flight);
	add_level(values, "credits", levels->credits, levels->credits);
	add_level(values, "failed", ours, counts->failed);
	values_number(values, "errors", counts->errors);
	values_number(values, "errors_total", counts->errors_total);
	for (unsigned int i = 0; i < NFS_FAULT_NR; i++) {
		snprintf(key, sizeof(key), "%s_total",
			 code_name(nfs_faults[i]));
		values_number(values, key, counts->nfs_faults[i]);
	}
	for (unsigned int i = 0; i < row->latency_count; i++) {
		const struct row_latency *latency = &row->latency[i];

		snprintf(key, sizeof(key), "%s_p50_us", latency->name);
		values_number(values, key, latency->p50 / NSEC_PER_USEC);
		snprintf(key, sizeof(key), "%s_p99_us", latency->name);
		values_number(values, key, latency->p99 / NSEC_PER_USEC);
	}
}

/* A long frame is not worth making a signal to stop wait. */
static bool is_given_up(size_t row)
{
	return row >= 256 && stop_is_overdue();
}

void frame_print_lines(const struct frame *frame)
{
	printf("%s module=%s connections=%zu lost_events=%llu", frame->time.s,
	       module_kind_name(frame->module), frame->count, frame->lost);
	if (is_attached(frame))
		printf(" attached=bpf");
	if (frame->tcp_mounts)
		printf(" tcp_mounts=%llu", frame->tcp_mounts);
	putchar('\n');
	for (size_t i = 0; i < frame->count && !is_given_up(i); i++) {
		struct json_object *values = json_object_new_object();
		char *pairs;

		describe_row(values, frame, &frame->rows[i]);
		pairs = values_pairs(values);
		printf("%s %s\n", frame->time.s, pairs);
		free(pairs);
		json_object_put(values);
	}
}

/* A row as its text alone, which takes a tenth of the memory of its members */
static struct json_object *rendered(const struct frame *frame,
				    const struct row *row)
{
	struct json_object *values = json_object_new_object();
	struct json_object *text = json_object_new_boolean(false);

	describe_row(values, frame, row);
	json_object_set_serializer(text, json_object_userdata_to_json_string,
				   xstrdup(values_json(values,
						       JSON_C_TO_STRING_PLAIN)),
				   json_object_free_userdata);
	json_object_put(values);
	return text;
}

void frame_print_json(const struct frame *frame)
{
	struct json_object *values = json_object_new_object();
	struct json_object *rows;
	size_t i;

	values_number(values, "schema", 1);
	values_string(values, "time", frame->time.s);
	values_string(values, "module", module_kind_name(frame->module));
	values_add(values, "attached",
		   json_object_new_boolean(is_attached(frame)));
	values_number(values, "interval_us", frame->elapsed / NSEC_PER_USEC);
	values_number(values, "lost_events", frame->lost);
	values_number(values, "tcp_mounts", frame->tcp_mounts);
	errors_describe(values_array(values, "rpc_errors"), &frame->errors);
	rows = values_array(values, "connections");
	for (i = 0; i < frame->count && !is_given_up(i); i++)
		json_object_array_add(rows, rendered(frame, &frame->rows[i]));
	if (i == frame->count)
		values_print(values);
	json_object_put(values);
}
