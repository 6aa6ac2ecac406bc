// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "cmd/follow.h"
#include "observe/events.h"
#include "source/decoder.h"

enum {
	OPT_BUFFER = OPT_LONG,
	OPT_PERSIST,
	OPT_ATTACH,
};

static const struct argp_option options[] = {
	{ "buffer", OPT_BUFFER, "SIZE", .doc = TRACING_BUFFER_DOC },
	{ "persist", OPT_PERSIST,
	  .doc = "wait for the rpcrdma module, and go on after it is reloaded" },
	{ "attach", OPT_ATTACH, "HOW", .doc = OPTION_ATTACH_DOC },
	{},
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct follower *follower = state->input;

	switch (key) {
	case OPT_BUFFER:
		return option_size("--buffer", arg, TRACING_LEAST_BUFFER,
				   &follower->tracing.buffer);
	case OPT_ATTACH:
		return option_attach(arg, &follower->tracing.attach);
	case OPT_PERSIST:
		follower->persist = true;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = { .options = options, .parser = parse_option };
const struct argp_child follow_options[] = { { .argp = &argp }, {} };

static void on_event(const struct raw_event *raw, void *arg)
{
	struct follower *follower = arg;
	struct tep_record record = { .ts = raw->ts,
				     .size = (int)raw->size,
				     .data = (void *)raw->data,
				     .cpu = (int)raw->cpu };
	const struct event *ev;

	follower->now = max_u64(follower->now, raw->ts);
	if (follower->event)
		follower->event(raw, follower->sink.context);
	if (raw->flown)
		return;
	if (raw->lost)
		analysis_event(follower->feed,
			       decoder_lost(follower->decoder, record.cpu,
					    raw->ts, (long long)raw->lost));
	ev = decoder_decode(follower->decoder, &record);
	if (ev)
		analysis_event(follower->feed, ev);
}

static void begin_analysis(struct follower *follower)
{
	const struct tracer *tracer = &follower->tracing.tracer;
	const struct formats *formats = &tracer->formats;
	struct recording *recording = &follower->recording;

	*recording = (struct recording){ .has_formats = true };
	for (size_t i = 0; i < formats->count; i++) {
		const struct tep_event *format = formats->list[i]->event;
		const struct event_kind *kind =
			catalogue_find(&event_catalogue, format->system,
				       format->name, strlen(format->name));

		if (kind && !tracer_only_flies(tracer, formats->list[i]))
			recording->declared[kind->id] = true;
	}
	follower->decoder = decoder_new(&event_catalogue, formats->tep);
	follower->feed =
		analysis_add(analysis_new(ANALYSIS_LIVE, &follower->options,
					  &follower->sink),
			     recording);
}

static int begin_session(struct follower *follower, struct error *err)
{
	int code = tracing_start(&follower->tracing, err);

	if (!code) {
		begin_analysis(follower);
		follower->began(follower->sink.context);
		return 0;
	}
	tracing_end(&follower->tracing);
	/* The module may have gone while its events were being enabled. */
	return follower->persist && !host_module_is_live() ? 0 : code;
}

int follow_begin(struct follower *follower, struct error *err)
{
	int code = tracing_check(follower->persist, err);

	if (code)
		return code;
	if (!follower->persist || host_module_is_live())
		return begin_session(follower, err);
	print_note("waiting for the rpcrdma module to be loaded");
	return 0;
}

void follow_read(struct follower *follower)
{
	u64 now = host_now();

	if (follower->feed) {
		tracer_read(&follower->tracing.tracer, now, on_event, follower);
		follower->now = now;
		analysis_advance(follower->feed, now);
	}
	follower->now = now;
}

void follow_await_devices(struct follower *follower)
{
	tracing_await_devices(&follower->tracing, on_event, follower);
}

int follow_module(struct follower *follower, struct error *err)
{
	if (!follower->feed)
		return host_module_is_live() ? begin_session(follower, err) : 0;
	if (!follower->tracing.tracer.module_gone)
		return 0;
	follow_end(follower);
	if (!follower->persist)
		return error_set(
			err, -ENODEV,
			"the rpcrdma module was unloaded, and its events with it; --persist waits for the next");
	print_note("the rpcrdma module was unloaded; waiting for the next");
	return 0;
}

void follow_end(struct follower *follower)
{
	struct tracer *tracer = &follower->tracing.tracer;

	if (!follower->feed)
		return;
	tracer_stop(tracer, on_event, follower);
	follower->recording.last_ts = follower->now;
	analysis_end(follower->feed);
	analysis_finish(follower->feed->analysis);
	follower->ended(follower->sink.context);
	analysis_free(follower->feed->analysis);
	decoder_free(follower->decoder);
	follower->feed = NULL;
	follower->lost_before += tracer_lost(tracer);
	tracing_end(&follower->tracing);
}

u64 follow_lost(const struct follower *follower)
{
	return follower->lost_before + tracer_lost(&follower->tracing.tracer);
}
