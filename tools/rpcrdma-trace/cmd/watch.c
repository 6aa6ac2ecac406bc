// SPDX-License-Identifier: GPL-2.0
/*
 * rpcrdma-trace watch: the flight recorder. This file decides when a capture
 * begins and when it is saved.
 *
 * There is one capture at a time, and at most one of a fault and one of a slow
 * RPC are saved in each --interval. A slow RPC that comes too soon is passed
 * over. A fault that comes too soon is captured at once, and saved when it may
 * be. A fault takes over a slow RPC's capture.
 *
 * Where the kernel sums the RPCs, their records wait in the flight ring, which is
 * read only from a trigger until the end of its capture.
 */
#include <stdlib.h>

#include "cmd/command.h"
#include "cmd/capture.h"
#include "cmd/follow.h"
#include "util/duration.h"
#include "util/stop.h"

/* RPCs' events are kept in up to this much memory; other classes get a quarter. */
#define MAX_HISTORY (32 << 20)
/* How often the devices are traced, so that a capture need not reach far back. */
#define DESCRIBE_PERIOD (30 * NSEC_PER_SEC)

/* The sources of one sample answer within about this long. */
#define SAMPLE_SPREAD (2 * NSEC_PER_SEC)

struct watch {
	const char *dir;
	u64 before, after, interval, max_size, count;

	struct follower follower;
	struct tracer *tracer; /* the follower's */
	struct store store;
	struct history histories[CLASS_NR];
	struct capture capture;

	u64 described[2]; /* the last time but one, and the last */
	u64 flight_whole; /* since when its history has no gap */
	u64 next_dump;
	u64 next_slow, next_fault; /* the earliest that each may be captured */
	u64 last_fault; /* when one was last seen */
	u64 saved;
};

static const char reason_slow[] = "slow";
static const char *const alert_reasons[] = {
	[ALERT_ERROR] = "error",
	[ALERT_LOST] = "connection_lost",
	[ALERT_STALL] = "stall",
};

static bool capture_is_of_fault(const struct capture *capture)
{
	return capture->reason && capture->reason != reason_slow;
}

static void mark_trigger(struct watch *watch, const struct alert *alert)
{
	struct json_object *values = json_object_new_object();
	char xid[16];
	char *pairs;

	snprintf(xid, sizeof(xid), "0x%08x", alert->xid);
	values_string(values, "reason", watch->capture.reason);
	values_string(values, "event", alert->event);
	values_number(values, "conn",
		      alert->conn ? alert->conn->identity.number : 0);
	values_string(values, "peer", address_text(alert->peer).s);
	values_string(values, "xid", alert->xid ? xid : NULL);
	values_string(values, "time", host_date(DATE_ISO).s);
	tracer_mark(watch->tracer, "trigger", values);
	pairs = values_pairs(values);
	print_note("capturing: %s", pairs);
	free(pairs);
	json_object_put(values);
}

static void on_flown(const struct raw_event *event, void *arg)
{
	struct watch *watch = arg;
	struct raw_event copy = *event;

	/* It is whole only from where the last CPU stopped overwriting it. */
	if (event->lost)
		watch->flight_whole = event->ts;
	copy.lost = 0;
	history_add(&watch->histories[CLASS_FLIGHT], &copy);
}

/* Between reads, so that the flight ring can be brought as far as the rest. */
static void begin_capture(struct watch *watch)
{
	struct capture *capture = &watch->capture;
	u64 start = sub_or_zero(capture->began, watch->before);
	u64 now = watch->follower.now;
	u64 described = watch->described[watch->described[1] <= now];
	u64 since[CLASS_NR] = {
		[CLASS_MARKER] = min_u64(start, described),
		[CLASS_IDENTITY] = min_u64(start, described),
		[CLASS_RARE] = start,
		[CLASS_BULK] = start,
	};
	struct error err;

	if (!capture->reason || capture_has_begun(capture))
		return;
	tracer_read_flight(watch->tracer, now, on_flown, watch);
	since[CLASS_FLIGHT] = max_u64(start, watch->flight_whole);
	if (!capture_begin(capture, watch->tracer, &watch->store,
			   watch->histories, since, &err))
		return;
	if (now >= watch->next_slow) {
		print_warning("a capture was lost: %s", err.text);
		watch->next_slow = now + watch->interval;
	}
	capture_free(capture);
}

/* Capture from a while before alert->time to a while after the present. */
static void trigger(struct watch *watch, const char *reason, bool again,
		    const struct alert *alert)
{
	struct capture *capture = &watch->capture;
	u64 now = watch->follower.now;

	/* Once its time is up a capture has a hole, and cannot go on. */
	if (capture->reason && now > capture->until)
		capture_free(capture);

	if (!capture->reason || alert->time < capture->began)
		capture->began = alert->time;
	capture->reason = reason;
	capture->again = again;
	mark_trigger(watch, alert);
	capture_sample(&watch->follower.tracing, watch->after);
	capture->until = max_u64(now + watch->after, host_now());
}

