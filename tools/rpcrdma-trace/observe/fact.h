/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Facts: what a recording says happened, in terms that name no event. They are
 * all that the model knows.
 *
 * Times are nanoseconds on the recording's own clock, and 0 is "never".
 */
#ifndef OBSERVE_FACT_H
#define OBSERVE_FACT_H

#include <linux/sunrpc/rpc_rdma_trace_abi.h>

#include "observe/phases.h"
#include "observe/procedure.h"
#include "source/event.h"
#include "util/address.h"

#define DEVICE_SIZE 32

/* How long a fact is held back when what follows it may change it. */
#define HINDSIGHT NSEC_PER_SEC

enum side {
	SIDE_CLIENT = RPCRDMA_SIDE_CLIENT,
	SIDE_SERVER = RPCRDMA_SIDE_SERVER,
	SIDE_NR
};

enum basis {
	BASIS_INFERRED, /* pieced together from stock events */
	BASIS_MEASURED, /* stated by this project's module */
};

enum phase {
#define PHASE_ID(id, ...) PHASE_##id,
	PHASES(PHASE_ID, PHASE_ID, PHASE_ID) PHASE_NR
};

/* @measured_by is SIDE_NR for a phase that is derived. See phases.h. */
struct phase_type {
	enum side measured_by;
	const char *name, *where, *meaning, *stuck, *advice;
};

extern const struct phase_type phase_types[PHASE_NR];

/* Nanoseconds in each phase. One that is not in @known was not measured. */
struct phases {
	u64 ns[PHASE_NR];
	u32 known;
};

static inline bool phases_have(const struct phases *phases, enum phase phase)
{
	return phases->known & BIT(phase);
}

/* The phase that the module's events give as @number; PHASE_OTHER if none. */
enum phase phase_by_number(u64 number);

enum outcome {
	OUTCOME_UNKNOWN, /* the recording does not show the end */
	OUTCOME_DONE,
	OUTCOME_FAILED,
	OUTCOME_OPEN, /* provably under way when the recording ended */
};

/* What a Call can spend the queue phase on */
enum queue_part {
	QUEUED_CREDIT,
	QUEUED_SESSION,
	QUEUED_CONNECT,
	QUEUED_BACKOFF,
	QUEUED_NR
};

/**
 * struct rpc_fact - an RPC as one side saw it
 * @proc: NULL if unknown
 * @end: the recording's end, if the RPC is open
 * @posted: when this side last posted its Send; 0 if that was not seen
 * @at: the phase that an open RPC is in
 * @queued: nanoseconds; what is not known to be any of these is in none
 * @queue_measured: all of @queued is known; @sleeps_seen, that the session's part is
 * @process: the name of the process that made the Call, or NULL
 * @pid: that process, or on the server the nfsd thread; 0 if unknown
 * @status: 0, or the -errno with which the transport failed it
 * @result: 0, or the -errno or -nfsstat that its Reply came to
 * @call_bytes: 0 if unknown; so @reply_bytes
 * @calls: how often the client sent it; on the server, 1 once it is decoded
 * @replies: how many Replies the client matched to it
 * @timed: @start, @end and @phases are of use
 * @partial: it began before the kernel started to measure
 * @summed: it is in a FACT_SUMS too, and is stated because it is unusual
 */
struct rpc_fact {
	const struct procedure *proc;
	u64 start, end, posted;
	struct phases phases;
	u64 queued[QUEUED_NR];
	const char *process;
	enum phase at;
	enum outcome outcome;
	u32 xid, pid, uid;
	s32 status, result;
	u32 call_bytes, reply_bytes;
	u32 calls, replies;
	bool has_xid, has_uid, timed, partial, queue_measured, sleeps_seen;
	bool summed;
};

/* What some RPCs of one side add up to. Those that are partial are in no phase. */
struct sums {
	u64 of[RPCRDMA_NR_SUMS];
	struct phases phases;
};

void sums_add(struct sums *to, const struct sums *from);

/* How many of them are in the phases */
static inline u64 sums_timed(const struct sums *sums)
{
	return sub_or_zero(sums->of[RPCRDMA_SUM_RPCS],
			   sums->of[RPCRDMA_SUM_PARTIAL]);
}

