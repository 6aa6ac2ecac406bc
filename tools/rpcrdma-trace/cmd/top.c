// SPDX-License-Identifier: GPL-2.0
/*
 * rpcrdma-trace top: rates, latency, levels and errors, an interval at a time.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cmd/command.h"
#include "cmd/follow.h"
#include "util/stop.h"
#include "view/frame.h"
#include "view/metrics.h"
#include "view/screen.h"

struct top {
	u64 interval, count;
	bool json;
	const char *prometheus;

	struct follower follower;
	struct tally tally;
	struct metrics metrics;
	struct frame frame;
	struct screen *screen; /* or NULL */
	bool keys; /* whether they come from a terminal */
	u64 last; /* when the last frame was taken */
	u64 shown; /* frames */
	bool quit;
	bool metrics_failing;
};

static void on_half(void *context, const struct half *half)
{
	struct top *top = context;

	if (!tally_takes(half))
		return;
	if (rpc_error_of(&half->fact))
		rpc_errors_add(&top->frame.errors, half->side, half->fact.proc,
			       rpc_error_of(&half->fact));
	if (half->fact.summed)
		return;
	tally_rpc(&top->tally, half);
	if (top->prometheus)
		metrics_rpc(&top->metrics, half);
}

static void on_summed(void *context, const struct summed *summed)
{
	struct top *top = context;

	tally_summed(&top->tally, summed);
	if (top->prometheus)
		metrics_summed(&top->metrics, summed);
}

static void on_waiting(void *context, enum side side,
		       const struct waiting_fact *waiting)
{
	metrics_waiting(&((struct top *)context)->metrics, side, waiting);
}

static void on_alert(void *context, const struct alert *alert)
{
	struct top *top = context;

	tally_alert(&top->tally, alert);
	if (top->prometheus)
		metrics_alert(&top->metrics, alert);
}

static void on_nfs_fault(void *context, const struct fault *fault,
			 unsigned int which)
{
	struct top *top = context;

	tally_nfs_fault(&top->tally, fault, which);
	if (top->prometheus)
		metrics_nfs_fault(&top->metrics, fault, which);
}

/* A full disk may pass, and the counters should live to see it. */
static void write_metrics(struct top *top)
{
	struct error err;
	bool failed = metrics_write(&top->metrics, &top->frame, top->prometheus,
				    &err);

	if (failed && !top->metrics_failing)
		print_warning("%s", err.text);
	top->metrics_failing = failed;
}

static void show(struct top *top)
{
	if (top->prometheus)
		write_metrics(top);
	if (top->screen)
		screen_draw(top->screen, &top->frame);
	else if (top->json)
		frame_print_json(&top->frame);
	else if (!top->prometheus)
		frame_print_lines(&top->frame);
	if (fflush(stdout) && errno == EPIPE) {
		/* Whoever was reading has had enough. */
		clearerr(stdout);
		top->quit = true;
	}
	top->quit |= ferror(stdout) || ++top->shown == top->count;
}

/* Take the levels, and count all that came before them. */
static void take_frame(struct top *top)
{
	struct follower *follower = &top->follower;

	/* What an earlier dump showed, perhaps another program's, is out of date. */
	follow_read(follower);
	metrics_forget_waiting(&top->metrics);
	tracer_dump(&follower->tracing.tracer);
	follow_read(follower);
	tally_take(&top->tally, follower->feed, top->last, follower->now,
		   &top->frame);
	top->frame.lost = follow_lost(follower);
	top->last = follower->now;
}

static void on_began(void *context)
{
	struct top *top = context;
	struct tracer *tracer = &top->follower.tracing.tracer;

	top->tally.module = tracer->module;
	top->tally.coarse = tracer_is_coarse(tracer);
	if (tracer_is_coarse(tracer) && !top->screen)
		print_note(
			"the stock rpcrdma module is loaded: its events show no connections, bytes, phases, Send Queue or server latency");
	/* So that each RPC finds its connection's peer known. */
	tracer_dump(tracer);
}

static void on_ended(void *context)
{
	tally_release(&((struct top *)context)->tally);
}

