// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "source/system/counters.h"
#include "source/system/devices.h"
#include "source/system/endpoints.h"
#include "source/system/host.h"
#include "source/system/installed.h"
#include "source/system/kmsg.h"
#include "source/system/mounts.h"
#include "source/system/nfsd.h"
#include "source/system/routes.h"
#include "source/system/settings.h"
#include "source/system/snapshot.h"
#include "source/system/tasks.h"
#include "source/system/threads.h"
#include "source/system/transports.h"
#include "source/tracefs/dump.h"

#define TRACE BIT(PURPOSE_TRACE)
#define BASELINE BIT(PURPOSE_BASELINE)
#define VERDICT BIT(PURPOSE_VERDICT)
#define ALWAYS (TRACE | BASELINE | VERDICT)

/* It tells a child that spans both samples that the second has begun. */
#define SIGNAL_SPEAK SIGUSR1

/* In such a child, which has the signal blocked */
static void await_verdict(void)
{
	static bool begun;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGNAL_SPEAK);
	while (!begun)
		begun = sigwaitinfo(&set, NULL) == SIGNAL_SPEAK;
}

static void give_later(const char *kind, struct json_object *values, void *arg)
{
	const struct snapshot *snapshot = arg;

	await_verdict();
	snapshot->fn(kind, values, snapshot->arg);
}

static int ask_mounts(const struct snapshot *s)
{
	mounts_walk(MOUNT_TABLE, s->fn, s->arg);
	return 0;
}

static int ask_settings(const struct snapshot *s)
{
	settings_walk(s->fn, s->arg);
	nfsd_walk(s->fn, s->arg);
	return 0;
}

static int ask_counters(const struct snapshot *s)
{
	cm_walk(RDMA_CLASS_DIR, s->fn, s->arg);
	counters_walk(RDMA_CLASS_DIR, s->fn, s->arg);
	return 0;
}

static int ask_devices(const struct snapshot *s)
{
	devices_walk(s->fn, s->arg);
	return 0;
}

static int ask_tasks(const struct snapshot *s)
{
	return tasks_walk(DEBUGFS_DIR, NFS_SYSFS_DIR, s->fn, s->arg);
}

static int ask_transports(const struct snapshot *s)
{
	return transports_walk(SUNRPC_SYSFS_DIR, s->fn, s->arg);
}

static int ask_threads(const struct snapshot *s)
{
	return threads_walk("/proc", s->fn, s->arg);
}

static int ask_links(const struct snapshot *s)
{
	int code = links_walk(s->fn, s->arg);

	return code ? code : routes_walk(&s->server, s->fn, s->arg);
}

static int ask_endpoints(const struct snapshot *s)
{
	return endpoints_walk(s->fn, s->arg);
}

static int ask_log(const struct snapshot *s)
{
	return kmsg_walk(KMSG_DEVICE, s->fn, s->arg);
}

static int ask_symbols(const struct snapshot *s)
{
	if (host_module() == MODULE_NONE)
		installed_check_symbols(s->fn, s->arg);
	return 0;
}

static int ask_events(const struct snapshot *s)
{
	if (host_module() != MODULE_OURS)
		return 0;
	return dump_walk(s->events, await_verdict, s->fn, s->arg);
}

/* One that @spans is asked with the baseline, and answers with the verdict. */
static const struct source {
	const char *name;
	const char *subject; /* of "do not answer queries" */
	int (*ask)(const struct snapshot *snapshot);
	unsigned int purposes;
	bool spans;
} sources[SOURCE_NR] = {
	[SOURCE_TASKS] = { "tasks", "the RPC layer's lists", ask_tasks, ALWAYS,
			   false },
	[SOURCE_TRANSPORTS] = { "transports", "the RPC transports",
				ask_transports, ALWAYS, false },
	[SOURCE_THREADS] = { "threads", "the files in /proc", ask_threads,
			     ALWAYS, false },
	[SOURCE_SETTINGS] = { "settings", "nfsd's settings", ask_settings,
			      ALWAYS, false },
	[SOURCE_ENDPOINTS] = { "endpoints", "the queue pairs", ask_endpoints,
			       ALWAYS, false },
	[SOURCE_COUNTERS] = { "counters", "the RDMA ports' counters",
			      ask_counters, ALWAYS, false },
	[SOURCE_MOUNTS] = { "mounts", "the mount tables", ask_mounts, ALWAYS,
			    false },
	[SOURCE_LINKS] = { "links", "the links and routes", ask_links, ALWAYS,
			   false },
	[SOURCE_DEVICES] = { "devices", "the RDMA devices", ask_devices,
			     TRACE | BASELINE, true },
	[SOURCE_LOG] = { "log", "the kernel's messages", ask_log, BASELINE,
			 true },
	[SOURCE_SYMBOLS] = { "symbols", "the modules' files", ask_symbols,
			     BASELINE, true },
	[SOURCE_EVENTS] = { "events", "the module's events", ask_events,
			    BASELINE, true },
};