static inline u64 sums_answered(const struct sums *sums)
{
	return sub_or_zero(sums->of[RPCRDMA_SUM_RPCS],
			   sums->of[RPCRDMA_SUM_FAILED]);
}

/* Each was answered at the first try, so their times say how fast the system is. */
static inline bool sums_are_steady(const struct sums *sums)
{
	return !sums->of[RPCRDMA_SUM_FAILED] &&
	       !sums->of[RPCRDMA_SUM_RETRANS] && !sums->of[RPCRDMA_SUM_BACKOFF];
}

/* The longest time in each bucket of a struct sums_fact */
extern const u64 bucket_limits[RPCRDMA_NR_BUCKETS];

/**
 * struct sums_fact - the RPCs that ended on one connection in the last @period
 * @phase: PHASE_NR; or else all is 0 but @buckets, which are of that phase's times
 * @slowest: the time of the longest of them
 * @threads: a server's, and @credits a client's; 0 if unknown
 */
struct sums_fact {
	struct sums sums;
	enum phase phase;
	u64 period, slowest;
	u32 slowest_xid, threads, credits;
	u32 buckets[RPCRDMA_NR_BUCKETS];
};

/* An RPC that is unfinished, or else a client's transport that is @connecting */
struct waiting_fact {
	struct address peer;
	u64 age;
	bool connecting;
};

/* Who a connection is. Members that are unknown are zero. */
struct conn_fact {
	u32 number; /* the module's "conn" */
	u32 qpn;
	u32 max_credits; /* the most that this end allows */
	struct address peer, local;
	char device[DEVICE_SIZE];
};

enum conn_end {
	END_CLOSED,
	END_NEVER_UP, /* a connect that failed, or a guess that was wrong */
	END_UNSEEN, /* nothing more will be said of it */
};

/**
 * struct close_fact - how a connection ended
 * @reason: RPCRDMA_CLOSE_NONE if nothing suggests a reason, good or bad
 * @in_flight: RPCs that it left unfinished
 * @xid: the RPC that caused it, or 0
 * @after_revoke: the client had just taken back an unanswered Call's memory
 */
struct close_fact {
	enum conn_end end;
	enum rpcrdma_close_reason reason;
	u32 in_flight, xid;
	bool after_revoke;
};

enum {
	LEVELS_CALLS = BIT(0), /* in_flight and credits */
	LEVELS_SEND_QUEUE = BIT(1), /* sq_used and sq_depth */
	LEVELS_PROGRESS = BIT(2), /* waiting and replies */
};

/* How full a connection is. @credits is 0 if unknown, and @replies only grows. */
struct levels_fact {
	u32 known;
	u32 in_flight, credits;
	u32 sq_used, sq_depth;
	u32 waiting, replies;
};

enum overdue_kind {
	OVERDUE_RPC,
	OVERDUE_WAIT,
	OVERDUE_CONNECT,
	OVERDUE_REPLIES, /* a connection's counters stand still */
};

/**
 * struct overdue_fact - something has gone on too long, or has stopped doing so
 * @wait: what an OVERDUE_WAIT waits for
 * @over: it has ended, or there is no longer proof that it has not
 * @peer: of an OVERDUE_CONNECT, which has no connection
 *
 * It is stated only where the end would have been recorded.
 */
struct overdue_fact {
	enum overdue_kind kind;
	enum rpcrdma_wait_kind wait;
	bool over;
	u32 xid;
	u64 since;
	struct address peer;
};

/* What each one means is in diagnose/rules.def. */
enum fault_kind {
	FAULT_NONE,
#define EVENT(...)
#define FAULT(event, flags, fault, fields) FAULT_##fault,
#include "observe/events.def"

