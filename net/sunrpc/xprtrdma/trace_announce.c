// SPDX-License-Identifier: GPL-2.0
/*
 * Telling a recorder about the connections that are up, and about their sums:
 * when one comes up, periodically, and on a write to the parameter "dump".
 */
#include <linux/module.h>

#include "trace.h"

static DEFINE_SPINLOCK(schedule_lock);

/* Under schedule_lock. Events can be enabled before init and during exit. */
static bool module_live;
static unsigned int announcements;

/*
 * When to announce after an event is enabled, each delay from the last. An
 * event fired from the enabling itself would be lost, and recorders turn the
 * buffer on some time after that, hence several. The last delay repeats.
 */
static const unsigned int announce_ms[] = { 250, 250, 500, 1000, 1000, 3000 };
#define LAST_DELAY (ARRAY_SIZE(announce_ms) - 1)

static void announce_work_fn(struct work_struct *work);
static DECLARE_DELAYED_WORK(announce_work, announce_work_fn);

static void stats_work_fn(struct work_struct *work);
static DECLARE_DELAYED_WORK(stats_work, stats_work_fn);

struct announcement {
	u32 why;
	bool details;
};

/* The caller holds the lock of the list of connections. */
void rpcrdma_conn_announce(struct rpcrdma_conn *conn, u32 why, bool details)
{
	struct rpcrdma_levels levels;

	if (trace_rpcrdma_conn_enabled()) {
		rpcrdma_conn_levels(conn, &levels);
		trace_rpcrdma_conn(conn, &levels, why);
	}
	if (details)
		rpcrdma_details_announce(conn);
}

static bool announce_one(struct rpcrdma_conn *conn, void *data)
{
	const struct announcement *announcement = data;

	if (!conn->up)
		return false;
	rpcrdma_conn_announce(conn, announcement->why, announcement->details);
	return true;
}

static void announce_all(u32 why, bool details)
{
	struct announcement announcement = { why, details };

	rpcrdma_conns_walk(announce_one, &announcement);
}

static void schedule_announcement(void)
{
	unsigned long delay = msecs_to_jiffies(announce_ms[announcements]);

	lockdep_assert_held(&schedule_lock);

	if (module_live)
		mod_delayed_work(system_long_wq, &announce_work, delay);
}

static void announce_work_fn(struct work_struct *work)
{
	bool early;

	spin_lock(&schedule_lock);
	early = announcements < LAST_DELAY;
	if (early)
		announcements++;
	if (early || trace_rpcrdma_conn_enabled())
		schedule_announcement();
	spin_unlock(&schedule_lock);

	announce_all(RPCRDMA_WHY_PERIODIC, early);
}

int rpcrdma_conn_event_on(void)
{
	spin_lock(&schedule_lock);
	announcements = 0;
	schedule_announcement();
	spin_unlock(&schedule_lock);
	return 0;
}

void rpcrdma_schedule_stats(void)
{
	spin_lock(&schedule_lock);
	if (module_live)
		queue_delayed_work(system_long_wq, &stats_work, HZ);
	spin_unlock(&schedule_lock);
}

static void stats_work_fn(struct work_struct *work)
{
	if (rpcrdma_stats_enabled())
		rpcrdma_schedule_stats();
	rpcrdma_stats_report_all();
}

static int dump_set(const char *value, const struct kernel_param *kp)
{
	bool dump;
	int rc;

	rc = kstrtobool(value, &dump);
	if (rc || !dump)
		return rc;

	announce_all(RPCRDMA_WHY_DUMP, true);
	rpcrdma_stats_report_all();
	rpcrdma_pending_dump();
	rpcrdma_details_flush();
	return 0;
}

static const struct kernel_param_ops dump_ops = { .set = dump_set };
module_param_cb(dump, &dump_ops, NULL, 0200);
MODULE_PARM_DESC(dump, "Write 1 to trace every connection, device and RPC");

/* Called once the module's init can no longer fail */
void rpcrdma_trace_init(void)
{
	rpcrdma_devices_init();

	spin_lock(&schedule_lock);
	module_live = true;
	if (trace_rpcrdma_conn_enabled())
		schedule_announcement();
	spin_unlock(&schedule_lock);
	rpcrdma_schedule_stats();
}

void rpcrdma_trace_exit(void)
{
	spin_lock(&schedule_lock);
	module_live = false;
	spin_unlock(&schedule_lock);
	cancel_delayed_work_sync(&announce_work);
	cancel_delayed_work_sync(&stats_work);

	rpcrdma_devices_exit();
}