static void on_alert(void *context, const struct alert *alert)
{
	struct watch *watch = context;
	u64 now = watch->follower.now;
	bool again = watch->last_fault &&
		     now < watch->last_fault + watch->interval;

	watch->last_fault = now;
	if (!capture_is_of_fault(&watch->capture))
		trigger(watch, alert_reasons[alert->kind], again, alert);
}

/* An RPC took @total. It began no sooner than @start, and ended no sooner than @end. */
static void judge_rpc(struct watch *watch, const struct place *place, u32 xid,
		      u64 total, u64 start, u64 end)
{
	static const struct address unknown;
	struct conn *conn = place->conn;

	if (total <= watch->follower.options.slow || watch->capture.reason ||
	    end < watch->next_slow)
		return;
	trigger(watch, reason_slow, false,
		&(struct alert){ .time = start,
				 .conn = conn,
				 .peer = conn ? conn_peer(conn) : &unknown,
				 .xid = xid,
				 .event = evidence_name(place->evidence) });
}

static void on_half(void *context, const struct half *half)
{
	if (half_is_timed(half))
		judge_rpc(context, &half->place, half->fact.xid,
			  half_total(half), half->fact.start, half->fact.end);
}

static void on_summed(void *context, const struct summed *summed)
{
	judge_rpc(context, &summed->place, summed->fact->slowest_xid,
		  summed->fact->slowest, summed_slowest_start(summed),
		  summed->time - summed->fact->period);
}

static void on_event(const struct raw_event *event, void *arg)
{
	struct watch *watch = arg;
	enum event_class class = tracer_class(watch->tracer, event);

	history_add(&watch->histories[class], event);
	if (capture_has_begun(&watch->capture))
		capture_add(&watch->capture, event, class);
}

static void save_capture(struct watch *watch)
{
	struct error err;
	char *path = capture_save(&watch->capture, &watch->store,
				  watch->follower.options.slow, &err);

	if (path) {
		watch->saved++;
		store_prune(&watch->store, watch->max_size);
		puts(path);
		fflush(stdout);
	} else {
		print_warning("a capture was lost: %s", err.text);
	}
	/* The slow RPCs that a fault causes are no news. */
	watch->next_slow = host_now() + watch->interval;
	if (capture_is_of_fault(&watch->capture))
		watch->next_fault = watch->next_slow;
	capture_free(&watch->capture);
	free(path);
}

static bool capture_is_due(const struct watch *watch, u64 now)
{
	const struct capture *capture = &watch->capture;

	return capture->reason && now > capture->until &&
	       (!capture_is_of_fault(capture) || now >= watch->next_fault);
}

static void keep_house(struct watch *watch, u64 now)
{
	u64 reach = watch->before +
		    max_u64(watch->follower.options.stall,
			    watch->follower.options.slow) +
		    2 * DESCRIBE_PERIOD;
	u64 period = DESCRIBE_PERIOD;

	/* A second sample shows a hang that began before the first. */
	if (!watch->described[0])
		period = min_u64(period,
				 watch->follower.options.stall + SAMPLE_SPREAD);

	for (size_t i = 0; i < CLASS_NR; i++)
		history_forget(&watch->histories[i], sub_or_zero(now, reach));
	/* That ends a sample whose sources have all answered. */
	snapshot_is_running(&watch->follower.tracing.snapshot);
	if (!watch->described[1] || now >= watch->described[1] + period) {
		watch->described[0] = watch->described[1];
		watch->described[1] = now;
		tracing_describe(&watch->follower.tracing);
	} else if (watch->follower.options.stall < FOLLOW_STALL &&
		   now >= watch->next_dump) {
		/* The module's own period is too long to show so short a stall. */
		watch->next_dump = now + watch->follower.options.stall / 2;
		tracer_dump(watch->tracer);
	}
}

static void size_histories(struct watch *watch)
{
	/* A capture is at most four times this, so several fit in the store. */
	u64 limit = min_u64(MAX_HISTORY, watch->max_size / 8);
	enum event_class most = profile_can_sum(watch->tracer) ? CLASS_FLIGHT :
								 CLASS_BULK;

	for (enum event_class i = 0; i < CLASS_NR; i++)
		watch->histories[i].limit = i == most ? limit : limit / 4;
}

static bool has_saved_enough(const struct watch *watch)
{
	return watch->count && watch->saved >= watch->count;
}

static void on_began(void *arg)
{
	struct watch *watch = arg;

	size_histories(watch);
	if (tracer_is_coarse(watch->tracer))
		print_note(
			"the stock rpcrdma module is loaded: a server's error can be missed");
	keep_house(watch, host_now());
	follow_await_devices(&watch->follower);
	print_note(
		"watching for errors, lost connections, stalls of %s and RPCs over %s; captures go to %s",
		duration_text(watch->follower.options.stall).s,
		duration_text(watch->follower.options.slow).s, watch->dir);
}

