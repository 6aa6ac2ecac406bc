/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The members that the probes read of the kernel's structures. The loader finds
 * each by name in the running kernel's BTF, so order and neighbours mean nothing.
 */
#ifndef OBSERVE_ATTACH_PROBES_KERNEL_H
#define OBSERVE_ATTACH_PROBES_KERNEL_H

#include <linux/bpf.h>
#include <stdbool.h>
#include <stddef.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#include "observe/kernel.h"

/* Numbers that are the same in every kernel */
#define EIO 5
#define ENOTCONN 107
#define ECANCELED 125
#define IPPROTO_LAST 255 /* a server's RDMA request has a protocol above any */
#define XPRT_TRANSPORT_RDMA 256
#define XPRT_CONNECTED 1
#define XPRT_CONNECTING 2
#define RPC_CWNDSHIFT 8
#define RPC_TASK_NEED_XMIT 3
#define RPC_TASK_SENT 0x800
#define XPT_CLOSE 2
#define XPT_OLD 9
#define RDMA_NODE_RNIC 4
#define NFS4_OP_BIND_CONN_TO_SESSION 52 /* its row in mountstats */

#pragma clang attribute push(__attribute__((preserve_access_index)), \
			     apply_to = record)

struct list_head {
	struct list_head *next;
};

struct atomic {
	int counter;
};

struct wait_queue_head {
	struct list_head head;
};

struct cred {
	struct {
		__u32 val;
	} fsuid;
};

struct task_struct {
	int pid;
	unsigned long nvcsw;
	struct task_struct *group_leader;
	char comm[16];
};

struct __kernel_sockaddr_storage {
	unsigned short ss_family;
};

/* The RDMA core */

struct rdma_restrack_entry {
	const char *kern_name;
	__u32 id;
};

struct ib_device {
	char name[64];
	__u8 node_type;
};

struct ib_cqe {
	void *done;
};

enum ib_wc_status {
	IB_WC_SUCCESS
};
enum ib_wc_opcode {
	IB_WC_SEND
};

struct ib_wc {
	__u64 wr_id;
	enum ib_wc_status status;
	enum ib_wc_opcode opcode;
	__u32 vendor_err;
};

struct ib_cq {
	void *cq_context;
	int cqe;
	struct ib_wc *wc;
	struct rdma_restrack_entry res;
};

struct ib_qp {
	struct ib_cq *send_cq, *recv_cq;
	__u32 qp_num;
};

struct ib_send_wr {
	__u64 wr_id;
};

struct rdma_cm_id {
	struct ib_device *device;
	void *context;
	struct ib_qp *qp;
	struct {
		struct {
			struct __kernel_sockaddr_storage src_addr, dst_addr;
		} addr;
	} route;
};

/* It begins with its struct rdma_cm_id. */
struct rdma_id_private {
	struct list_head device_item;
	struct rdma_restrack_entry res;
};

enum rdma_cm_event_type {
	RDMA_CM_EVENT_ADDR_RESOLVED
};

struct rdma_cm_event {
	enum rdma_cm_event_type event;
	int status;
};

/* It begins with its place in the list of them. */
struct cma_device {
	struct list_head id_list;
};

/* The RPC client */

struct kvec {
	void *iov_base;
	unsigned long iov_len;
};

struct xdr_buf {
	struct kvec head[1], tail[1];
	unsigned int page_len, len;
};

struct xdr_stream {
	__u32 *p;
};

struct rpc_wait_queue {
	unsigned int qlen;
	const char *name;
};

struct xprt_class {
	int ident;
};

struct rpc_xprt {
	struct __kernel_sockaddr_storage addr;
	unsigned long cong, cwnd, state, idle_timeout, last_used;
	unsigned int connect_cookie;
	struct rpc_wait_queue sending, pending, backlog;
	struct {
		unsigned long sends, recvs;
	} stat;
	const struct xprt_class *xprt_class;
};

struct rpc_clnt {
	__u32 cl_prog, cl_vers;
};

struct rpc_procinfo {
	__u32 p_proc, p_statidx;
};

struct rpc_cred {
	const struct cred *cr_cred;
};

struct rpc_rqst {
	struct rpc_xprt *rq_xprt;
	struct xdr_buf rq_snd_buf;
	struct rpc_task *rq_task;
	struct rpc_cred *rq_cred;
	__u32 rq_xid;
	size_t rq_reply_bytes_recvd;
	__s64 rq_rtt, rq_xtime;
	unsigned int rq_connect_cookie;
	int rq_ntrans;
};

struct rpc_task {
	int tk_status, tk_rpc_status, tk_owner;
	unsigned long tk_runstate;
	unsigned short tk_flags;
	struct rpc_wait_queue *tk_waitqueue;
	struct {
		const struct rpc_procinfo *rpc_proc;
	} tk_msg;
	struct rpc_clnt *tk_client;
	struct rpc_xprt *tk_xprt;
	struct rpc_rqst *tk_rqstp;
	__s64 tk_start;
};