	/* Those that are worked out from several events */
	FAULT_COMPLETION,
	FAULT_CM_EVENT,
	FAULT_CONN_LOST,
	FAULT_CONNECT_UNANSWERED,
	FAULT_CONNECT_SILENT,
	FAULT_CREDIT_WAIT,
	FAULT_SQ_WAIT,
	FAULT_MR_WAIT,
	FAULT_MR_LEAK,
	FAULT_SQ_OVER_FREE,
	FAULT_SQ_UNDER_USED,
	FAULT_RQ_OVERFULL,
	FAULT_FEW_RECEIVES,
	FAULT_RPC_FAILED,
	FAULT_RPC_RESENT,
	FAULT_WAIT_STUCK,
	FAULT_REPLIES_STUCK,
	FAULT_REPLIES_PAUSED,

	/* Those of the layers above */
	FAULT_NFS_ERROR,
	FAULT_SERVER_DELAY,
	FAULT_BACKED_OFF,
	FAULT_DENIED,
	FAULT_CALLBACK,
	FAULT_REBIND,
	FAULT_TCP,
	FAULT_TCP_MOUNT,

	/* Those that were only counted: @value times in @limit nanoseconds, or 0 */
	FAULT_COUNTED_RECONNECTS,
	FAULT_COUNTED_COMPLETION,
	FAULT_COUNTED_POST,
	FAULT_COUNTED_MAP,
	FAULT_COUNTED_PROTOCOL,
	FAULT_COUNTED_CONNECT,
	FAULT_COUNTED_SQ_FULL,

	/* Those that only a kernel log shows */
	FAULT_LOG_CLOSED,
	FAULT_LOG_STORM,
	FAULT_LOG_NO_ADDRESS,
	FAULT_LOG_NO_DRAIN,
	FAULT_LOG_UNFIT_DEVICE,
	FAULT_LOG_LISTENER_DEAD,
	FAULT_LOG_SYMBOLS,
	FAULT_LOG_CALLBACK_OVERFLOW,
	FAULT_LOG_NOT_SENT,
	FAULT_LOG_NO_REPLY,
	FAULT_LOG_TIMED_OUT,
	FAULT_LOG_ANSWERED,
	FAULT_LOG_NFS_WAIT,
	FAULT_LOG_EXPORT,
	FAULT_LOG_ASYNC_EVENT,
	FAULT_LOG_CUT_DUMP,
	FAULT_LOG_BAD_ICRC,
	FAULT_LOG_ADAPTER_FAILED,
	FAULT_LOG_LINK_DOWN,
	FAULT_LOG_IOMMU_FAULT,
	FAULT_LOG_BOUNCE_FULL,
	FAULT_LOG_DRAIN,
	FAULT_LOG_RECEIVING,
	FAULT_LOG_PINNED,
	FAULT_LOG_INVALIDATE,
	FAULT_LOG_READ_CHUNK,
	FAULT_LOG_SEND_QUEUE,
	FAULT_LOG_REMOVAL,
	FAULT_LOG_HUNG,
	FAULT_LOG_IOVA,
	FAULT_LOG_LOCKUP,
	FAULT_LOG_NO_QUEUES,
	FAULT_LOG_NO_MEMORY,
	FAULT_LOG_UNMAP_CRASH,
	FAULT_LOG_EVENT_CRASH,
	FAULT_LOG_CRASH,
	FAULT_LOG_FREED,
	FAULT_LOG_WARNING,
	FAULT_LOG_LEAK,

	/* What is wrong with the recording, or looks so */
	FAULT_GAP,
	FAULT_DAMAGE,
	FAULT_CALL_MISSING,
	FAULT_ODD_END,
	FAULT_ODD_TIME,
	FAULT_ODD_WAIT,
	FAULT_ODD_CLOSE,
	FAULT_ODD_REPLY,
};

/* Whom a kernel log shows a fault to have befallen */
enum owner {
	OWNER_TRANSPORT,
	OWNER_NFS, /* over any transport */
	OWNER_UNKNOWN, /* some user of RDMA; the fact's side means nothing */
};

/**
 * struct log_fact - what a kernel log adds to a fault; all zeroes for any other
 * @count: how often it was logged
 * @offset: where in the text
 * @before: how long it had lasted when it was logged; @after, how much longer it did
 * @since_boot: its time can be held against a trace's
 * @server_only: no NFS client does what failed
 * @qpn: 0 if unknown
 * @function: the frame that tells most of a stack; this and the rest may be ""
 * @subject: the task, server, module, event or other function that it is about
 * @detail: a driver's own code for it
 */
