// SPDX-License-Identifier: GPL-2.0
/*
 * Blame follows the module's rule. The first cause stands, except that the peer's
 * disconnect gives way to an error of the QP, and a close that is known only by a
 * flush waits for the drain. The probes see fewer causes, so a close for which they
 * have seen none is "unknown", and not "requested".
 */
#include <errno.h>

#include "observe/attach/dump.h"
#include "observe/attach/notes.h"
#include "observe/attach/rpcs.h"
#include "util/text.h"

static struct endpoint_text endpoint_of(const struct socket_address *socket)
{
	struct address address = {};

	if (!address_from_sockaddr(&address, socket, sizeof(*socket)))
		return (struct endpoint_text){ .host.s = "-" };
	return (struct endpoint_text){ address_host_text(&address),
				       address.port };
}

static void blame(struct link *link, u32 reason, s32 status, u32 xid)
{
	bool kills_qp = reason == RPCRDMA_CLOSE_COMPLETION_ERROR ||
			reason == RPCRDMA_CLOSE_DEVICE_REMOVAL;
	u32 before = link->blamed.what;

	if (kills_qp ? !before || before == RPCRDMA_CLOSE_PEER :
		       !before && !link->flushed)
		link->blamed = (struct mishap){ .what = reason,
						.status = status,
						.xid = xid };
}

static void put_close(struct attached *a, struct link *link)
{
	u32 reason = link->blamed.what, by = RPCRDMA_BY_LOCAL;

	if (link->state != LINK_DRAINING)
		return;
	link->state = LINK_DOWN;
	/* iWARP reports a peer's disconnect by flushing. */
	if (!reason)
		reason = link->identity.iwarp ? RPCRDMA_CLOSE_PEER :
						RPCRDMA_CLOSE_FLUSHED;
	if (reason == RPCRDMA_CLOSE_PEER)
		by = RPCRDMA_BY_PEER;
	else if (reason == RPCRDMA_CLOSE_FLUSHED)
		by = RPCRDMA_BY_UNKNOWN;
	outlet_make(&a->outlet, EV_RPCRDMA_CONN_CLOSE, NUM(link->number),
		    NUM(link->side), NUM(reason), NUM(by),
		    NUM(link->blamed.status), NUM(link->blamed.xid),
		    NUM(link->in_flight), NUM(link->identity.qpn),
		    PEER_VALUES(link));
}

/*
 * A flush makes the RPC layer close a client's connection. Where it has not, the
 * transport has closed by itself, and the flush is of its own making.
 */
static void on_close(struct attached *a, struct link *link,
		     const struct mishap *close)
{
	if (link->side == RPCRDMA_SIDE_CLIENT && !link->autoclosed &&
	    !(a->lacking & PART_AUTOCLOSE))
		link->flushed = false;
	blame(link, close->what, 0, 0);
	attached_sums(a, link);
	link->in_flight = close->in_flight;
	link->down_at = a->outlet.next.ts;
	link->state = LINK_DRAINING;
	if (link->blamed.what)
		put_close(a, link);
}

static void on_up(struct attached *a, struct link *link,
		  const struct probe_record *note)
{
	put_close(a, link);
	*link = (struct link){ .state = LINK_UP,
			       .side = link->side,
			       .number = note->number,
			       .identity = note->identity,
			       .peer = endpoint_of(&note->identity.peer),
			       .local = endpoint_of(&note->identity.local),
			       .since = link->since };
	attached_announce(a, link);
}

static void on_cm_event(struct attached *a, struct link *link,
			const struct mishap *event)
{
	struct endpoint_text peer = endpoint_of(&event->peer);
	bool up = link->state >= LINK_UP;

	outlet_make(&a->outlet, EV_RPCRDMA_CM_EVENT, NUM(up ? link->number : 0),
		    NUM(link->side), NUM(event->what), NUM(event->status),
		    STR(peer.host.s), NUM(peer.port));
	if (event->what == CM_DISCONNECTED && link->identity.iwarp)
		link->flushed = true;
	else if (event->what == CM_DISCONNECTED)
		blame(link, RPCRDMA_CLOSE_PEER, 0, 0);
	else if (event->what == CM_DEVICE_REMOVAL)
		blame(link, RPCRDMA_CLOSE_DEVICE_REMOVAL, -ENODEV, 0);
	else if (event->what == CM_ADDR_CHANGE &&
		 link->side == RPCRDMA_SIDE_CLIENT)
		blame(link, RPCRDMA_CLOSE_ADDRESS_CHANGE, -ENODEV, 0);
}

