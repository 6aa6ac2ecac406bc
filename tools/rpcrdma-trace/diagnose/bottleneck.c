// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/bottleneck.h"
#include "diagnose/siblings.h"
#include "util/duration.h"

/* With fewer RPCs than this, nothing is steady enough to be called a throttle. */
#define STEADY_LEAST 32

/* Below this percentage, the time went on something that was not recorded. */
#define NAMED_LEAST 10

/* Threads are all busy at this share of their number. */
#define ALL_BUSY 0.75

/* Servers grant more session slots than this, unless they are starved of memory. */
#define FEW_SESSION_SLOTS 12

/* Retries matter from this percentage of the time, and take this many to be seen. */
#define RETRIES_SHARE 10
#define RETRIES_LEAST 3

/*
 * The connection manager's retry timeout is longer than this, and a time slice is
 * shorter. Shorter silences must be this many usual times, or this many in number.
 */
#define BEYOND_TIME_SLICE (250 * NSEC_PER_MSEC)
#define PLAIN_FACTOR 25
#define PLAIN_COUNT 32

/* A process with this many RPCs under way at once has a queue. */
#define QUEUE_DEPTH 4

/*
 * I/O this small is cut short by the mount if a process has a queue of it. Without
 * the mount's options, the queue must be deeper than asynchronous I/O keeps, or empty
 * again and again, as it does when a large read or write waits for all its parts.
 */
#define SMALL_IO 32768
#define SPLIT_DEPTH 72
#define SPLIT_SPELLS 4

/* One party makes most of the load at this percentage. */
#define MOST 75

/* A process is crowded out if its small RPCs take this many times what they can. */
#define CROWDED_FACTOR 25
#define CROWDED_SMALLER 8
#define CROWDED_LEAST 8

/**
 * struct inquiry - what the rules share
 * @text: the summary so far, as a clause
 * @time: when it first shows on the answer's connection, or 0
 */
struct inquiry {
	struct bottleneck *answer;
	const struct summary *summary;
	const struct load *load;
	const struct notes *notes;
	GString *text;
	u64 time;
};

#define say(inquiry, ...) g_string_append_printf((inquiry)->text, __VA_ARGS__)

static void name(struct inquiry *q, enum code code, u64 time)
{
	q->answer->code = code;
	q->answer->percent = MIN(percent(time, q->load->time), 100);
}

static void advise(struct inquiry *q, const char *advice)
{
	free(q->answer->advice);
	q->answer->advice = xstrdup(advice);
}

static bool is_steady(const struct inquiry *q)
{
	return q->load->steady >= STEADY_LEAST;
}

/* A port's counter of lost or repeated packets that grew during the recording */
static const struct device_note *grown_counter(const struct notes *notes,
					       bool *recorded)
{
	const struct device_note *note;

	for_each_note(note, &notes->settings, "counter") {
		if (!counter_shows_loss(device_get(&note->fact, "name")))
			continue;
		*recorded = true;
		if (note_number(note, "value") > note_number(note, "before"))
			return note;
	}
	return NULL;
}

/* Time slices that a completion thread loses to other work are of one length too. */
static bool are_retries(const struct retries *retries, bool counted)
{
	if (retries->length >= BEYOND_TIME_SLICE)
		return true;
	return !counted && (retries->length / PLAIN_FACTOR >= retries->usual ||
			    retries->count >= PLAIN_COUNT);
}

static bool find_packet_loss(struct inquiry *q)
{
	bool counted = false;
	const struct device_note *counter = grown_counter(q->notes, &counted);
	const struct load *load = q->load;
	struct retries retries;
	u64 lost;

	if (!wire_find_retries(&q->summary->wire, RETRIES_LEAST - !!counter,
			       &retries) ||
	    (!counter && !are_retries(&retries, counted)))
		return false;
	lost = retries.count * retries.length;
	if (percent(lost, load->last - load->first) < RETRIES_SHARE &&
	    percent(lost, load->time) < RETRIES_SHARE)
		return false;
	name(q, CODE_PACKET_LOSS,
	     lost * MAX(1.0, load->busy.time ?
				     (double)load->time / load->busy.time :
				     1.0));
	q->answer->conn = retries.example->conn;
	q->time = retries.example->start;
	say(q,
	    "packets are being lost: %s times a connection fell silent for about %s, where an RPC needs %s. Pauses of one length are the mark of a retry timer",
	    text_count(retries.count).s, duration_text(retries.length).s,
	    duration_text(retries.usual).s);
	if (counter) {
		say(q, ", and %s on %s rose by %s",
		    device_get(&counter->fact, "name"),
		    device_get(&counter->fact, "device"),
		    text_count(note_number(counter, "value") -
			       note_number(counter, "before"))
			    .s);
	} else if (retries.example->has_server) {
		say(q,
		    ", or else of a server that pauses; a recording there would tell");
		q->answer->other = CODE_STORAGE;
	} else if (retries.length < BEYOND_TIME_SLICE) {
		say(q,
		    ", or else of a host that is short of CPU; the ports' counters would tell");
		q->answer->other = CODE_NETWORK;
	}
	return q->answer->throttles = true;
}

