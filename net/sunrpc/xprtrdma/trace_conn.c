// SPDX-License-Identifier: GPL-2.0
/*
 * A connection's identity, and the list of connections.
 *
 * A connection is listed from the moment it is up until its QP has been
 * drained. Its transport, QP and device outlive that, so whoever holds the lock
 * of the list may read them.
 */
#include <linux/sunrpc/addr.h>

#include "trace.h"
#include "trace_roster.h"

static DEFINE_RPCRDMA_ROSTER(conn);
static atomic_t last_conn_id;

/* When the counter wraps, it passes through 0, which stands for none. */
static u32 new_conn_id(void)
{
	if (rpcrdma_inject(RPCRDMA_INJECT_CONN_ID_WRAP))
		atomic_set(&last_conn_id, -1);
	return atomic_inc_return(&last_conn_id) ?:
		       atomic_inc_return(&last_conn_id);
}

void rpcrdma_attempt_begin(struct rpcrdma_attempt *attempt, u8 side)
{
	*attempt = (struct rpcrdma_attempt){
		.conn = new_conn_id(),
		.side = side,
		.step = RPCRDMA_STEP_ENDPOINT,
	};
}

/* Returns 0, except where a test build is to fail this step. */
int rpcrdma_attempt_step(struct rpcrdma_attempt *attempt, u8 step)
{
	attempt->step = step;
	return rpcrdma_inject_step(attempt) ? -ENOMEM : 0;
}

void rpcrdma_attempt_failed(const struct rpcrdma_attempt *attempt,
			    const struct sockaddr *peer, int reject,
			    const char *reject_msg)
{
	char addr[INET6_ADDRSTRLEN], word[48];

	if (!trace_rpcrdma_connect_err_enabled())
		return;
	snprintf(addr, sizeof(addr), "%pISc", peer);
	strscpy(word, reject ? reject_msg : "none", sizeof(word));
	strreplace(word, ' ', '_');
	trace_rpcrdma_connect_err(attempt, addr, rpc_get_port(peer), reject,
				  word);
}

/* @conn is zeroed. */
void rpcrdma_conn_init(struct rpcrdma_conn *conn,
		       const struct rpcrdma_attempt *attempt,
		       const struct sockaddr *peer)
{
	conn->id = attempt->conn;
	conn->side = attempt->side;
	snprintf(conn->addr, sizeof(conn->addr), "%pISc", peer);
	conn->port = rpc_get_port(peer);
	spin_lock_init(&conn->blame_lock);
}

/* The counters are read without their locks: each is a true, recent value. */
void rpcrdma_conn_levels(const struct rpcrdma_conn *conn,
			 struct rpcrdma_levels *levels)
{
	if (conn->side == RPCRDMA_SIDE_CLIENT)
		xprtrdma_conn_levels(conn, levels);
	else
		svcrdma_conn_levels(conn, levels);
}

/* @id is connected, and has its QP. */
void rpcrdma_conn_list(struct rpcrdma_conn *conn, struct rdma_cm_id *id)
{
	const struct sockaddr *local =
		(const struct sockaddr *)&id->route.addr.src_addr;

	rpcrdma_details_init(conn, id);
	conn->cm_id = id;
	conn->send_cq = id->qp->send_cq->res.id;
	conn->recv_cq = id->qp->recv_cq->res.id;
	conn->qpn = id->qp->qp_num;
	snprintf(conn->local_addr, sizeof(conn->local_addr), "%pISc", local);
	conn->local_port = rpc_get_port(local);

	spin_lock(&conn_roster.lock);
	rpcrdma_roster_add(&conn_roster, &conn->node);
	conn->listed = true;
	conn->up = true;
	rpcrdma_conn_announce(conn, RPCRDMA_WHY_CONNECT, true);
	spin_unlock(&conn_roster.lock);
}

/* Stop announcing @conn. Returns false if it never came up. */
bool rpcrdma_conn_down(struct rpcrdma_conn *conn)
{
	bool was_up;

	spin_lock(&conn_roster.lock);
	was_up = conn->up;
	conn->up = false;
	conn->awaits_port = false;
	spin_unlock(&conn_roster.lock);
	return was_up;
}

void rpcrdma_conn_unlist(struct rpcrdma_conn *conn)
{
	spin_lock(&conn_roster.lock);
	if (conn->listed)
		rpcrdma_roster_del(&conn_roster, &conn->node);
	conn->listed = false;
	spin_unlock(&conn_roster.lock);
}

struct visitor {
	rpcrdma_conn_fn fn;
	void *data;
};

static bool visit(struct list_head *node, void *data)
{
	const struct visitor *visitor = data;

	return visitor->fn(list_entry(node, struct rpcrdma_conn, node),
			   visitor->data);
}

/* As rpcrdma_roster_walk() */
void rpcrdma_conns_walk(rpcrdma_conn_fn fn, void *data)
{
	struct visitor visitor = { fn, data };

	rpcrdma_roster_walk(&conn_roster, visit, &visitor);
}
