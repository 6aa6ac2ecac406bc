// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glib.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "observe/attach.h"
#include "observe/attach/dump.h"
#include "observe/attach/load.h"
#include "observe/attach/notes.h"
#include "observe/attach/rpcs.h"
#include "observe/fact.h"
#include "observe/profile.h"
#include "source/bpf/rings.h"

#define MODULE_BTF "/sys/kernel/btf/rpcrdma"

/* The module's periods */
#define SUMS_PERIOD NSEC_PER_SEC
#define LEVELS_PERIOD (3 * NSEC_PER_SEC)

/* Each connection that was up before takes two notes at once. */
#define NOTES (2 * SLOTS_MAX)

/* A ring that has only the unusual RPCs is this much smaller. */
#define UNUSUAL_SHARE 8

/**
 * struct attachment - the annex
 * @heap: the rings that have a record, in the read that is under way
 * @until: where that read ends
 * @delivered: the time of the last event that was heard
 * @dump_at: when the first and the last dump that are owed were asked for, or 0
 * @overwritten: records that were lost from the rings
 */
struct attachment {
	struct annex annex;
	struct attached attached;
	struct rings rings[RING_KINDS];
	struct heap heap;
	unsigned int which;
	u64 until, delivered, next_sums, next_levels, overwritten;
	u64 dump_at[2];
	bool stopped;
};

static struct attachment *attachment_of(struct annex *annex)
{
	return (struct attachment *)annex;
}

static void begin(struct annex *annex, unsigned int which, u64 until)
{
	struct attachment *self = attachment_of(annex);

	self->which = which;
	self->until = until;
	heap_clear(&self->heap);
	if (which & READ_HEARD) {
		rings_offer(&self->rings[RING_NOTES], &self->heap);
		rings_offer(&self->rings[RING_HEARD], &self->heap);
	}
	if (which & READ_FLOWN)
		rings_offer(&self->rings[RING_FLOWN], &self->heap);
}

/* A record can be stamped a moment after its time, when later ones have been read. */
static void deliver(struct attachment *self, const struct ring *ring)
{
	const struct rings *flown = &self->rings[RING_FLOWN];
	const struct probe_record *record = (const void *)ring->record;
	struct outlet *outlet = &self->attached.outlet;
	struct raw_event *next = &outlet->next;

	next->flown = ring >= flown->list && ring < flown->list + flown->count;
	next->cpu = record->head.cpu;
	next->ts = record->head.ts;
	next->lost += ring->lost;
	outlet->pid = record->pid;
	if (self->which & READ_HEARD) {
		self->delivered = max_u64(self->delivered, next->ts);
		next->ts = self->delivered;
	}
	if (!next->flown)
		self->overwritten += ring->lost;
	if (record->kind <= RECORD_UNUSUAL)
		attached_rpc(&self->attached, record);
	else
		attached_note(&self->attached, record);
}

/* What the module does by its timers, and on a dump */
static void report(struct attachment *self, u64 now, bool dump)
{
	struct attached *a = &self->attached;

	self->delivered = max_u64(self->delivered, now);
	a->outlet.next = (struct raw_event){ .ts = self->delivered,
					     .lost = a->outlet.next.lost };
	a->outlet.pid = getpid();
	if (self->stopped && !self->dump_at[0])
		attached_end_closes(a);
	if (dump || now >= self->next_sums) {
		self->next_sums = now + SUMS_PERIOD;
		for (u32 i = 0; i < a->nr_links; i++)
			if (a->links[i].state != LINK_FREE)
				attached_sums(a, &a->links[i]);
	}
	if (dump || now >= self->next_levels) {
		self->next_levels = now + LEVELS_PERIOD;
		attached_dump(a,
			      dump ? RPCRDMA_WHY_DUMP : RPCRDMA_WHY_PERIODIC);
		self->annex.lost = self->overwritten + a->globals->untracked +
				   probes_missed(a->probes);
	}
}

static u64 deliver_until(struct attachment *self, u64 until)
{
	const struct ring *ring;

	while ((ring = heap_top(&self->heap)) && ring->record->ts <= until) {
		deliver(self, ring);
		rings_advance(&self->heap);
	}
	return ring ? ring->record->ts : ~0ULL;
}

/* A dump takes the place among the events at which it was asked for. */
static u64 read_until(struct annex *annex, u64 until, raw_fn fn, void *arg)
{
	struct attachment *self = attachment_of(annex);
	u64 next;

	self->attached.outlet.fn = fn;
	self->attached.outlet.arg = arg;
	if (!(self->which & READ_HEARD))
		return deliver_until(self, until);
	while (self->dump_at[0] && self->dump_at[0] <= until) {
		u64 when = self->dump_at[0];

		self->dump_at[0] = self->dump_at[1];
		self->dump_at[1] = 0;
		deliver_until(self, when);
		report(self, when, true);
	}
	next = deliver_until(self, until);
	self->delivered = max_u64(self->delivered, until);
	if (until == self->until)
		report(self, until, false);
	return self->dump_at[0] ? min_u64(self->dump_at[0], next) : next;
}