static bool find_odd_connection(struct inquiry *q)
{
	struct slow_path path;

	if (!find_slow_path(q->summary, &path))
		return false;
	q->answer->conn = path.conn;
	name(q, CODE_SLOW_PATH,
	     (path.time - path.usual) * conn_stats(path.conn)->wire.count);
	say(q, "%s connection %llu, %s %s", side_name(path.conn->side),
	    path.conn->id, path.conn->side == SIDE_CLIENT ? "to" : "from",
	    address_known(conn_peer(path.conn)) ?
		    address_text(conn_peer(path.conn)).s :
		    "an unknown peer");
	if (path.conn->identity.qpn)
		say(q, " (QP %u)", path.conn->identity.qpn);
	say(q, ", spends %s an RPC on the wire, where %s other%s %s take%s %s",
	    duration_text(path.time).s, text_count(path.others).s,
	    plural(path.others),
	    path.siblings ? "between the same hosts" : "of the same server",
	    path.others == 1 ? "s" : "", duration_text(path.usual).s);
	return q->answer->throttles = true;
}

static bool mount_caps_io(const struct notes *notes, u64 size, bool *known)
{
	const struct device_note *note;

	for_each_note(note, &notes->settings, "mount") {
		*known = true;
		if (note_number(note, "rsize") == size ||
		    note_number(note, "wsize") == size)
			return true;
	}
	return false;
}

static bool looks_split(const struct share *process)
{
	return share_depth(process) >= SPLIT_DEPTH ||
	       (share_depth(process) >= QUEUE_DEPTH &&
		process->busy.spells >= SPLIT_SPELLS &&
		process->rpcs / process->busy.spells <=
			4 * share_depth(process));
}

static bool find_small_io(struct inquiry *q)
{
	const struct shares *pids = &q->load->shares[SHARE_PID];
	const struct share *top = pids->count ? pids->list[0] : NULL;
	u64 depth = top ? share_depth(top) : 0;
	u64 size = load_io_size(q->load);
	bool known = false, capped = mount_caps_io(q->notes, size, &known);

	if (!size || size > SMALL_IO || !is_steady(q) ||
	    percent(load_ios(q->load), q->load->rpcs) < MOST ||
	    (known ? !capped || (top && depth < QUEUE_DEPTH) :
		     !top || !looks_split(top)))
		return false;
	name(q, CODE_SMALL_IO, q->load->time);
	say(q, "I/O is cut into RPCs of only %s", text_size(size).s);
	if (top)
		say(q, ", and %s has about %llu of them under way at once",
		    top->name, depth);
	if (known)
		say(q, "; the mount's rsize or wsize is %llu", size);
	else
		say(q,
		    ". Either the mount's rsize or wsize is %llu, or the application asks for no more; 'nfsstat -m' would tell",
		    size);
	return true;
}

static void explain_threads(struct inquiry *q)
{
	const struct pool *pool = pools_worst(&q->summary->pools);
	u64 set = pool ? notes_setting(q->notes, pool->trace, "nfsd_threads") :
			 0;
	u64 count;

	if (!pool)
		return;
	if (!set)
		set = pool->stated;
	count = set ? set : max_u64(pool->pids.count, pool->peak);
	if (!is_steady(q) || pool->queued < pool->calls / 2) {
		say(q,
		    ". A few long waits make most of that, not a steady queue");
		advise(q, phase_types[PHASE_PICKUP].advice);
	} else if (pool_at_work(pool) >= ALL_BUSY * count ||
		   (count == 1 && (set || pool->pids.count))) {
		if (count == 1)
			say(q, ". The server ran one thread, and it was busy");
		else
			say(q, ". All %llu of the server's threads were busy",
			    count);
		q->answer->throttles = true;
	} else {
		say(q,
		    ", yet on average only %.1f of %s%llu threads were at work. The others probably lacked a CPU",
		    pool_at_work(pool), set ? "" : "at least ", count);
		advise(q,
		       "Look at the server's CPU load first. More nfsd threads help only if its CPUs have time to spare.");
	}
}

