/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inside of an attachment: what its files share.
 */
#ifndef OBSERVE_ATTACH_ATTACHED_H
#define OBSERVE_ATTACH_ATTACHED_H

#include "observe/attach/events.h"
#include "observe/attach/shared.h"
#include "observe/kernel.h"
#include "source/bpf/probes.h"
#include "util/address.h"

struct endpoint_text {
	struct address_text host; /* "-" if unknown */
	u16 port;
};

enum link_state {
	LINK_FREE,
	LINK_DOWN,
	LINK_UP,
	LINK_DRAINING, /* it has closed, and why is not yet known */
};

/**
 * struct link - what the notes have said of the transport in one slot
 * @number: of its latest connection, as @identity is; or 0
 * @since: when its sums were last taken
 * @down_at: when it last closed, or else was first seen
 * @blamed: why its connection closes, so far; @flushed and @autoclosed are signs too
 * @replies: its count in the last dump, and @replied_at the last that showed it getting on
 */
struct link {
	enum link_state state;
	u32 side, number;
	struct identity identity;
	struct endpoint_text peer, local;
	u64 since, down_at, replied_at;
	struct mishap blamed;
	bool flushed, autoclosed;
	u32 in_flight, replies;
};

/* The probes that answer inquiries */
struct askers {
	int levels, request, queued_call, thread;
};

struct attached {
	struct probes *probes;
	struct outlet outlet;
	u64 began;
	unsigned int lacking; /* enum part's bits */

	/* The probes' memory */
	struct globals *globals;
	struct slot *slots;
	struct phase_hists *phase_hists; /* or NULL */
	int free_slots;
	struct askers ask;

	struct link *links; /* by slot */
	u32 nr_links;
};

#define PEER_VALUES(link) STR((link)->peer.host.s), NUM((link)->peer.port)
#define LOCAL_VALUES(link) STR((link)->local.host.s), NUM((link)->local.port)

static inline u32 slot_of_link(const struct attached *a,
			       const struct link *link)
{
	return link - a->links;
}

/* As the module gives a process's name */
static inline const char *clean_comm(char to[RPCRDMA_COMM_LEN],
				     const char *comm)
{
	size_t i;

	for (i = 0; i < RPCRDMA_COMM_LEN - 1 && comm[i]; i++)
		to[i] = comm[i] > ' ' && comm[i] <= '~' && comm[i] != '=' ?
				comm[i] :
				(char)'_';
	to[i] = '\0';
	return to;
}

#endif
