/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The few ONC RPC (RFC 5531) and NFS (RFC 1813, RFC 8881) messages that the
 * peer writes or looks into. Each cursor starts at the RPC message's xid.
 */
#ifndef PEER_NFS_H
#define PEER_NFS_H

#include <stdbool.h>

#include "xdr.h"

#define NFS_TCP_PORT 2049

enum rpc_accept_stat {
	RPC_SUCCESS = 0,
	RPC_GARBAGE_ARGS = 4
};

enum nfs3_proc {
	NFS3_NULL = 0,
	NFS3_READ = 6,
	NFS3_WRITE = 7
};

struct nfs_file {
	uint32_t length;
	uint8_t handle[64];
};

/* A WRITE ends where its @count bytes of data would start. */
void nfs3_put_call(struct xdr *xdr, uint32_t xid, enum nfs3_proc proc,
		   const struct nfs_file *file, uint32_t count);
bool nfs3_is_read(struct xdr call);

/* Moves to the data of a READ Reply and returns its length, 0 on an error. */
uint32_t nfs3_seek_read_data(struct xdr *reply);

/* Linux takes the handle that NFSv4 gives in NFSv3 too, so no MOUNT is due. */
void nfs4_put_lookup(struct xdr *xdr, uint32_t xid, const char *name);
void nfs4_get_lookup(struct xdr *reply, struct nfs_file *file);

/* Two Calls that give the connection a backchannel. */
void nfs4_put_exchange_id(struct xdr *xdr, uint32_t xid);
void nfs4_put_create_session(struct xdr *xdr, uint32_t xid,
			     struct xdr *exchange_id_reply);
void nfs4_get_create_session(struct xdr *reply);

void nfs4_put_callback(struct xdr *xdr, uint32_t xid);
void rpc_put_reply(struct xdr *xdr, uint32_t xid, enum rpc_accept_stat stat);
bool rpc_is_reply(struct xdr message);

#endif