/* The client has as many credits as the server grants, up to its own slot table. */
static enum side who_limits_credits(const struct inquiry *q,
				    const struct conn *conn, u32 credits)
{
	u64 slots = conn->identity.max_credits;

	if (!slots)
		slots = notes_setting(q->notes, conn->trace,
				      "rdma_slot_table_entries");
	if (slots)
		return slots > credits ? SIDE_SERVER : SIDE_CLIENT;
	if (q->load->backlog > q->load->spent[CODE_CREDITS] / 2)
		return SIDE_CLIENT;
	return SIDE_NR;
}

static void explain_credits(struct inquiry *q)
{
	static const char *const why[] = {
		[SIDE_CLIENT] =
			"the client's sunrpc.rdma_slot_table_entries allows no more",
		[SIDE_SERVER] =
			"the server's sunrpc.svc_rdma.max_requests grants no more",
		[SIDE_NR] =
			"that is either the server's sunrpc.svc_rdma.max_requests or the client's sunrpc.rdma_slot_table_entries, whichever has that value",
	};
	static const char *const cures[] = {
		[SIDE_CLIENT] =
			"Raise sunrpc.rdma_slot_table_entries on the client. It is read when a transport is made, so unmount everything from this server and mount again.",
		[SIDE_SERVER] =
			"Raise sunrpc.svc_rdma.max_requests on the server. It is read when a connection is made, so mount again.",
	};
	struct conn *conn = q->load->credit_limited;
	u32 credits = conn ? conn->level[LEVEL_CREDITS].limit : 0;
	enum side side;

	if (!conn)
		return;
	q->answer->conn = conn;
	side = who_limits_credits(q, conn, credits);
	say(q, ". The connection has %u: %s", credits, why[side]);
	if (side != SIDE_NR)
		advise(q, cures[side]);
	q->answer->throttles = is_steady(q) && credits < AMPLE_CREDITS;
}

static void explain_session(struct inquiry *q)
{
	const struct load *load = q->load;
	double slots =
		load->busy.time ? (double)load->on_wire / load->busy.time : 0;
	u64 set = 0;

	for (unsigned int i = 0; i < q->summary->traces->count && !set; i++)
		set = notes_setting(q->notes, q->summary->traces->list[i],
				    "max_session_slots");
	say(q, ", with only about %.0f Call%s at the server at a time",
	    MAX(slots, 1), slots < 1.5 ? "" : "s");
	if (load->guessed > load->spent[CODE_SESSION_SLOTS] / 2)
		say(q,
		    ". That is inferred: credits were free, though a client with no CPU to spare would look the same");
	if (set && set <= 2 * slots + 1) {
		say(q, ". The client's nfs.max_session_slots is %llu", set);
		advise(q,
		       "Raise the nfs module's max_session_slots on the client, then unmount everything from this server and mount again.");
	} else if (set) {
		say(q,
		    ". The client would take %llu slots, so the server sets the limit",
		    set);
		advise(q,
		       "The server sizes a session by its free memory when it is made, and newer kernels grow it on demand. Give it more memory, or use NFSv3 for this load.");
	}
	q->answer->throttles = is_steady(q) && q->answer->percent >= 50 &&
			       slots < FEW_SESSION_SLOTS;
}

static void explain_network(struct inquiry *q)
{
	if (q->load->remote <= q->load->spent[CODE_NETWORK] / 2) {
		say(q, " crossing the network");
		return;
	}
	say(q,
	    " outside the client, in the network or in the server; this side cannot tell which");
	advise(q, phase_types[PHASE_REMOTE].advice);
	q->answer->other = CODE_STORAGE;
}

/* Each completes "most of the time goes". */
static const struct sink {
	enum code code;
	const char *on;
	void (*explain)(struct inquiry *q);
} sinks[] = {
	{ CODE_NETWORK, "", explain_network },
	{ CODE_NFSD_THREADS, " waiting for an nfsd thread", explain_threads },
	{ CODE_STORAGE, " in nfsd and the exported file system", NULL },
	{ CODE_CREDITS, " waiting for a credit", explain_credits },
	{ CODE_SESSION_SLOTS, " waiting for an NFSv4 session slot",
	  explain_session },
	{ CODE_SEND_QUEUE, " waiting for room in the server's Send Queue",
	  NULL },
	{ CODE_REGISTRATION,
	  " registering and invalidating the client's memory", NULL },
};

