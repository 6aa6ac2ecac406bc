// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/utsname.h>

#include "cmd/tracing.h"
#include "observe/attach.h"
#include "util/stop.h"

#define SAMPLE_PATIENCE (5 * NSEC_PER_SEC)

int tracing_check(bool can_wait, struct error *err)
{
	/* Asked first, as the module may finish loading in between. */
	bool waits = can_wait && !host_module_is_live();
	const struct obstacle *obstacle;
	size_t cursor = 0;

	while ((obstacle = host_next_obstacle(&cursor)))
		if (!waits || !obstacle->of_module)
			return error_set(err, -ENODEV, "%s; %s",
					 obstacle->cause, obstacle->cure);
	return 0;
}

static int attach_probes(struct tracing *tracing, unsigned int profiles,
			 struct error *err)
{
	struct error why;
	int code;

	if (tracing->tracer.module != MODULE_STOCK ||
	    tracing->attach == ATTACH_NONE)
		return 0;
	code = attach(&tracing->tracer, profiles, &why);
	if (code && tracing->attach == ATTACH_BPF)
		return error_set(err, code, "cannot attach probes: %s",
				 why.text);
	if (code)
		print_note("going on without probes: %s", why.text);
	return 0;
}

int tracing_start(struct tracing *tracing, struct error *err)
{
	struct tracer *tracer = &tracing->tracer;
	unsigned int profiles = BIT(tracing->profile) | tracing->further;
	int code = tracing_check(tracing->needs_no_module, err);

	if (!code)
		code = tracer_open(tracer, tracing->buffer, err);
	if (!code)
		code = attach_probes(tracing, profiles, err);
	if (!code && tracing->profile == PROFILE_WATCH &&
	    tracer->module == MODULE_OURS)
		code = tracer_add_flight(tracer, err);
	/* Stock events need the names, and a recording is better for them. */
	if (!code && tracing->profile >= PROFILE_WATCH &&
	    profile_can_sum(tracer))
		tracer_forgo_names(tracer);
	for (size_t i = 0; !code && i < tracing->extra_count; i++)
		code = profile_enable_extra(tracer, tracing->extra[i], err);
	if (!code)
		code = profile_enable(tracer, profiles, err);
	return code ? code : tracer_start(tracer, err);
}

static void mark(const char *kind, struct json_object *values, void *tracer)
{
	tracer_mark(tracer, kind, values);
}

void tracing_sample(struct tracing *tracing)
{
	tracing->snapshot.fn = mark;
	tracing->snapshot.arg = &tracing->tracer;
	snapshot_sample(&tracing->snapshot, PURPOSE_TRACE, SAMPLE_PATIENCE);
	tracer_dump(&tracing->tracer);
}

void tracing_describe(struct tracing *tracing)
{
	struct json_object *values = json_object_new_object();
	struct tracer *tracer = &tracing->tracer;
	struct utsname uts;

	uname(&uts);
	values_string(values, "command", tracing->command);
	values_string(values, "profile", profile_names[tracing->profile]);
	values_string(values, "module", module_kind_name(tracer->module));
	values_string(values, "kernel", uts.release);
	values_string(values, "time", host_date(DATE_ISO).s);
	tracer_mark(tracer, "start", values);
	json_object_put(values);
	if (tracer->annex)
		attach_mark(tracer);

	tracing_sample(tracing);
}

void tracing_await_devices(struct tracing *tracing, raw_fn fn, void *arg)
{
	struct tracer *tracer = &tracing->tracer;

	while (snapshot_is_running(&tracing->snapshot) && !stop_requested()) {
		tracer_read(tracer, host_now(), fn, arg);
		tracer_wait(tracer, host_now() + SNAPSHOT_POLL, -1);
	}
}

void tracing_end(struct tracing *tracing)
{
	snapshot_end(&tracing->snapshot);
	tracer_free(&tracing->tracer);
}