/* The next module numbers its events and its connections afresh. */
static void on_ended(void *arg)
{
	struct watch *watch = arg;

	begin_capture(watch);
	if (watch->capture.reason && !has_saved_enough(watch))
		save_capture(watch);
	capture_free(&watch->capture);
	for (size_t i = 0; i < CLASS_NR; i++)
		history_forget(&watch->histories[i], ~0ULL);
	memset(watch->described, 0, sizeof(watch->described));
}

static int run(struct watch *watch, struct error *err)
{
	struct follower *follower = &watch->follower;
	int code;

	stop_catch();
	code = tracing_check(follower->persist, err);
	if (!code)
		code = store_open(&watch->store, watch->dir, err);
	if (!code)
		code = follow_begin(follower, err);
	while (!code && !stop_requested() && !has_saved_enough(watch)) {
		follow_read(follower);
		begin_capture(watch);
		if (capture_is_due(watch, follower->now))
			save_capture(watch);
		watch->tracer->flying = watch->capture.reason &&
					follower->now <= watch->capture.until;
		if (follower->feed)
			keep_house(watch, follower->now);
		follow_wait(follower, ~0ULL, -1);
		code = follow_module(follower, err);
	}
	follow_end(follower);
	return code;
}

enum {
	OPT_SLOW = OPT_LONG,
	OPT_STALL,
	OPT_BEFORE,
	OPT_AFTER,
	OPT_INTERVAL,
	OPT_MAX_SIZE,
};

static const struct argp_option options[] = {
	{ "output", 'o', "DIR",
	  .doc = "where captures go (the current directory)" },
	{ "slow", OPT_SLOW, "TIME",
	  .doc = "an RPC that takes longer is slow (1s)" },
	{ "stall", OPT_STALL, "TIME",
	  .doc = "Calls with no Reply for this long are a stall (10s)" },
	{ "before", OPT_BEFORE, "TIME",
	  .doc = "how much to keep from before the trouble (10s)" },
	/* Release 1.0 took --b for it, which --buffer would make ambiguous. */
	{ "b", .flags = OPTION_ALIAS | OPTION_HIDDEN },
	{ "after", OPT_AFTER, "TIME",
	  .doc = "how much to keep from after the trouble (2s)" },
	/* Likewise --a, by --attach */
	{ "a", .flags = OPTION_ALIAS | OPTION_HIDDEN },
	{ "interval", OPT_INTERVAL, "TIME",
	  .doc = "the least time between captures of one kind (30s)" },
	{ "max-size", OPT_MAX_SIZE, "SIZE",
	  .doc = "remove captures to stay within this (512M)" },
	{ "count", 'n', "N", .doc = "stop after N captures" },
	{},
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct watch *watch = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &watch->follower;
		return 0;
	case 'o':
		watch->dir = arg;
		return 0;
	case OPT_SLOW:
		return option_duration("--slow", arg, NSEC_PER_USEC,
				       &watch->follower.options.slow);
	case OPT_STALL:
		return option_duration("--stall", arg, NSEC_PER_SEC,
				       &watch->follower.options.stall);
	case OPT_BEFORE:
		return option_duration("--before", arg, 0, &watch->before);
	case OPT_AFTER:
		return option_duration("--after", arg, 0, &watch->after);
	case OPT_INTERVAL:
		return option_duration("--interval", arg, NSEC_PER_SEC,
				       &watch->interval);
	case OPT_MAX_SIZE:
		return option_size("--max-size", arg, 1 << 20,
				   &watch->max_size);
	case 'n':
		return option_count("--count", arg, UINT64_MAX, &watch->count);
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = options,
	.parser = parse_option,
	.children = follow_options,
	.doc = "Keep the last few seconds of cheap events in memory. On an error, a lost connection, a stall or a slow RPC, save them and what follows as a trace.dat, with its diagnosis beside it, and print its name. Needs root.",
};

static int watch_main(int argc, char **argv)
{
	struct watch watch = {
		.dir = ".",
		.before = 10 * NSEC_PER_SEC,
		.after = 2 * NSEC_PER_SEC,
		.interval = 30 * NSEC_PER_SEC,
		.max_size = 512 << 20,
		.follower = { .tracing = { .command = "watch",
					   .profile = PROFILE_WATCH },
			      .options = { .slow = NSEC_PER_SEC,
					   .stall = FOLLOW_STALL },
			      .sink = { .context = &watch,
					.alert = on_alert,
					.half = on_half,
					.summed = on_summed },
			      .began = on_began,
			      .event = on_event,
			      .ended = on_ended },
		.tracer = &watch.follower.tracing.tracer,
		.store.fd = -1,
	};
	struct error err;
	int status = options_parse(&argp, 0, argc, argv, &watch);

	if (!status && run(&watch, &err))
		status = print_error("%s", err.text);
	store_close(&watch.store);
	return status;
}

const struct command watch_command = {
	.name = "watch",
	.summary =
		"flight recorder: save the time around each failure or slow RPC",
	.argp = &argp,
	.run = watch_main,
};