struct log_fact {
	u64 count, offset, before, after;
	enum owner owner;
	bool since_boot, server_only;
	u32 qpn;
	char function[64], subject[64], detail[32];
};

/**
 * struct fault_fact - something that may be trouble
 * @code: tells the sorts of a kind apart: a status, an event or a cause
 * @name: the kernel's word for @code, or for the step that failed; may be NULL
 * @work: the work request that failed, as "RDMA Read"; may be NULL
 * @proc: of the RPC that it befell; may be NULL
 * @error: -errno, or 0
 * @xid: 0 if unknown
 * @value: a level, a count or nanoseconds, by @kind
 * @limit: what @value is to be held against
 */
struct fault_fact {
	enum fault_kind kind;
	s32 code;
	const char *name, *work;
	const struct procedure *proc;
	s32 error;
	u32 xid;
	s64 value, limit;
	struct address peer;
	char device[DEVICE_SIZE];
	struct log_fact logged;
};

enum stack_source {
	STACK_PLAIN, /* a stacktrace trigger's */
	STACK_SPAN, /* the module's latency tracer's */
	STACK_IRQSOFF, /* the irqsoff tracer's, or that of one of its kin */
};

/* @what is the span, the tracer, or the event that a plain stack follows. */
struct stack_fact {
	enum stack_source source;
	char what[48];
	u64 latency;
	u32 xid;
	bool past_threshold;
	struct stack stack;
};

#define DEVICE_DETAILS_MAX 12

/*
 * A port, a GID or a failed query, whose @kind is "device", "gid" or "device_err";
 * or, in a FACT_SETTING, a "mount", a "setting" or a "counter".
 */
struct device_fact {
	const char *kind;
	unsigned int count;
	struct device_detail {
		char key[20];
		char value[100];
	} details[DEVICE_DETAILS_MAX];
};

enum fact_kind {
	FACT_CONN, /* comes first, and again when more is known */
	FACT_LEVELS,
	FACT_FLUSH,
	FACT_CLOSE, /* may come again, to correct an inferred one */
	FACT_RPC,
	FACT_SUMS,
	FACT_WAITING,
	FACT_OVERDUE,
	FACT_FAULT,
	FACT_STACK,
	FACT_DEVICE,
	FACT_SETTING,
	FACT_STATE, /* see state.h */
};

/**
 * struct fact - one fact; what it points to lasts only while it is being fed
 * @conn: a key that is never used twice in one recording, or 0 for none
 * @evidence: the event that shows it best; may be NULL
 */
struct fact {
	enum fact_kind kind;
	enum basis basis;
	enum side side;
	u64 time;
	u64 conn;
	const struct kept_event *evidence;
	union {
		const struct conn_fact *identity;
		const struct levels_fact *levels;
		const struct close_fact *close;
		const struct rpc_fact *rpc;
		const struct sums_fact *sums;
		const struct waiting_fact *waiting;
		const struct overdue_fact *overdue;
		const struct fault_fact *fault;
		const struct stack_fact *stack;
		const struct device_fact *device;
		struct state *state; /* may be kept */
	};
};

const char *side_name(enum side side);

/* The kernel's name for @evidence, or NULL if that is NULL. */
const char *evidence_name(const struct kept_event *evidence);

/* The server's time from the Call's arrival to the Reply's post. */
u64 rpc_time_before_post(const struct rpc_fact *server);

/* The bytes that @rpc carried, both ways. */
static inline u64 rpc_bytes(const struct rpc_fact *rpc)
{
	return (u64)rpc->call_bytes + rpc->reply_bytes;
}

/* Whether a port's counter of that name counts packets that were lost or sent again. */
bool counter_shows_loss(const char *name);

/* A detail's value, or "". */
const char *device_get(const struct device_fact *device, const char *key);

/* Set a detail. An empty or NULL @value is passed over, as is one too many. */
void device_set(struct device_fact *device, const char *key, const char *value);

#endif
