// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "observe/pending.h"
#include "observe/samples.h"
#include "observe/samples/dumps.h"
#include "observe/samples/markers.h"

static void on_sample(const struct record *r)
{
	struct observed *observed = r->o->observed;
	struct state *state = sample_open(r->o->samples);

	r->o->samples->marked = true;
	record_copy(state->host, r, "host");
	record_copy(state->kernel, r, "kernel");
	record_copy(state->module, r, "module");
	if (record_says(r, "purpose", "trace"))
		return;
	observed->examined = true;
	observed->numbered |= record_says(r, "module", "ours");
	if (!observed->start)
		observed->start = r->o->now;
}

static void close_sample(struct observer *o)
{
	struct sample_tracker *t = o->samples;
	struct state *state = t->open.state;
	struct fact fact = { .kind = FACT_STATE,
			     .time = o->now,
			     .state = state };

	state->time = o->now;
	state->began = t->last.state ? t->last.state->began : o->now;
	if (o->observed->examined)
		o->observed->end = max_u64(o->observed->end, o->now);
	pending_settle(state);
	emit(o, &fact);
	sample_release(&t->last);
	t->last = t->open;
	t->open = (struct sample){};
}

void samples_note(struct observer *o, const struct event *ev, const char *kind,
		  const char *pairs)
{
	struct record r = { o, ev, .state = o->samples->open.state };
	g_autofree char *line = xstrdup(pairs ? pairs : "");
	char *rest = line, *pair;

	for (size_t n = 0; n < PAIRS_MAX && (pair = strsep(&rest, " "));) {
		const char *key = strsep(&pair, "=");

		if (!pair)
			continue;
		r.keys[n] = key;
		r.values[n++] = pair;
	}
	if (!strcmp(kind, "sample"))
		on_sample(&r);
	else if (!r.state || !o->samples->marked)
		return;
	else if (!strcmp(kind, "sampled"))
		close_sample(o);
	else
		marker_take(&r, kind);
}

static void create(struct observer *o)
{
	o->samples = xzalloc(sizeof(*o->samples));
}

/* A sample that was cut short is dropped, as what it lacks would look like news. */
static void advance(struct observer *o)
{
	const struct sample *open = &o->samples->open;

	if (open->state && !o->samples->marked &&
	    is_due(o, open->dumped, DUMP_GAP))
		close_sample(o);
}

static void destroy(struct observer *o)
{
	sample_release(&o->samples->open);
	sample_release(&o->samples->last);
	free(o->samples);
}

const struct tracker sample_tracker = {
	.follow = { [EV_RPCRDMA_PENDING] = dump_note_pending },
	.create = create,
	.advance = advance,
	.destroy = destroy,
};
