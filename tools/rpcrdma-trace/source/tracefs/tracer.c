// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <tracefs.h>

#include "source/tracefs/tracer.h"
#include "util/heap.h"

/* By default the online CPUs share this much for bulk events, within limits. */
#define BULK_TOTAL (128 << 20)
#define BULK_MIN (1 << 20)
#define BULK_MAX (8 << 20)

/*
 * The module announces all connections, with their devices and GIDs, on one
 * CPU, which can be any. This holds the announcement of 5,000.
 */
#define RARE_MIN (3 << 20)

/* The kernel wakes a reader of bulk events only once a buffer is filling. */
#define LONGEST_SLEEP (200 * NSEC_PER_MSEC)

static const struct trace_rule marker_rule = { .class = CLASS_MARKER };

static struct instance *rare(struct tracer *tracer)
{
	return &tracer->instances[INSTANCE_RARE];
}

/* The flight ring's come last. */
static size_t reader_count(const struct tracer *tracer, bool with_flight)
{
	const struct instance *instances = tracer->instances;

	return instances[INSTANCE_RARE].cpus + instances[INSTANCE_BULK].cpus +
	       (with_flight ? instances[INSTANCE_FLIGHT].cpus : 0);
}

static struct cpu_reader *reader_at(const struct tracer *tracer, size_t i)
{
	const struct instance *instance = tracer->instances;

	for (; i >= instance->cpus; instance++)
		i -= instance->cpus;
	return &instance->readers[i];
}

