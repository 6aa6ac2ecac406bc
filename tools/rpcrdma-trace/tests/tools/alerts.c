// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the alerts that "watch" would have had while a recording was made.
 *
 * usage: alerts FILE
 *
 * The events are pushed twice, with ticks of the clock between them: first "all",
 * then only those of watch's "profile". Text does not say which events were on, so
 * it is all each time. A line of output is "all|profile KIND CODE SIDE CONN".
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/analysis.h"
#include "observe/events.h"
#include "observe/profile.h"

#define TICK (250 * NSEC_PER_MSEC)

static const struct trace_rule *traced[EV_NR];

static void print_alert(void *pass, const struct alert *alert)
{
	static const char *const kinds[] = {
		[ALERT_ERROR] = "error",
		[ALERT_LOST] = "lost",
		[ALERT_STALL] = "stall",
	};

	printf("%s %s %s %s %u\n", (char *)pass, kinds[alert->kind],
	       code_name(alert->code), side_name(alert->side),
	       alert->conn ? alert->conn->identity.number : 0);
}

/* This stands in for the tracer's, and notes what the profile chooses. */
int tracer_enable(struct tracer *tracer __unused, const char *system,
		  const struct trace_rule *(*choose)(const char *event,
						     void *arg),
		  void *arg, struct error *error __unused)
{
	for (enum event_id id = EV_FIRST_LISTED; id < EV_NR; id++)
		if (!strcmp(event_catalogue.systems[event_types[id].system],
			    system))
			traced[id] = choose(event_name(id), arg);
	return 0;
}

static void switch_on(struct recording *live)
{
	struct tracer tracer = { .module = live->declared[EV_RPCRDMA_CONN] ?
						   MODULE_OURS :
						   MODULE_STOCK };

	profile_enable(&tracer, BIT(PROFILE_SUMMARY), NULL);
	for (enum event_id id = EV_FIRST_LISTED; id < EV_NR; id++)
		if (!traced[id])
			live->declared[id] = false;
}

/* The profile's filters are all lists of statuses to leave out. */
static bool is_traced(const struct event *ev)
{
	static const char term[] = "status != ";
	const char *filter;

	if (ev->id < EV_FIRST_LISTED)
		return true;
	if (!traced[ev->id])
		return false;
	filter = traced[ev->id]->filter;
	while (filter && (filter = strstr(filter, term))) {
		filter += strlen(term);
		if (event_int(ev, F_STATUS) == strtol(filter, NULL, 10))
			return false;
	}
	return true;
}

static void push_events(struct feed *feed, struct reader *reader, bool all)
{
	const struct event *ev;
	u64 tick = 0;

	while ((ev = reader_next(reader))) {
		if (!tick && event_is_timed(ev))
			tick = ev->ts;
		while (tick && tick + TICK < ev->ts && event_is_timed(ev))
			analysis_advance(feed, tick += TICK);
		if (all || is_traced(ev))
			analysis_event(feed, ev);
	}
	analysis_advance(feed, reader_recording(reader)->last_ts);
	analysis_end(feed);
}

static void watch(struct reader *reader, bool all)
{
	const struct summary_options options = { .slow = NSEC_PER_SEC,
						 .stall = 2 * NSEC_PER_SEC };
	const struct analysis_sink sink = { .context = all ? "all" : "profile",
					    .alert = print_alert };
	struct recording live = *reader_recording(reader);
	struct analysis *analysis =
		analysis_new(live.has_formats ? ANALYSIS_LIVE : ANALYSIS_LISTEN,
			     &options, &sink);

	if (!all)
		switch_on(&live);
	push_events(analysis_add(analysis, &live), reader,
		    all || !live.has_formats);
	analysis_finish(analysis);
	analysis_free(analysis);
	if (reader_error(reader) || reader_rewind(reader))
		errx(2, "%s", reader_error(reader));
}

int main(int argc, char **argv)
{
	const struct input_options options = { .rewindable = true };
	struct input *in = input_new(&event_catalogue, &options);

	if (argc != 2)
		errx(2, "usage: alerts FILE");
	if (input_add(in, argv[1]))
		errx(2, "%s", input_error(in));
	watch(input_reader(in, 0), true);
	watch(input_reader(in, 0), false);
	input_free(in);
	return 0;
}