#define COMPLETION_VALUES(link, wc)                                         \
	NUM((wc)->cq_id), NUM(0), NUM((wc)->status), NUM((wc)->vendor_err), \
		NUM((link)->number), NUM(0), NUM((wc)->xid)

static void on_completion(struct attached *a, struct link *link,
			  const struct mishap *wc)
{
	bool client = link->side == RPCRDMA_SIDE_CLIENT;
	bool sent = wc->what == RPCRDMA_WORK_SEND;

	if (wc->status == WC_FLUSHED) {
		link->flushed = true;
		return;
	}
	blame(link, RPCRDMA_CLOSE_COMPLETION_ERROR, wc->status, wc->xid);
	if (!client && (sent || wc->what == RPCRDMA_WORK_RECEIVE))
		outlet_make(&a->outlet,
			    sent ? EV_SVCRDMA_WC_SEND_ERR :
				   EV_SVCRDMA_WC_RECV_ERR,
			    COMPLETION_VALUES(link, wc),
			    STR(link->peer.host.s));
	else
		outlet_make(&a->outlet,
			    client ? EV_XPRTRDMA_WC_ERR : EV_RPCRDMA_WR_ERR,
			    COMPLETION_VALUES(link, wc), NUM(wc->what),
			    NUM(link->identity.qpn), STR(link->peer.host.s));
}

/* No probe can find the slot any more. */
static void on_retired(struct attached *a, struct link *link)
{
	u32 slot = slot_of_link(a, link);

	put_close(a, link);
	attached_sums(a, link);
	*link = (struct link){};
	a->slots[slot] = (struct slot){};
	if (a->phase_hists && slot < PHASE_SLOTS_MAX)
		a->phase_hists[slot] = (struct phase_hists){};
	probes_push(a->free_slots, &slot);
}

/* Its first note may have been overwritten, so any will do. */
static void adopt(struct attached *a, struct link *link,
		  const struct probe_record *note)
{
	*link = (struct link){ .state = LINK_DOWN,
			       .side = note->side,
			       .peer.host.s = "-",
			       .local.host.s = "-",
			       .since = note->head.ts,
			       .down_at = note->head.ts };
	if (note->kind == NOTE_ADOPTED)
		link->peer = endpoint_of(&note->mishap.peer);
	a->nr_links = max_u64(a->nr_links, note->slot + 1);
}

void attached_note(struct attached *a, const struct probe_record *note)
{
	struct link *link = &a->links[note->slot];
	const struct mishap *mishap = &note->mishap;

	if (link->state == LINK_FREE)
		adopt(a, link, note);
	switch (note->kind) {
	case NOTE_UP:
		on_up(a, link, note);
		break;
	case NOTE_CM_EVENT:
		on_cm_event(a, link, mishap);
		break;
	case NOTE_COMPLETION:
		on_completion(a, link, mishap);
		break;
	case NOTE_BLAME:
		blame(link, mishap->what, 0, mishap->xid);
		break;
	case NOTE_AUTOCLOSE:
		link->autoclosed = true;
		break;
	case NOTE_CLOSE:
		if (link->state == LINK_UP)
			on_close(a, link, mishap);
		break;
	case NOTE_DRAINED:
		put_close(a, link);
		break;
	case NOTE_RETIRED:
		on_retired(a, link);
		break;
	}
}

void attached_end_closes(struct attached *a)
{
	for (u32 i = 0; i < a->nr_links; i++)
		put_close(a, &a->links[i]);
}