static void dump(struct annex *annex)
{
	u64 *dump_at = attachment_of(annex)->dump_at;

	dump_at[!!dump_at[0]] = host_now();
}

/* The probes stay until the last dump has been made, which needs their slots true. */
static void stop(struct annex *annex)
{
	attachment_of(annex)->stopped = true;
}

static void free_attachment(struct annex *annex)
{
	struct attachment *self = attachment_of(annex);

	for (enum ring_kind kind = 0; kind < RING_KINDS; kind++)
		rings_close(&self->rings[kind]);
	heap_clear(&self->heap);
	probes_free(self->attached.probes);
	free(self->attached.links);
	free(self);
}

static u32 records_in(u64 bytes)
{
	u64 records = max_u64(bytes / sizeof(struct probe_record), 2);

	return BIT(63 - __builtin_clzll(records));
}

static void lay_out(struct settings *settings, u64 buffer)
{
	struct ring_layout *rings = settings->rings;
	u32 cpus = get_nprocs();

	rings[RING_NOTES] = (struct ring_layout){ .count = 1, .size = NOTES };
	if (settings->each == RING_HEARD || settings->sums)
		rings[RING_HEARD] = (struct ring_layout){
			.count = cpus,
			.size = records_in(settings->sums ?
						   buffer / UNUSUAL_SHARE :
						   buffer),
		};
	if (settings->each == RING_FLOWN)
		rings[RING_FLOWN] = (struct ring_layout){
			.count = cpus,
			.size = records_in(buffer),
		};
	for (struct ring_layout *r = rings + 1; r < rings + RING_KINDS; r++) {
		r->first_record = r[-1].first_record + r[-1].count * r[-1].size;
		r->first_position = r[-1].first_position + r[-1].count;
	}
}

static void choose_settings(struct settings *settings, unsigned int profiles,
			    u64 buffer)
{
	const struct trace_rule *each =
		profile_rule(profiles, event_name(EV_XPRTRDMA_RPC_DONE));

	*settings = (struct settings){
		.each = RING_NONE,
		.sums = !!profile_rule(profiles, event_name(EV_RPCRDMA_STATS)),
		.phase_hists =
			!!profile_rule(profiles,
				       event_name(EV_RPCRDMA_PHASE_STATS)),
		.names = !!each,
	};
	if (each)
		settings->each = each->class == CLASS_FLIGHT ? RING_FLOWN :
							       RING_HEARD;
	for (size_t i = 0; i < sizeof(settings->buckets); i++)
		settings->buckets[i] =
			rpcrdma_bucket(bucket_limits, 10 * i + 1);
	lay_out(settings, buffer);
}

static int open_rings(struct attachment *self, const struct settings *settings,
		      struct error *err)
{
	struct probes *probes = self->attached.probes;
	const void *records = probes_share(probes, "records", err);
	const void *positions = probes_share(probes, "positions", err);

	if (!records || !positions)
		return -ENOMEM;
	for (enum ring_kind kind = 0; kind < RING_KINDS; kind++)
		rings_open(&self->rings[kind], &settings->rings[kind], records,
			   sizeof(struct probe_record), positions);
	return 0;
}

int attach(struct tracer *tracer, unsigned int profiles, struct error *err)
{
	struct settings settings;
	struct attachment *self;
	int code;

	if (access(MODULE_BTF, R_OK))
		return error_set(err, -ENOENT,
				 "the kernel has no BTF for the module (%s)",
				 MODULE_BTF);
	self = xzalloc(sizeof(*self));
	self->annex = (struct annex){ begin, read_until, dump, stop,
				      .free = free_attachment };
	self->attached.links = xzalloc(SLOTS_MAX * sizeof(struct link));
	choose_settings(&settings, profiles, tracer->buffer);
	code = attached_load(&self->attached, &settings, err);
	if (!code)
		code = open_rings(self, &settings, err);
	if (code) {
		free_attachment(&self->annex);
		return code;
	}
	self->attached.began = host_now();
	outlet_open(&self->attached.outlet, tracer, profiles,
		    self->attached.lacking);
	tracer->annex = &self->annex;
	for (u32 left = self->attached.lacking; left; left &= left - 1)
		print_note("on this kernel the probes cannot tell %s",
			   part_meaning(left));
	return 0;
}

void attach_mark(struct tracer *tracer)
{
	struct json_object *values = json_object_new_object();
	g_autofree char *lacks =
		parts_text(attachment_of(tracer->annex)->attached.lacking);

	values_string(values, "by", "bpf");
	values_known_string(values, "lacks", lacks);
	tracer_mark(tracer, "attached", values);
	json_object_put(values);
}
