// SPDX-License-Identifier: GPL-2.0
#include "nfs.h"

#define RPC_VERSION 2
#define NFS_PROGRAM 100003
#define NFS3_FATTR_SIZE 84
#define NFS3_FILE_SYNC 2
#define NFS4_COMPOUND 1
#define NFS4_CALLBACK_PROGRAM 0x40000000
#define NFS4_SESSION_BACK_CHANNEL 2
#define NFS4_SESSION_ID_SIZE 16

enum {
	RPC_CALL,
	RPC_REPLY
};
enum {
	AUTH_NONE,
	AUTH_SYS
};
enum {
	OP_GETFH = 10,
	OP_LOOKUP = 15,
	OP_PUTROOTFH = 24,
	OP_EXCHANGE_ID = 42,
	OP_CREATE_SESSION = 43,
};

static void put_call(struct xdr *xdr, uint32_t xid, uint32_t program,
		     uint32_t version, uint32_t proc)
{
	/* Stamp, machine name, uid, gid and groups: root, with no name. */
	static const uint32_t root[5];

	xdr_put(xdr, xid);
	xdr_put(xdr, RPC_CALL);
	xdr_put(xdr, RPC_VERSION);
	xdr_put(xdr, program);
	xdr_put(xdr, version);
	xdr_put(xdr, proc);
	xdr_put(xdr, proc ? AUTH_SYS : AUTH_NONE);
	xdr_put_opaque(xdr, root, proc ? sizeof(root) : 0);
	xdr_put(xdr, AUTH_NONE);
	xdr_put(xdr, 0);
}

void rpc_put_reply(struct xdr *xdr, uint32_t xid, enum rpc_accept_stat stat)
{
	xdr_put(xdr, xid);
	xdr_put(xdr, RPC_REPLY);
	/* Accepted, with an empty AUTH_NONE verifier. */
	xdr_put_zeros(xdr, 3 * XDR_UNIT);
	xdr_put(xdr, stat);
}

bool rpc_is_reply(struct xdr message)
{
	xdr_get(&message);
	return xdr_get(&message) == RPC_REPLY;
}

/* Steps over the Reply's header and returns the NFS status. */
static uint32_t get_status(struct xdr *reply)
{
	xdr_take(reply, 2 * XDR_UNIT);
	if (xdr_get(reply))
		errx(1, "the NFS server denied a Call");
	xdr_get(reply);
	xdr_skip_opaque(reply);
	if (xdr_get(reply))
		errx(1, "the NFS server did not execute a Call");
	return xdr_get(reply);
}

void nfs3_put_call(struct xdr *xdr, uint32_t xid, enum nfs3_proc proc,
		   const struct nfs_file *file, uint32_t count)
{
	put_call(xdr, xid, NFS_PROGRAM, 3, proc);
	if (proc == NFS3_NULL)
		return;
	xdr_put_opaque(xdr, file->handle, file->length);
	xdr_put64(xdr, 0);
	xdr_put(xdr, count);
	if (proc == NFS3_WRITE) {
		xdr_put(xdr, NFS3_FILE_SYNC);
		xdr_put(xdr, count);
	}
}

bool nfs3_is_read(struct xdr call)
{
	xdr_take(&call, 3 * XDR_UNIT);
	return xdr_get(&call) == NFS_PROGRAM && xdr_get(&call) == 3 &&
	       xdr_get(&call) == NFS3_READ;
}

uint32_t nfs3_seek_read_data(struct xdr *reply)
{
	uint32_t status = get_status(reply);

	if (xdr_get(reply))
		xdr_take(reply, NFS3_FATTR_SIZE);
	if (status)
		return 0;
	xdr_take(reply, 2 * XDR_UNIT); /* count, eof */
	return xdr_get(reply);
}

static void put_compound(struct xdr *xdr, uint32_t xid, uint32_t minor,
			 uint32_t operations)
{
	put_call(xdr, xid, NFS_PROGRAM, 4, NFS4_COMPOUND);
	xdr_put(xdr, 0); /* no tag */
	xdr_put(xdr, minor);
	xdr_put(xdr, operations);
}

/* Moves to the last operation's result. The others must have none. */
static void seek_last_result(struct xdr *reply, const char *what)
{
	uint32_t status = get_status(reply);

	if (status)
		errx(1, "%s failed with NFS status %u", what, status);
	xdr_skip_opaque(reply);
	xdr_take(reply, (size_t)xdr_get(reply) * 2 * XDR_UNIT);
}

void nfs4_put_lookup(struct xdr *xdr, uint32_t xid, const char *name)
{
	put_compound(xdr, xid, 0, 3);
	xdr_put(xdr, OP_PUTROOTFH);
	xdr_put(xdr, OP_LOOKUP);
	xdr_put_opaque(xdr, name, strlen(name));
	xdr_put(xdr, OP_GETFH);
}

void nfs4_get_lookup(struct xdr *reply, struct nfs_file *file)
{
	seek_last_result(reply, "looking the file up");
	file->length = xdr_get(reply);
	if (file->length > sizeof(file->handle))
		errx(1, "the file's handle is too long for NFSv3");
	memcpy(file->handle, xdr_take(reply, file->length), file->length);
}

void nfs4_put_exchange_id(struct xdr *xdr, uint32_t xid)
{
	put_compound(xdr, xid, 1, 1);
	xdr_put(xdr, OP_EXCHANGE_ID);
	xdr_put64(xdr, xid); /* verifier */
	xdr_put_opaque(xdr, &xid, sizeof(xid)); /* owner */
	/* No flags, state protection or implementation id. */
	xdr_put_zeros(xdr, 3 * XDR_UNIT);
}

static void put_channel(struct xdr *xdr)
{
	xdr_put(xdr, 0); /* header padding */
	xdr_put(xdr, 4096); /* largest Call */
	xdr_put(xdr, 4096); /* largest Reply */
	xdr_put(xdr, 0); /* largest cached Reply */
	xdr_put(xdr, 2); /* operations */
	xdr_put(xdr, 1); /* slots */
	xdr_put(xdr, 0); /* no RDMA Read depth */
}

void nfs4_put_create_session(struct xdr *xdr, uint32_t xid,
			     struct xdr *exchange_id_reply)
{
	seek_last_result(exchange_id_reply, "EXCHANGE_ID");
	put_compound(xdr, xid, 1, 1);
	xdr_put(xdr, OP_CREATE_SESSION);
	xdr_put64(xdr, xdr_get64(exchange_id_reply)); /* client id */
	xdr_put(xdr, xdr_get(exchange_id_reply)); /* sequence */
	xdr_put(xdr, NFS4_SESSION_BACK_CHANNEL);
	put_channel(xdr);
	put_channel(xdr);
	xdr_put(xdr, NFS4_CALLBACK_PROGRAM);
	xdr_put(xdr, 1); /* one security flavour */
	xdr_put(xdr, AUTH_NONE);
}

void nfs4_get_create_session(struct xdr *reply)
{
	seek_last_result(reply, "CREATE_SESSION");
	xdr_take(reply, NFS4_SESSION_ID_SIZE + XDR_UNIT);
	if (!(xdr_get(reply) & NFS4_SESSION_BACK_CHANNEL))
		errx(1, "the session has no backchannel");
}

void nfs4_put_callback(struct xdr *xdr, uint32_t xid)
{
	put_call(xdr, xid, NFS4_CALLBACK_PROGRAM, 1, 0);
}
