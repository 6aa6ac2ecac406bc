// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "observe/faults.h"
#include "observe/notes.h"
#include "observe/parts.h"
#include "observe/samples.h"
#include "util/text.h"

#define MARKER_PREFIX "rpcrdma-trace: "

/* Naming a stack's frames is slow, so only this many plain ones are named. */
#define PLAIN_STACKS_MAX 20000

#define KINDS 3

static const char *const device_kinds[KINDS] = { "device", "gid",
						 "device_err" };
static const char *const setting_kinds[KINDS] = { "mount", "setting",
						  "counter" };

static void state_stack(struct observer *o, const struct event *ev,
			enum stack_source source, const char *what)
{
	u64 threshold = event_num(ev, F_THRESHOLD_US);
	struct stack_fact stack = {
		.source = source,
		.latency = event_duration(ev, F_LATENCY_US),
		.xid = event_num(ev, F_XID),
		.past_threshold = threshold &&
				  event_num(ev, F_LATENCY_US) > threshold,
	};
	struct fact fact = fact_about(o, FACT_STACK, conn_numbered(o, ev));

	text_copy(stack.what, sizeof(stack.what), what ? what : "");
	event_stack(ev, &stack.stack);
	for (unsigned int i = 0; i < stack.stack.nr; i++)
		text_clean(stack.stack.frame[i]);
	fact.evidence = evidence_of(o, ev);
	fact.stack = &stack;
	emit(o, &fact);
}

static void on_latency(struct observer *o, const struct event *ev)
{
	state_stack(o, ev, STACK_SPAN,
		    event_value_name(ev->id, F_SPAN, event_num(ev, F_SPAN)));
}

static void on_irqsoff(struct observer *o, const struct event *ev)
{
	state_stack(o, ev, STACK_IRQSOFF, event_str(ev, S_TRACER));
}

static void on_stack(struct observer *o, const struct event *ev)
{
	const struct cpu_event *last = &o->last[(u32)ev->cpu % CPU_SLOTS];
	bool follows = last->time && last->pid == ev->pid &&
		       o->now < last->time + NSEC_PER_MSEC;

	if (o->plain_stacks++ < PLAIN_STACKS_MAX)
		state_stack(o, ev, STACK_PLAIN,
			    follows ? event_name(last->id) : NULL);
}

static void state_device(struct observer *o, enum fact_kind kind,
			 const struct device_fact *device)
{
	struct fact fact = fact_about(o, kind, NULL);

	fact.device = device;
	if (device->kind && device->count)
		emit(o, &fact);
}

/* A "clock" marker is exact. The others have the time to a second. */
static void note_wall_clock(struct observer *o, const struct device_fact *words)
{
	g_autoptr(GDateTime) time =
		g_date_time_new_from_iso8601(device_get(words, "time"), NULL);
	u64 ns;

	if (text_to_u64(device_get(words, "realtime_ns"), &ns))
		o->observed->wall = ns - o->now;
	else if (time && !o->observed->wall)
		o->observed->wall =
			(u64)g_date_time_to_unix(time) * NSEC_PER_SEC +
			NSEC_PER_SEC / 2 - o->now;
}

static void note_mount(struct observer *o, const struct event *ev,
		       const struct device_fact *mount)
{
	struct fault_fact fault = { .kind = FAULT_TCP_MOUNT };

	address_parse(&fault.peer, device_get(mount, "server"));
	if (!strncmp(device_get(mount, "proto"), "tcp", 3))
		fault_emit(o, NULL, ev, &fault);
}

static const char *find_kind(const char *const kinds[KINDS], const char *word)
{
	for (size_t i = 0; i < KINDS; i++)
		if (!strcmp(word, kinds[i]))
			return kinds[i];
	return NULL;
}

static void on_marker(struct observer *o, const struct event *ev)
{
	const char *text = event_str(ev, S_TEXT);
	char line[1024], *rest = line, *word, *kind;
	struct device_fact words = {};

	text = text ? strstr(text, MARKER_PREFIX) : NULL;
	if (!text)
		return;
	text_copy(line, sizeof(line), text + strlen(MARKER_PREFIX));
	kind = strsep(&rest, " ");
	samples_note(o, ev, kind, rest);
	while ((word = strsep(&rest, " "))) {
		const char *key = strsep(&word, "=");

		if (*key)
			device_set(&words, key, word);
	}

	o->observed->marked = true;
	note_wall_clock(o, &words);
	if (!strcmp(kind, "start") || !strcmp(kind, "trigger"))
		o->coverage.complete |= o->coverage.recording->has_formats;
	if (!strcmp(kind, "attached")) {
		o->observed->attached = true;
		o->observed->unprobed =
			parts_parse(device_get(&words, "lacks"));
	}
	/* "watch" was recording until then, though the kernel may be silent. */
	if (!strcmp(kind, "trigger"))
		o->observed->end = max_u64(o->observed->end, o->now);
	if (!strcmp(kind, "mount") && !o->observed->examined)
		note_mount(o, ev, &words);
	words.kind = find_kind(device_kinds, kind);
	state_device(o, FACT_DEVICE, &words);
	words.kind = find_kind(setting_kinds, kind);
	state_device(o, FACT_SETTING, &words);
}

static void set_number(struct device_fact *device, const char *key,
		       const struct event *ev, enum number_field f)
{
	const char *name = event_value_name(ev->id, f, event_num(ev, f));
	char number[24];

	snprintf(number, sizeof(number), "%lld", (s64)event_int(ev, f));
	if (event_has(ev, f))
		device_set(device, key, name ? name : number);
}

/* The module's fields go under the keys that the markers use. */
static void on_device(struct observer *o, const struct event *ev)
{
	struct device_fact device = { .kind = device_kinds[0] };

	if (ev->id != EV_RPCRDMA_DEVICE)
		device.kind = device_kinds[ev->id == EV_RPCRDMA_GID ? 1 : 2];
	device_set(&device, "name", event_str(ev, S_DEVICE));
	set_number(&device, "port", ev, F_PORT_NUM);
	set_number(&device, "link_layer", ev, F_LINK_LAYER);
	set_number(&device, "mtu", ev, F_MTU);
	device_set(&device, "fw", event_str(ev, S_FIRMWARE));
	set_number(&device, "index", ev, F_GID_INDEX);
	device_set(&device, "gid", event_str(ev, S_SGID));
	device_set(&device, "type", event_str(ev, S_GID_TYPE));
	device_set(&device, "peer_gid", event_str(ev, S_DGID));
	set_number(&device, "step", ev, F_QUERY);
	set_number(&device, "status", ev, F_STATUS);
	state_device(o, FACT_DEVICE, &device);
}

const struct tracker note_tracker = {
	.follow = {
		[EV_RPCRDMA_LATENCY] = on_latency,
		[EV_IRQSOFF] = on_irqsoff,
		[EV_STACK] = on_stack,
		[EV_MARKER] = on_marker,
		[EV_RPCRDMA_DEVICE] = on_device,
		[EV_RPCRDMA_GID] = on_device,
		[EV_RPCRDMA_DEVICE_ERR] = on_device,
	},
};