static bool find_largest(struct inquiry *q)
{
	const struct sink *largest = sinks;
	const u64 *spent = q->load->spent;

	for (size_t i = 0; i < ARRAY_SIZE(sinks); i++)
		if (spent[sinks[i].code] > spent[largest->code])
			largest = &sinks[i];
	if (percent(spent[largest->code], q->load->time) < NAMED_LEAST)
		return false;
	name(q, largest->code, spent[largest->code]);
	say(q, "%.0f%% of the RPCs' time is spent%s", q->answer->percent,
	    largest->on);
	if (largest->explain)
		largest->explain(q);
	return true;
}

/* The party that makes most of the load, where there are several; or NULL. */
static const struct share *find_hog(const struct load *load,
				    enum share_kind kind)
{
	const struct shares *shares = &load->shares[kind];

	for (unsigned int i = 0; shares->count > 1 && i < shares->count; i++)
		if (load_bytes(load) ?
			    percent(shares->list[i]->bytes, load_bytes(load)) >=
				    MOST :
			    percent(shares->list[i]->rpcs, load->rpcs) >= MOST)
			return shares->list[i];
	return NULL;
}

static void name_hog(struct inquiry *q)
{
	const struct share *hog = find_hog(q->load, SHARE_PEER);

	if (!hog)
		hog = find_hog(q->load, SHARE_PROCESS);
	if (hog && load_bytes(q->load))
		say(q, ". Of the data, %.0f%% is moved for %s",
		    percent(hog->bytes, load_bytes(q->load)), hog->name);
	else if (hog)
		say(q, ". Of the RPCs, %.0f%% are for %s",
		    percent(hog->rpcs, q->load->rpcs), hog->name);
}

static struct symptom symptom_of(const struct inquiry *q, enum code code)
{
	const struct trace *trace = q->answer->conn ?
					    q->answer->conn->trace :
					    q->summary->traces->list[0];
	struct place place = place_of(trace, q->answer->conn, NULL);
	struct symptom symptom =
		symptom_at(code, &place,
			   q->time ? q->time : trace->observed.start);

	symptom.until = trace->observed.end;
	symptom.severity = SEVERITY_WARNING;
	return symptom;
}

/* Waiting in the hog's queue makes a small RPC about as slow as the hog's own. */
static bool waits_behind(const struct share *other, const struct share *hog)
{
	return share_depth(hog) >= QUEUE_DEPTH &&
	       other->worst_at > hog->first &&
	       other->worst_at < hog->busy.until &&
	       other->rpcs >= CROWDED_LEAST &&
	       other->longest / CROWDED_FACTOR >= other->quickest &&
	       other->longest >= hog->time / hog->rpcs / 2 &&
	       other->longest <= 2 * hog->longest &&
	       other->bytes / other->rpcs * CROWDED_SMALLER <=
		       hog->bytes / hog->rpcs;
}

static void find_crowding(const struct inquiry *q, struct findings *findings)
{
	const struct shares *shares = &q->load->shares[SHARE_PROCESS];
	const struct share *hog = find_hog(q->load, SHARE_PROCESS);
	struct symptom symptom = symptom_of(q, CODE_CROWDED_OUT);

	for (unsigned int i = 0; hog && hog->bytes && i < shares->count; i++) {
		const struct share *other = shares->list[i];

		if (!waits_behind(other, hog))
			continue;
		findings_add(
			findings, &symptom,
			xasprintf(
				"the process %s moves %.0f%% of the data, and %s waits behind it: its small RPCs took up to %s, though they need only %s",
				hog->name,
				percent(hog->bytes, load_bytes(q->load)),
				other->name, duration_text(other->longest).s,
				duration_text(other->quickest).s));
		return;
	}
}

void find_bottleneck(struct bottleneck *bottleneck, struct findings *findings,
		     const struct summary *summary, const struct notes *notes)
{
	struct inquiry q = { bottleneck, summary, &summary->load,
			     .notes = notes };
	struct symptom symptom;

	bottleneck->other = CODE_NR;
	if (!q.load->time)
		return;
	q.text = g_string_new(NULL);
	if (!find_packet_loss(&q) && !find_odd_connection(&q) &&
	    !find_small_io(&q) && !find_largest(&q)) {
		g_string_free(q.text, true);
		return;
	}
	if (!bottleneck->advice)
		advise(&q, code_types[bottleneck->code].advice);
	name_hog(&q);

	symptom = symptom_of(&q, bottleneck->code);
	symptom.advice = bottleneck->advice;
	if (bottleneck->throttles)
		findings_add_throttle(findings, &symptom, xstrdup(q.text->str));
	else
		find_crowding(&q, findings);
	symptom_say(&symptom, g_string_free(q.text, false));
	bottleneck->summary = symptom.text;
}

void bottleneck_release(struct bottleneck *bottleneck)
{
	free(bottleneck->summary);
	free(bottleneck->advice);
}