static bool user_quits(struct top *top)
{
	if (stop_requested())
		return true;
	/* A terminal that has hung up is no longer one. */
	return top->keys && (!isatty(STDIN_FILENO) ||
			     !screen_read_keys(top->screen, &top->frame));
}

static int run(struct top *top, struct error *err)
{
	struct follower *follower = &top->follower;
	int code;

	if (top->prometheus)
		follower->tracing.further |= BIT(PROFILE_AGES);
	if (!top->prometheus || top->json || isatty(STDOUT_FILENO))
		follower->tracing.further |= BIT(PROFILE_PHASES);
	stop_catch();
	code = follow_begin(follower, err);
	if (code)
		return code;
	top->last = host_now();
	take_frame(top);
	if (top->prometheus)
		code = metrics_write(&top->metrics, &top->frame,
				     top->prometheus, err);
	if (code)
		return code;
	if (!top->json && isatty(STDOUT_FILENO))
		top->screen = screen_open();
	top->keys = top->screen && isatty(STDIN_FILENO);
	if (top->screen)
		screen_draw(top->screen, &top->frame);

	while (!code && !top->quit) {
		follow_read(follower);
		follow_wait(follower, top->last + top->interval,
			    top->keys ? STDIN_FILENO : -1);
		top->quit = user_quits(top);
		if (top->quit || follower->tracing.tracer.module_gone ||
		    host_now() >= top->last + top->interval) {
			if (follower->feed &&
			    (top->quit || top->shown + 1 == top->count))
				observer_hurry(follower->feed->observer);
			take_frame(top);
			show(top);
		}
		code = follow_module(follower, err);
	}
	/* Leave the metrics saying that there is no module. */
	if (code && top->prometheus) {
		take_frame(top);
		write_metrics(top);
	}
	return code;
}

enum {
	OPT_JSON = OPT_LONG,
	OPT_PROMETHEUS
};

static const struct argp_option options[] = {
	{ "interval", 'i', "TIME", .doc = "time between updates (1s)" },
	{ "count", 'n', "N", .doc = "stop after N updates" },
	{ "json", OPT_JSON, .doc = "print a line of JSON for each update" },
	{ "prometheus", OPT_PROMETHEUS, "FILE",
	  .doc = "in place of lines, keep FILE up to date for node_exporter's textfile collector" },
	/* Release 1.0 took --p for it, which --persist would make ambiguous. */
	{ "p", .flags = OPTION_ALIAS | OPTION_HIDDEN },
	{},
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct top *top = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &top->follower;
		return 0;
	case 'i':
		return option_duration("--interval", arg, 100 * NSEC_PER_MSEC,
				       &top->interval);
	case 'n':
		return option_count("--count", arg, UINT64_MAX, &top->count);
	case OPT_JSON:
		top->json = true;
		return 0;
	case OPT_PROMETHEUS:
		top->prometheus = arg;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = options,
	.parser = parse_option,
	.children = follow_options,
	.doc = "Show each connection's RPC/s, bytes/s, p50 and p99 by phase, Send Queue, credits and errors: full-screen on a terminal, and otherwise as lines. Needs root.",
};

static int top_main(int argc, char **argv)
{
	struct top top = {
		.interval = NSEC_PER_SEC,
		.follower = { .tracing = { .command = "top",
					   .profile = PROFILE_TOP },
			      .options = { .slow = NSEC_PER_SEC,
					   .stall = FOLLOW_STALL },
			      .sink = { .context = &top,
					.alert = on_alert,
					.nfs_fault = on_nfs_fault,
					.half = on_half,
					.summed = on_summed,
					.waiting = on_waiting },
			      .began = on_began,
			      .ended = on_ended },
	};
	struct error err;
	int status = options_parse(&argp, 0, argc, argv, &top);
	int code = status ? 0 : run(&top, &err);

	screen_close(top.screen);
	if (code)
		status = print_error("%s", err.text);
	follow_end(&top.follower);
	frame_release(&top.frame);
	metrics_free(&top.metrics);
	return status;
}

const struct command top_command = {
	.name = "top",
	.summary = "show live rates, latency, levels and errors by connection",
	.argp = &argp,
	.run = top_main,
};
