/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A state is what one sample of a machine showed. Each of its items says since
 * when it has been as it is, which is all that tells a hang from a busy moment.
 */
#ifndef OBSERVE_STATE_H
#define OBSERVE_STATE_H

#include "observe/fact.h"
#include "source/system/snapshot.h"

/* Of each kind; the rest are counted as unlisted. */
#define STATE_ITEMS_MAX 16384

#define MOUNT_POINT_SIZE 256
#define NETDEV_SIZE 16

enum item_kind {
	ITEM_PENDING,
	ITEM_SPARE, /* an RPC that a better record stands for, or that is not ours */
	ITEM_TRANSPORT,
	ITEM_THREAD,
	ITEM_ENDPOINT,
	ITEM_PORT,
	ITEM_ROUTE,
	ITEM_MOUNT,
	ITEM_ADDRESS,
	ITEM_MISMATCH,
	ITEM_UNREAD,
	ITEM_NR
};

/**
 * struct item - the first member of each structure below
 * @since: it has been so from then, or longer, until @time
 * @basis: if it is measured, @since is exact
 */
struct item {
	struct item *next;
	u64 since, time;
	enum basis basis;
	struct kept_event *evidence;
};

/**
 * struct pending - an RPC that has not ended
 * @queued: what it waits for in PHASE_QUEUE, or QUEUED_NR
 * @xid: 0 if it has none yet; likewise @conn and @pid if they are unknown
 * @proc: this and @process may be NULL
 * @mount: "" if it is unknown; likewise @dev, the mount's device number
 * @left: how much of the mount's timeo it has left; 0 if unknown
 */
struct pending {
	struct item item;
	enum side side;
	enum phase at;
	enum queue_part queued;
	u32 xid, conn, pid;
	const struct procedure *proc;
	const char *process;
	struct address peer;
	char mount[MOUNT_POINT_SIZE], dev[24];
	u64 left;
};

enum transport_stage {
	TRANSPORT_CONNECTED,
	TRANSPORT_CONNECTING,
	TRANSPORT_CLOSING,
};

/**
 * struct transport - a client's way to a server; @since is when it last got on
 * @queued: how many RPCs are on it
 * @step: with @status, how the latest attempt to connect failed, if it is measured
 */
struct transport {
	struct item item;
	struct address peer;
	enum transport_stage stage;
	u32 queued;
	enum rpcrdma_step step;
	s32 status;
};

enum thread_role {
	THREAD_NFSD,
	THREAD_KERNEL,
	THREAD_USER
};

/* What a thread sleeps in */
enum sleep {
	SLEEP_UNKNOWN, /* its stack could not be read */
	SLEEP_NONE, /* it runs, or waits for work */
	SLEEP_FROZEN,
	SLEEP_FROZEN_EXPORT,
	SLEEP_EXPORT,
	SLEEP_UPCALL,
	SLEEP_TRANSPORT,
	SLEEP_DRAIN,
	SLEEP_PINNED,
	SLEEP_NFS, /* anywhere else in the server or the client */
};

/**
 * struct thread - one of nfsd's, or one that waits in NFS; @since is when it last ran
 * @mount_id: of the file that it works on; 0 if unknown
 * @runnable: it is shown so, and may only just have been woken
 * @stack: functions, innermost first, with commas between
 */
struct thread {
	struct item item;
	u32 pid, mount_id;
	const char *name;
	enum thread_role role;
	enum sleep sleep;
	bool runnable;
	char stack[];
};

/* A listener, or one end of a connection. It is @up once it can carry RPCs. */
struct endpoint {
	struct item item;
	struct address local, peer;
	char device[DEVICE_SIZE];
	bool listens, up;
};

enum port_count {
	COUNT_PACKETS, /* sent */
	COUNT_LOSSES,
	COUNT_REJECTS, /* of this host's connects */
	COUNT_RECEIPTS, /* for a connect that the peer has yet to accept */
	COUNT_NR
};

/* @grown is the growth of @counts from @since. */
struct port {
	struct item item;
	char device[DEVICE_SIZE], netdev[NETDEV_SIZE];
	u32 number;
	bool down, has_cm;
	u64 counts[COUNT_NR], grown[COUNT_NR];
};

/**
 * struct route - the way to a server
 * @wanted: it is meant to be reached over RDMA
 * @no_neighbour: the next hop does not answer
 * @netdevs: the link and those beneath it, with commas; "" if there is no route
 */
struct route {
	struct item item;
	struct address server;
	bool wanted, ipoib, no_neighbour;
	char netdevs[16 * NETDEV_SIZE];
};

struct mount {
	struct item item;
	char point[MOUNT_POINT_SIZE], dev[24];
	struct address server;
	bool rdma, has_sessions;
	u32 id;
	u64 rsize, wsize, timeout;
};

struct own_address {
	struct item item;
	struct address address;
};

/* The module that would be loaded wants another @symbol than @provider has. */
struct mismatch {
	struct item item;
	char symbol[64], provider[256];
};

/* A source that was @late, or was @denied, or else is not there */
struct unread {
	struct item item;
	enum state_source source;
	bool late, denied;
};

enum limit {
	LIMIT_THREADS,
	LIMIT_SERVER_CREDITS,
	LIMIT_CLIENT_CREDITS,
	LIMIT_SESSION_SLOTS,
	LIMIT_NR
};

/**
 * struct state - it is shared, and does not change once it has been a fact
 * @began: when the recording's first sample ended; @time is when this one did
 * @read: a bit for each source that gave all that it has
 * @limits: 0 if unknown
 * @listeners_known: @rdma_ports has nfsd's ports for RDMA, up to a 0
 * @unlisted: how many items were left out at a limit
 */
struct state {
	char host[68], kernel[68], module[8];
	u64 began, time, unlisted;
	u32 read;
	u64 limits[LIMIT_NR];
	bool listeners_known;
	u16 rdma_ports[8];
	struct item_list {
		struct item *first, *last;
		unsigned int count;
	} items[ITEM_NR];
	unsigned int users;
};

#define for_each_item(each, state, kind)                          \
	for ((each) = (void *)(state)->items[kind].first; (each); \
	     (each) = (void *)(each)->item.next)

/* Point *@slot at @state, which then lasts. Either may be NULL. */
void state_keep(struct state **slot, struct state *state);

/* Append @item, which is from malloc(). Past the limit, free it and return false. */
bool state_add(struct state *state, enum item_kind kind, struct item *item);

static inline u64 item_age(const struct item *item)
{
	return sub_or_zero(item->time, item->since);
}

/* Whether @rpc, @transport or @thread has not got on for @patience. */
bool pending_is_stuck(const struct pending *rpc, u64 patience);
bool transport_is_stuck(const struct transport *transport, u64 patience);
bool thread_is_stuck(const struct thread *thread, u64 patience);

/* Whether anything is stuck that has been so since @before or earlier. */
bool state_has_hang(const struct state *state, u64 patience, u64 before);

/* Whether it has an RDMA mount, a transport or a listener. */
bool state_uses_rdma(const struct state *state);

bool state_owns(const struct state *state, const struct address *address);

/* Whether nfsd has an RDMA listener on @port, or with 0 on any. */
bool state_listens(const struct state *state, u16 port);

/* Whether some transport to @server is at @stage, and has RPCs unless it is connected. */
bool state_has_transport(const struct state *state,
			 const struct address *server,
			 enum transport_stage stage);

#endif
