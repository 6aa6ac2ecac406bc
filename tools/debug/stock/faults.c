// SPDX-License-Identifier: GPL-2.0
/*
 * Makes one fault beneath an unmodified rpcrdma.ko, for a guest that is then
 * thrown away. It has no exit function, because another CPU may still be
 * inside a device operation that it has replaced.
 */
#include <linux/delay.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/sunrpc/svc_rdma.h>
#include <linux/version.h>
#include <rdma/ib_verbs.h>

static char *fault = "";
module_param(fault, charp, 0);
MODULE_PARM_DESC(fault,
		 "partial_post, alloc_mr, send_ctxt, last_page or slow_work");

static unsigned int skip;
module_param(skip, uint, 0);
MODULE_PARM_DESC(skip, "How many chances to let pass first");

static atomic_t chances;
/* The guest has one driver, so all devices have the same. */
static typeof_member(struct ib_device, ops.post_send) real_post_send;
static typeof_member(struct ib_device, ops.alloc_mr) real_alloc_mr;

static bool strikes(void)
{
	return atomic_fetch_inc(&chances) == skip;
}

/* The device takes the first work request of a chain, and refuses the rest. */
static int post_in_part(struct ib_qp *qp, const struct ib_send_wr *first,
			const struct ib_send_wr **bad_wr)
{
	struct ib_send_wr *head = (struct ib_send_wr *)first, *rest;

	if (qp->uobject || !head->next || !strikes())
		return real_post_send(qp, first, bad_wr);

	rest = head->next;
	head->next = NULL;
	WARN_ON(real_post_send(qp, head, bad_wr));
	*bad_wr = rest;
	return -ENOMEM;
}

static struct ib_mr *alloc_no_mr(struct ib_pd *pd, enum ib_mr_type type,
				 u32 entries)
{
	return strikes() ? ERR_PTR(-ENOMEM) : real_alloc_mr(pd, type, entries);
}

static int spoil_device(struct ib_device *device)
{
	real_post_send = device->ops.post_send;
	real_alloc_mr = device->ops.alloc_mr;
	if (!strcmp(fault, "partial_post"))
		WRITE_ONCE(device->ops.post_send, post_in_part);
	else
		WRITE_ONCE(device->ops.alloc_mr, alloc_no_mr);
	return 0;
}

static struct ib_client devices = {
	.name = KBUILD_MODNAME,
	.add = spoil_device,
};

/* As when the client's Send Queue is full */
static int withhold_send_ctxt(struct kretprobe_instance *instance,
			      struct pt_regs *regs)
{
	if (strikes())
		regs_set_return_value(regs, 0);
	return 0;
}

static struct kretprobe send_ctxt = {
	.kp.symbol_name = "rpcrdma_sendctx_get_locked",
	.handler = withhold_send_ctxt,
};

#if LINUX_VERSION_MAJOR == 6 && LINUX_VERSION_PATCHLEVEL == 12
/* As if the Call had filled all pages but one, which the decoder forbids */
static int use_up_pages(struct kprobe *probe, struct pt_regs *regs)
{
	struct svc_rdma_recv_ctxt *call =
		(void *)regs_get_kernel_argument(regs, 1);

	if (strikes())
		call->rc_curpage = RPCSVC_MAXPAGES;
	return 0;
}
#else
#define use_up_pages NULL
#endif

static struct kprobe last_page = {
	.symbol_name = "svc_rdma_build_read_segment",
	.pre_handler = use_up_pages,
};

static DEFINE_XARRAY_FLAGS(slowed, XA_FLAGS_LOCK_IRQ);

static void work_slowly(struct work_struct *work)
{
	work_func_t real = xa_erase_irq(&slowed, (unsigned long)work);

	ssleep(2);
	real(work);
}

/* As if each of the server's workers were preempted as it began */
static int slow_down(struct kprobe *probe, struct pt_regs *regs)
{
	struct work_struct *work = (void *)regs_get_kernel_argument(regs, 2);
	char name[KSYM_SYMBOL_LEN];
	unsigned long flags;

	sprint_symbol(name, (unsigned long)work->func);
	if (!str_has_prefix(name, "svc_rdma_"))
		return 0;
	xa_lock_irqsave(&slowed, flags);
	__xa_store(&slowed, (unsigned long)work, work->func, GFP_ATOMIC);
	xa_unlock_irqrestore(&slowed, flags);
	work->func = work_slowly;
	return 0;
}

static struct kprobe slow_work = {
	.symbol_name = "queue_work_on",
	.pre_handler = slow_down,
};

static int __init faults_init(void)
{
	if (!strcmp(fault, "partial_post") || !strcmp(fault, "alloc_mr"))
		return ib_register_client(&devices);
	if (!strcmp(fault, "send_ctxt"))
		return register_kretprobe(&send_ctxt);
	if (!strcmp(fault, "last_page"))
		return register_kprobe(&last_page);
	if (!strcmp(fault, "slow_work"))
		return register_kprobe(&slow_work);
	pr_err(KBUILD_MODNAME ": there is no fault '%s'\n", fault);
	return -EINVAL;
}
module_init(faults_init);

MODULE_DESCRIPTION("One fault beneath the stock RPC/RDMA transport");
MODULE_LICENSE("GPL");