static void allow_files(rlim_t count)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit) && limit.rlim_cur < count) {
		limit.rlim_cur = min_u64(count, limit.rlim_max);
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

const struct format *tracer_learn(struct tracer *tracer, const char *system,
				  char *text, const struct trace_rule *rule)
{
	const struct format *format =
		formats_add(&tracer->formats, system, text);

	if (format)
		map_put(&tracer->rules, format->event->id, (void *)rule);
	return format;
}

static const struct format *learn(struct tracer *tracer, const char *system,
				  const char *event,
				  const struct trace_rule *rule)
{
	return tracer_learn(tracer, system,
			    instance_read(rare(tracer), "events/%s/%s/format",
					  system, event),
			    rule);
}

/* The top level's header_page describes its own pages, which can be larger. */
static int learn_headers(struct tracer *tracer, struct error *err)
{
	char *page = instance_read(rare(tracer), "events/header_page");
	char *event = instance_read(rare(tracer), "events/header_event");

	return formats_init(&tracer->formats, page, event, err);
}

int tracer_open(struct tracer *tracer, u64 buffer, struct error *err)
{
	u64 share = min_u64(BULK_TOTAL / get_nprocs(), BULK_MAX);
	int code;

	tracefs_set_loglevel(TEP_LOG_NONE);
	*tracer = (struct tracer){ .module = host_module() };
	tracer->buffer = buffer ?: max_u64(share, BULK_MIN);
	tracer->cpus = instance_cpus();
	allow_files(INSTANCE_KINDS * tracer->cpus + 256);

	code = instance_create(rare(tracer), INSTANCE_RARE,
			       max_u64(buffer, RARE_MIN), err);
	if (!code)
		code = instance_create(&tracer->instances[INSTANCE_BULK],
				       INSTANCE_BULK, tracer->buffer, err);
	if (!code)
		code = learn_headers(tracer, err);
	if (!code)
		learn(tracer, "ftrace", "print", &marker_rule);
	return code;
}

int tracer_add_flight(struct tracer *tracer, struct error *err)
{
	return instance_create(&tracer->instances[INSTANCE_FLIGHT],
			       INSTANCE_FLIGHT, tracer->buffer, err);
}

void tracer_forgo_names(struct tracer *tracer)
{
	tracer->nameless = true;
	for (size_t i = 0; i < INSTANCE_KINDS; i++)
		if (tracer->instances[i].fs)
			instance_forgo_names(&tracer->instances[i]);
}

static int enable(struct tracer *tracer, const char *system, const char *event,
		  const struct trace_rule *rule, struct error *err)
{
	bool bulk = rule->class >= CLASS_BULK;
	const struct format *format;
	int code = 0;

	if (tep_find_event_by_name(tracer->formats.tep, system, event))
		return 0;
	format = learn(tracer, system, event, rule);
	if (!format)
		return error_set(err, -EIO, "cannot read the format of %s:%s",
				 system, event);
	if (!bulk && !tracer->canary)
		tracer->canary = format->event;
	if (rule->flown || rule->class == CLASS_FLIGHT)
		code = instance_enable(&tracer->instances[INSTANCE_FLIGHT],
				       system, event, rule->flown, err);
	if (code || rule->class == CLASS_FLIGHT)
		return code;
	return instance_enable(
		&tracer->instances[bulk ? INSTANCE_BULK : INSTANCE_RARE],
		system, event, rule->filter, err);
}

int tracer_enable(struct tracer *tracer, const char *system,
		  const struct trace_rule *(*choose)(const char *event,
						     void *arg),
		  void *arg, struct error *err)
{
	char **events = tracefs_system_events(NULL, system);
	int code = 0;

	for (char **event = events; !code && event && *event; event++) {
		const struct trace_rule *rule = choose(*event, arg);

		if (rule)
			code = enable(tracer, system, *event, rule, err);
	}
	tracefs_list_free(events);
	return code;
}

int tracer_start(struct tracer *tracer, struct error *err)
{
	size_t readers = INSTANCE_KINDS * (size_t)tracer->cpus;
	int code = 0;

	tracer->fds = xzalloc((readers + 1) * sizeof(*tracer->fds));
	/* What the module has summed until now is not this tracer's to count. */
	if (tracer->module == MODULE_OURS)
		host_dump();
	for (size_t i = 0; !code && i < INSTANCE_KINDS; i++)
		if (tracer->instances[i].fs)
			code = instance_start(&tracer->instances[i],
					      tracer->cpus,
					      tracer->formats.long_size, err);
	return code;
}

/* Unloading a module takes its events away, and reloading leaves them off. */
static bool events_are_gone(struct tracer *tracer)
{
	const struct tep_event *event = tracer->canary;
	char *state;
	bool gone;

	if (!event)
		return false;
	state = instance_read(rare(tracer), "events/%s/%s/enable",
			      event->system, event->name);
	gone = !state || *state != '1';
	free(state);
	return gone;
}

void tracer_wait(struct tracer *tracer, u64 deadline, int input_fd)
{
	u64 sleep = min_u64(sub_or_zero(deadline, host_now()), LONGEST_SLEEP);
	struct timespec timeout = { .tv_nsec = (long)sleep };
	size_t count = reader_count(tracer, tracer->flying);
	struct pollfd input;
	struct pollfd *fds = count ? tracer->fds : &input;

	for (size_t i = 0; i < count; i++) {
		const struct cpu_reader *reader = reader_at(tracer, i);

		fds[i] = (struct pollfd){ reader->fd, POLLIN, 0 };
		if (reader->has_no_buffer)
			fds[i].fd = -1;
	}
	fds[count] = (struct pollfd){ input_fd, POLLIN, 0 };
	ppoll(fds, count + 1, &timeout, NULL);
	for (size_t i = 0; i < count; i++)
		if (fds[i].revents & POLLERR)
			reader_at(tracer, i)->has_no_buffer = true;

	if (host_now() >= tracer->next_check) {
		tracer->next_check = host_now() + LONGEST_SLEEP;
		tracer->module_gone |= events_are_gone(tracer);
	}
}

static void read_events(struct tracer *tracer, unsigned int which, u64 until,
			raw_fn fn, void *arg)
{
	struct annex *annex = tracer->annex;
	size_t i = which & READ_HEARD ? 0 : reader_count(tracer, false);
	u64 its_next = annex ? 0 : ~0ULL;
	struct cpu_reader *reader;
	struct heap heap = {};

	if (annex)
		annex->begin(annex, which, until);
	for (; i < reader_count(tracer, which & READ_FLOWN); i++) {
		reader = reader_at(tracer, i);
		if (cpu_reader_peek(reader))
			heap_push(&heap, reader->event.ts, reader);
	}
	while ((reader = heap_top(&heap)) && reader->event.ts <= until) {
		if (annex && its_next <= reader->event.ts)
			its_next =
				annex->read(annex, reader->event.ts, fn, arg);
		fn(&reader->event, arg);
		if (cpu_reader_next(reader))
			heap_replace_top(&heap, reader->event.ts);
		else
			heap_pop(&heap);
	}
	heap_clear(&heap);
	if (annex)
		annex->read(annex, until, fn, arg);
}

void tracer_read(struct tracer *tracer, u64 until, raw_fn fn, void *arg)
{
	read_events(tracer, READ_HEARD | (tracer->flying ? READ_FLOWN : 0),
		    until, fn, arg);
}

void tracer_read_flight(struct tracer *tracer, u64 until, raw_fn fn, void *arg)
{
	read_events(tracer, READ_FLOWN, until, fn, arg);
}

/*
 * When the module goes the kernel empties both buffers, and their statistics,
 * so how many events were still unread cannot be known. A marker gives the gap
 * a place in the trace.
 */
static void mark_unload(struct tracer *tracer, raw_fn fn, void *arg)
{
	struct json_object *values = json_object_new_object();
	struct cpu_reader *first = NULL;

	/* This file takes the lock that the kernel holds until they are empty. */
	free(instance_read(rare(tracer), "events/enable"));
	tracer_read(tracer, host_now(), fn, arg);
	values_string(values, "time", host_date(DATE_ISO).s);
	tracer_mark(tracer, "unload", values);
	json_object_put(values);
	for (size_t i = 0; !first && i < rare(tracer)->cpus; i++)
		if (cpu_reader_peek(reader_at(tracer, i)))
			first = reader_at(tracer, i);
	if (first)
		first->event.lost++;
}

void tracer_stop(struct tracer *tracer, raw_fn fn, void *arg)
{
	/* The levels at the end tell a hang from an idle spell. */
	tracer_dump(tracer);
	if (tracer->annex)
		tracer->annex->stop(tracer->annex);
	for (size_t i = INSTANCE_BULK; i < INSTANCE_KINDS; i++)
		if (tracer->instances[i].fs)
			tracefs_trace_off(tracer->instances[i].fs);
	tracer->module_gone |= events_are_gone(tracer);
	if (tracer->module_gone)
		mark_unload(tracer, fn, arg);
	tracefs_trace_off(rare(tracer)->fs);
	tracer_read(tracer, host_now(), fn, arg);
}

void tracer_free(struct tracer *tracer)
{
	if (tracer->annex)
		tracer->annex->free(tracer->annex);
	for (size_t i = INSTANCE_KINDS; i--;)
		instance_destroy(&tracer->instances[i]);
	formats_free(&tracer->formats);
	map_clear(&tracer->rules, NULL);
	free(tracer->fds);
	*tracer = (struct tracer){};
}

void tracer_mark(struct tracer *tracer, const char *kind,
		 struct json_object *values)
{
	char *pairs = values_pairs(values);
	char *line = xasprintf("rpcrdma-trace: %s %s", kind, pairs);

	tracefs_instance_file_append(rare(tracer)->fs, "trace_marker", line);
	free(line);
	free(pairs);
}

void tracer_dump(struct tracer *tracer)
{
	if (tracer->annex)
		tracer->annex->dump(tracer->annex);
	else if (tracer->module == MODULE_OURS)
		host_dump();
}

enum event_class tracer_class(const struct tracer *tracer,
			      const struct raw_event *event)
{
	const struct trace_rule *rule =
		map_get(&tracer->rules, raw_type(event));

	if (event->flown)
		return CLASS_FLIGHT;
	return rule && rule->class != CLASS_FLIGHT ? rule->class : CLASS_BULK;
}

u64 tracer_lost(const struct tracer *tracer)
{
	u64 lost = tracer->module_gone;

	if (tracer->annex)
		lost += tracer->annex->lost;
	for (size_t i = 0; i < reader_count(tracer, false); i++)
		lost += reader_at(tracer, i)->lost;
	return lost;
}
