/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which events each profile traces, and how precious each event is.
 */
#ifndef OBSERVE_PROFILE_H
#define OBSERVE_PROFILE_H

#include "source/tracefs/tracer.h"

enum profile {
	PROFILE_ERRORS,
	PROFILE_SUMS,
	PROFILE_SUMMARY,
	PROFILE_FULL,
	PROFILE_NAMED, /* how many "record" has */
	PROFILE_WATCH =
		PROFILE_NAMED, /* summary, with most of it in the flight ring */
	PROFILE_TOP, /* the least that 'top' needs; never recorded */

	/* These two are added to that. */
	PROFILE_PHASES, /* the percentiles of each phase */
	PROFILE_AGES, /* what is waiting, and for how long */
	PROFILE_NR
};

extern const char *const profile_names[PROFILE_NR];

/* What "doctor" has our module state; it ends in NULL. */
extern const char *const profile_dump_events[];

/*
 * Enable in an open tracer the events of @profiles, which has a bit for each.
 * With an annex, those that it makes up for are left out. Returns 0 or -errno.
 */
int profile_enable(struct tracer *tracer, unsigned int profiles,
		   struct error *err);

/* How our module's @event is traced in @profiles, or NULL if it is not. */
const struct trace_rule *profile_rule(unsigned int profiles, const char *event);

/* Whether @tracer can have RPCs summed in the kernel. */
bool profile_can_sum(const struct tracer *tracer);

/*
 * The same for the events that @spec names, as SYSTEM or SYSTEM:PATTERN. Do it
 * first, so that no filter of the profile narrows them.
 */
int profile_enable_extra(struct tracer *tracer, const char *spec,
			 struct error *err);

#endif