/* Its transport over RDMA */

struct rpcrdma_ep {
	struct rdma_cm_id *re_id;
	struct rpc_xprt *re_xprt;
	struct {
		struct {
			__u32 max_recv_wr;
		} cap;
	} re_attr;
	int re_receive_count;
	unsigned int re_max_requests, re_inline_send, re_inline_recv;
};

struct rpcrdma_req {
	struct rpc_rqst rl_slot;
	struct list_head rl_all;
};

/* It begins with its struct rpc_xprt. */
struct rpcrdma_xprt {
	struct rpcrdma_ep *rx_ep;
	struct {
		unsigned long rb_sc_head, rb_sc_tail, rb_sc_last;
		struct list_head rb_allreqs;
		__u32 rb_credits;
	} rx_buf;
};

/* The RPC server */

struct svc_pool {
	unsigned int sp_id;
	struct list_head sp_all_threads;
};

struct svc_serv {
	unsigned int sv_nrthreads;
	struct svc_pool *sv_pools;
};

struct svc_xprt_class {
	int xcl_ident;
};

struct svc_xprt {
	struct svc_xprt_class *xpt_class;
	struct list_head xpt_list;
	unsigned long xpt_flags;
	struct svc_serv *xpt_server;
	struct atomic xpt_nr_rqsts;
};

struct svc_rqst {
	struct list_head rq_all;
	struct svc_xprt *rq_xprt;
	struct svc_serv *rq_server;
	void *rq_xprt_ctxt;
	struct svc_deferred_req *rq_deferred;
	struct xdr_buf rq_arg, rq_res;
	__u32 rq_xid, rq_prog, rq_vers, rq_proc, rq_prot;
	__u32 *rq_accept_statp; /* only where a Call's header is left in rq_arg */
	__s64 rq_stime;
	struct task_struct *rq_task;
};

/* Its transport over RDMA */

struct svcxprt_rdma {
	struct svc_xprt sc_xprt; /* the first */
	struct rdma_cm_id *sc_cm_id;
	struct atomic sc_sq_avail;
	unsigned int sc_sq_depth;
	__u32 sc_fc_credits, sc_max_requests, sc_pending_recvs;
	int sc_max_req_size;
	struct list_head sc_rq_dto_q, sc_read_complete_q;
	struct wait_queue_head sc_send_wait;
};

struct svc_rdma_chunk_ctxt {
	struct ib_cqe cc_cqe;
	__s64 cc_posttime;
	int cc_sqecount;
};

struct svc_rdma_recv_ctxt {
	struct list_head rc_list;
	struct ib_cqe rc_cqe;
	void *rc_recv_buf;
	struct xdr_stream rc_stream;
	struct svc_rdma_chunk_ctxt rc_cc;
};

/* Where a thread waits for its Call's Reads, they are in this instead. */
struct svc_rdma_read_info {
	struct svc_rdma_recv_ctxt *ri_readctxt;
	struct svc_rdma_chunk_ctxt ri_cc;
};

struct svc_rdma_send_ctxt {
	struct ib_send_wr sc_send_wr;
	struct ib_cqe sc_cqe;
	void *sc_xprt_buf;
	int sc_sqecount; /* only where no thread waits for its Send */
};

#pragma clang attribute pop

#define offset_in(type, member)                                   \
	__builtin_preserve_field_info(((struct type *)0)->member, \
				      BPF_FIELD_BYTE_OFFSET)
#define has_member(type, member)                                  \
	__builtin_preserve_field_info(((struct type *)0)->member, \
				      BPF_FIELD_EXISTS)

/* The structure whose @member is at @address */
#define holder_of(address, type, member) \
	((struct type *)((__u64)(address)-offset_in(type, member)))

/* Follow members from any address. What cannot be read is 0. */
#define peek BPF_CORE_READ

static __always_inline __u32 peek_word(const void *address)
{
	__u32 word;

	bpf_probe_read_kernel(&word, sizeof(word), address);
	return word;
}

static __always_inline __u64 peek_long(const void *address)
{
	__u64 word;

	bpf_probe_read_kernel(&word, sizeof(word), address);
	return word;
}

/* Whether @word, the start of a string, is these eight bytes */
#define begins_with(word, a, b, c, d, e, f, g, h)                  \
	(bpf_be64_to_cpu(word) ==                                  \
	 ((__u64)(a) << 56 | (__u64)(b) << 48 | (__u64)(c) << 40 | \
	  (__u64)(d) << 32 | (__u64)(e) << 24 | (f) << 16 | (g) << 8 | (h)))

#endif
