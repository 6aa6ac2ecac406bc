/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers of the kernel's RDMA core and of NFS that rules depend on. They are part
 * of an interface or a protocol, and never change.
 */
#ifndef OBSERVE_KERNEL_H
#define OBSERVE_KERNEL_H

#define NFS_RDMA_PORT 20049

/* enum ib_wc_status */
enum {
	WC_SUCCESS = 0,
	WC_LOC_LEN_ERR = 1,
	WC_LOC_QP_OP_ERR = 2,
	WC_LOC_PROT_ERR = 4,
	WC_FLUSHED = 5,
	WC_MW_BIND_ERR = 6,
	WC_BAD_RESP_ERR = 7,
	WC_LOC_ACCESS_ERR = 8,
	WC_REM_INV_REQ_ERR = 9,
	WC_REM_ACCESS_ERR = 10,
	WC_REM_OP_ERR = 11,
	WC_RETRY_EXC_ERR = 12,
	WC_RNR_RETRY_EXC_ERR = 13,
	WC_REM_ABORT_ERR = 16,
	WC_GENERAL_ERR = 21,
};

/* enum ib_wc_opcode */
enum {
	WC_SEND = 0,
	WC_RDMA_WRITE = 1,
};

/* enum rdma_cm_event_type */
enum {
	CM_ADDR_ERROR = 1,
	CM_ROUTE_ERROR = 3,
	CM_CONNECT_REQUEST = 4,
	CM_CONNECT_ERROR = 6,
	CM_UNREACHABLE = 7,
	CM_REJECTED = 8,
	CM_ESTABLISHED = 9,
	CM_DISCONNECTED = 10,
	CM_DEVICE_REMOVAL = 11,
	CM_ADDR_CHANGE = 14,
	CM_TIMEWAIT_EXIT = 15,
};

/* The status of CM_REJECTED when a listener has refused */
#define CM_REJECT_BY_CONSUMER 28

/* nfsd's state for a client whose callback got no Reply, or a bad one */
#define NFSD4_CB_FAULT 3

/* enum ib_event_type */
enum {
	IB_CQ_ERR = 0,
	IB_QP_FATAL = 1,
	IB_QP_REQ_ERR = 2,
	IB_QP_ACCESS_ERR = 3,
	IB_PATH_MIG_ERR = 7,
	IB_DEVICE_FATAL = 8,
	IB_PORT_ERR = 10,
};

/* Errors that the C library does not name */
#define KERNEL_ERRORS(X)                                           \
	X(KERNEL_ERESTARTSYS, 512, "ERESTARTSYS")                  \
	X(NFS_EBADHANDLE, 521, "NFS3ERR_BADHANDLE")                \
	X(NFS_ESERVERFAULT, 526, "NFS3ERR_SERVERFAULT")            \
	X(NFS_EJUKEBOX, 528, "NFS3ERR_JUKEBOX")                    \
	X(NFS4ERR_BADHANDLE, 10001, "NFS4ERR_BADHANDLE")           \
	X(NFS4ERR_NOTSUPP, 10004, "NFS4ERR_NOTSUPP")               \
	X(NFS4ERR_SERVERFAULT, 10006, "NFS4ERR_SERVERFAULT")       \
	X(NFS4ERR_DELAY, 10008, "NFS4ERR_DELAY")                   \
	X(NFS4ERR_GRACE, 10013, "NFS4ERR_GRACE")                   \
	X(NFS4ERR_DENIED, 10010, "NFS4ERR_DENIED")                 \
	X(NFS4ERR_EXPIRED, 10011, "NFS4ERR_EXPIRED")               \
	X(NFS4ERR_WRONGSEC, 10016, "NFS4ERR_WRONGSEC")             \
	X(NFS4ERR_STALE_CLIENTID, 10022, "NFS4ERR_STALE_CLIENTID") \
	X(NFS4ERR_STALE_STATEID, 10023, "NFS4ERR_STALE_STATEID")   \
	X(NFS4ERR_OLD_STATEID, 10024, "NFS4ERR_OLD_STATEID")       \
	X(NFS4ERR_BAD_STATEID, 10025, "NFS4ERR_BAD_STATEID")       \
	X(NFS4ERR_BADSESSION, 10052, "NFS4ERR_BADSESSION")         \
	X(NFS4ERR_BADSLOT, 10053, "NFS4ERR_BADSLOT")               \
	X(NFS4ERR_SEQ_MISORDERED, 10063, "NFS4ERR_SEQ_MISORDERED") \
	X(NFS4ERR_RETRY_UNCACHED_REP, 10068, "NFS4ERR_RETRY_UNCACHED_REP")

#define KERNEL_ERROR(constant, number, name) constant = (number),
enum {
	KERNEL_ERRORS(KERNEL_ERROR)
};

/* Offsets in the last 16 bytes of struct mlx5_err_cqe, and the kinds in its last */
#define MLX5_VENDOR 6
#define MLX5_SYNDROME 7
#define MLX5_OPCODE 8
#define MLX5_QP 9
#define MLX5_KIND 15
#define MLX5_SEND_QUEUE 0xd
#define MLX5_RECEIVE_QUEUE 0xe

#endif
