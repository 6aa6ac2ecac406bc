/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Traces the events that it is given in private instances, and delivers them in
 * order of time. Bulk events have an instance to themselves, so that no load
 * can cost an error or a connection's identity. A third, the flight ring, is for
 * those that are wanted only after trouble: the kernel overwrites them until then,
 * and nothing is spent on reading them.
 *
 * A tracer serves one loading of the rpcrdma module, and holds no reference to
 * it: tracer_open(), tracer_enable() for each system, tracer_start(), then
 * tracer_read() and tracer_wait() in turn, tracer_stop() and tracer_free().
 */
#ifndef SOURCE_TRACEFS_TRACER_H
#define SOURCE_TRACEFS_TRACER_H

#include "source/system/host.h"
#include "source/tracefs/annex.h"
#include "source/tracefs/formats.h"
#include "source/tracefs/instance.h"
#include "util/values.h"

/* Events of one class never crowd out those of another. */
enum event_class {
	CLASS_MARKER, /* what tracer_mark() wrote */
	CLASS_IDENTITY, /* what the connections and devices are */
	CLASS_RARE, /* errors, connects and closes */
	CLASS_BULK, /* those that come with each RPC */
	CLASS_FLIGHT, /* those in the flight ring, whatever their rule's class */
	CLASS_NR
};

/**
 * struct trace_rule - how to trace an event
 * @filter: for the kernel, or NULL
 * @flown: a filter for those that go to the flight ring instead, or NULL. In
 *	CLASS_FLIGHT all do.
 */
struct trace_rule {
	enum event_class class;
	const char *filter, *flown;
};

/* All zeroes is a tracer that is not open. */
struct tracer {
	enum module_kind module;
	bool module_gone; /* set by tracer_wait() */
	unsigned int cpus;
	u64 buffer; /* bytes of bulk events for each CPU */
	struct formats formats;

	bool nameless; /* see tracer_forgo_names() */
	bool flying; /* the user's: tracer_read() is to read the flight ring too */
	struct annex *annex; /* may be NULL; the tracer frees it */

	struct instance instances[INSTANCE_KINDS];
	struct map rules; /* by event type */
	const struct tep_event *canary; /* one of the module's that is enabled */
	u64 next_check;
	struct pollfd *fds; /* each reader, then the input */
};

/* Whether it has only the stock module's own events, which name no connection. */
static inline bool tracer_is_coarse(const struct tracer *tracer)
{
	return tracer->module == MODULE_STOCK && !tracer->annex;
}

/*
 * Create the instances, with @buffer bytes for each CPU or 0 to have it chosen.
 * Returns 0 or -errno; either way tracer_free() must follow.
 */
int tracer_open(struct tracer *tracer, u64 buffer, struct error *err);

/* Create the flight ring, for rules that use it. Returns 0 or -errno. */
int tracer_add_flight(struct tracer *tracer, struct error *err);

/*
 * Make tracing cheaper by not having the kernel note the names of tasks. Do it
 * after that, and before any event is enabled.
 */
void tracer_forgo_names(struct tracer *tracer);

/* Take over @text, the format of an event that the annex makes. */
const struct format *tracer_learn(struct tracer *tracer, const char *system,
				  char *text, const struct trace_rule *rule);

/*
 * Enable each event of @system for which @choose returns a rule, which must
 * outlast the tracer. An event keeps its first rule. Returns 0 or -errno.
 */
int tracer_enable(struct tracer *tracer, const char *system,
		  const struct trace_rule *(*choose)(const char *event,
						     void *arg),
		  void *arg, struct error *err);

int tracer_start(struct tracer *tracer, struct error *err);

/*
 * Sleep until a buffer needs reading, a signal comes, @input_fd (or -1) can be
 * read, host_now() reaches @deadline or a moment has passed. The tracer need not
 * be open.
 */
void tracer_wait(struct tracer *tracer, u64 deadline, int input_fd);

/* Pass each event that is no newer than @until to @fn. */
void tracer_read(struct tracer *tracer, u64 until, raw_fn fn, void *arg);

/* The same for what the flight ring has gathered, and nothing else. */
void tracer_read_flight(struct tracer *tracer, u64 until, raw_fn fn, void *arg);

/* Dump, stop tracing, and pass all that is left to @fn. */
void tracer_stop(struct tracer *tracer, raw_fn fn, void *arg);

void tracer_free(struct tracer *tracer);

/* Trace the marker "rpcrdma-trace: KIND key=value...". */
void tracer_mark(struct tracer *tracer, const char *kind,
		 struct json_object *values);

/* Trace each live connection and its sums, if the module or the annex can. */
void tracer_dump(struct tracer *tracer);

enum event_class tracer_class(const struct tracer *tracer,
			      const struct raw_event *event);

/* Whether @format's events go only to the flight ring. */
static inline bool tracer_only_flies(const struct tracer *tracer,
				     const struct format *format)
{
	const struct trace_rule *rule =
		map_get(&tracer->rules, format->event->id);

	return rule && rule->class == CLASS_FLIGHT;
}

/* Events that were lost, but for the flight ring's. A gap of unknown size is one. */
u64 tracer_lost(const struct tracer *tracer);

#endif
