/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the rules about a machine's state share.
 */
#ifndef DIAGNOSE_MACHINE_H
#define DIAGNOSE_MACHINE_H

#include "diagnose/findings.h"
#include "diagnose/summary.h"

/*
 * One trace's state, under the rules. What has lasted for @patience is stuck. @stalled:
 * events show a stall.
 */
struct machine {
	const struct trace *trace;
	const struct state *state;
	const struct summary *summary;
	struct findings *findings;
	u64 patience;
	bool stalled;
};

/* Beside a stall, one sight of a frozen thread is enough. */
static inline bool explains_stall(const struct machine *m,
				  const struct thread *thread)
{
	return m->stalled && thread->sleep == SLEEP_FROZEN && !thread->runnable;
}

/* A symptom that @item shows, and that has not passed. @peer may be NULL. */
struct symptom machine_symptom(const struct machine *m, enum code code,
			       const struct item *item, enum side side,
			       const struct address *peer);

/* As findings_add(), unless the filter leaves it out. */
void machine_report(const struct machine *m, const struct symptom *symptom,
		    char *clause);

/* "12.3 s", or "at least 3.20 s" */
struct label machine_age(const struct item *item);

/* The state of the host that has @address, if it is of the same time; or NULL. */
const struct state *machine_at(const struct machine *m,
			       const struct address *address);

/* Whether @route can leave by @port. */
bool route_uses(const struct route *route, const struct port *port);

#endif