const char *snapshot_source_name(enum state_source source)
{
	return sources[source].name;
}

static void give_outcome(const struct snapshot *snapshot, const char *kind,
			 const struct source *source, int code)
{
	struct json_object *values = json_object_new_object();

	values_string(values, "source", source->name);
	if (code)
		values_string(values, "error", strerrorname_np(-code));
	walk_give(kind, values, snapshot->fn, snapshot->arg);
}

/* The child holds none of our files, which would keep instances, locks and pipes alive. */
static void __attribute__((__noreturn__))
answer(struct snapshot *snapshot, const struct source *source, pid_t parent)
{
	struct snapshot own = *snapshot;

	/* One has a trace instance to remove, and so must end by itself. */
	prctl(PR_SET_PDEATHSIG,
	      source->ask == ask_events ? SIGNAL_SPEAK : SIGKILL);
	if (getppid() != parent)
		_exit(0);
	for (int fd = 0; fd < own.fd; fd++)
		close(fd);
	closefrom(own.fd ? own.fd + 1 : 0);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		open("/dev/null", O_RDWR);
	if (source->spans && own.purpose == PURPOSE_BASELINE) {
		own.fn = give_later;
		own.arg = snapshot;
	}
	give_outcome(&own, "read", source, source->ask(&own));
	_exit(0);
}

/* Returns the child's pid, or 0. */
static pid_t ask(struct snapshot *snapshot, const struct source *source)
{
	pid_t parent = getpid(), pid;
	sigset_t all, before;
	int code;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	pid = fork();
	code = -errno;
	if (!pid)
		answer(snapshot, source, parent);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (pid > 0)
		return pid;
	give_outcome(snapshot, "read", source, code);
	return 0;
}

static bool is_running(struct snapshot_child *child)
{
	if (child->pid && waitpid(child->pid, NULL, WNOHANG))
		*child = (struct snapshot_child){};
	return child->pid;
}

static void give_opening(const struct snapshot *snapshot)
{
	static const char *const purposes[] = { "trace", "baseline",
						"verdict" };
	struct json_object *values = json_object_new_object();
	struct timespec now;
	struct utsname uts;

	clock_gettime(CLOCK_REALTIME, &now);
	values_number(values, "realtime_ns",
		      now.tv_sec * NSEC_PER_SEC + now.tv_nsec);
	walk_give("clock", values, snapshot->fn, snapshot->arg);

	uname(&uts);
	values = json_object_new_object();
	values_string(values, "purpose", purposes[snapshot->purpose]);
	values_string(values, "host", uts.nodename);
	values_string(values, "kernel", uts.release);
	values_string(values, "module", module_kind_name(host_module()));
	walk_give("sample", values, snapshot->fn, snapshot->arg);
}

void snapshot_sample(struct snapshot *snapshot, enum purpose purpose,
		     u64 patience)
{
	if (snapshot_is_running(snapshot))
		return;
	snapshot->purpose = purpose;
	snapshot->due = host_now() + patience;
	give_opening(snapshot);
	for (size_t i = 0; i < SOURCE_NR; i++) {
		struct snapshot_child *child = &snapshot->children[i];

		if (!is_running(child)) {
			if (sources[i].purposes & BIT(purpose))
				child->pid = ask(snapshot, &sources[i]);
		} else if (sources[i].spans && purpose == PURPOSE_VERDICT) {
			kill(child->pid, SIGNAL_SPEAK);
		}
	}
}

static bool is_owed(struct snapshot *snapshot, size_t i)
{
	return is_running(&snapshot->children[i]) &&
	       !(sources[i].spans && snapshot->purpose == PURPOSE_BASELINE);
}

bool snapshot_is_running(struct snapshot *snapshot)
{
	if (!snapshot->due)
		return false;
	for (size_t i = 0; i < SOURCE_NR; i++)
		if (is_owed(snapshot, i) && !snapshot->children[i].late &&
		    host_now() < snapshot->due)
			return true;

	for (size_t i = 0; i < SOURCE_NR; i++) {
		if (!is_owed(snapshot, i))
			continue;
		if (!snapshot->children[i].late)
			print_warning("%s do not answer queries",
				      sources[i].subject);
		snapshot->children[i].late = true;
		give_outcome(snapshot, "late", &sources[i], 0);
		if (sources[i].ask == ask_devices)
			devices_timed_out(snapshot->fn, snapshot->arg);
	}
	snapshot->due = 0;
	walk_give("sampled", json_object_new_object(), snapshot->fn,
		  snapshot->arg);
	return false;
}

void snapshot_end(struct snapshot *snapshot)
{
	snapshot->due = 0;
	for (size_t i = 0; i < SOURCE_NR; i++)
		if (is_running(&snapshot->children[i]) &&
		    sources[i].ask != ask_events)
			kill(snapshot->children[i].pid, SIGKILL);
}
