// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "source/system/host.h"

#define DUMP_PARAMETER MODULE_DIR "/parameters/dump"

const char *module_kind_name(enum module_kind kind)
{
	static const char *const names[] = {
		[MODULE_NONE] = "none",
		[MODULE_STOCK] = "stock",
		[MODULE_OURS] = "ours",
	};

	return names[kind];
}

static bool find_tracefs(char *path, size_t size)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	const struct mntent *entry;

	while (table && !*path && (entry = getmntent(table)))
		if (!strcmp(entry->mnt_type, "tracefs"))
			snprintf(path, size, "%s", entry->mnt_dir);
	if (table)
		endmntent(table);
	return *path;
}

/* The first mount, as libtracefs takes it; asked, that would also mount one. */
const char *host_tracefs(void)
{
	static char path[PATH_MAX];

	if (*path || find_tracefs(path, sizeof(path)))
		return path;
	/* debugfs mounts it here when somebody looks. */
	if (!access("/sys/kernel/debug/tracing/.", F_OK) &&
	    find_tracefs(path, sizeof(path)))
		return path;
	return NULL;
}

/* 0 if tracefs allows @mode on @name, or else -errno. */
static int tracefs_refusal(const char *name, int mode)
{
	const char *dir = host_tracefs();
	char path[PATH_MAX];

	if (!dir)
		return -ENODEV;
	snprintf(path, sizeof(path), "%s/%s", dir, name);
	return access(path, mode) ? -errno : 0;
}

bool host_has_event(const char *system, const char *event)
{
	char name[NAME_MAX];

	snprintf(name, sizeof(name), "events/%s/%s/format", system, event);
	return !tracefs_refusal(name, F_OK);
}

enum module_kind host_module(void)
{
	if (!access(DUMP_PARAMETER, F_OK))
		return MODULE_OURS;
	/* A built-in transport has events, and nothing under /sys/module. */
	if (!access(MODULE_DIR, F_OK) ||
	    !tracefs_refusal("events/rpcrdma", F_OK))
		return MODULE_STOCK;
	return MODULE_NONE;
}

static bool is_listed(void)
{
	FILE *modules = fopen("/proc/modules", "re");
	bool found = false;
	char line[256];

	while (modules && !found && fgets(line, sizeof(line), modules))
		found = !strncmp(line, "rpcrdma ", strlen("rpcrdma "));
	if (modules)
		fclose(modules);
	return found;
}

bool host_module_is_live(void)
{
	char state[16];

	if (*host_read_line(MODULE_DIR "/initstate", state, sizeof(state)))
		return !strcmp(state, "live");
	/*
	 * A transport that is built in has events and no state. So has a module
	 * for a moment as it loads, but that is listed.
	 */
	return !tracefs_refusal("events/rpcrdma", F_OK) && !is_listed();
}

static bool lacks_root(void)
{
	return geteuid() && tracefs_refusal("instances", W_OK);
}

static bool lacks_tracefs(void)
{
	return !host_tracefs();
}

static bool has_read_only_tracefs(void)
{
	return tracefs_refusal("instances", W_OK) == -EROFS;
}

static bool is_locked_down(void)
{
	char line[128];

	host_read_line("/sys/kernel/security/lockdown", line, sizeof(line));
	return strstr(line, "[confidentiality]");
}

static bool lacks_module(void)
{
	return host_module() == MODULE_NONE;
}

static bool lacks_events(void)
{
	return !lacks_module() &&
	       tracefs_refusal("events/rpcrdma", F_OK) == -ENOENT;
}

static const struct {
	bool (*applies)(void);
	struct obstacle obstacle;
} obstacles[] = {
	{ lacks_root,
	  { "not_root", "tracing needs root", "run it with sudo", false } },
	{ lacks_tracefs,
	  { "no_tracefs", "tracefs is not mounted",
	    "run 'mount -t tracefs nodev /sys/kernel/tracing'", false } },
	{ has_read_only_tracefs,
	  { "read_only_tracefs", "tracefs is mounted read-only",
	    "run 'mount -o remount,rw /sys/kernel/tracing'", false } },
	{ is_locked_down,
	  { "lockdown", "the kernel's lockdown mode forbids tracing",
	    "boot with lockdown=integrity", false } },
	{ lacks_module,
	  { "no_module", "the rpcrdma module is not loaded",
	    "run 'modprobe rpcrdma'", true } },
	{ lacks_events,
	  { "no_events", "the loaded rpcrdma module has no trace events",
	    "load one that was built with them, and without --force", true } },
};

const struct obstacle *host_next_obstacle(size_t *cursor)
{
	while (*cursor < ARRAY_SIZE(obstacles))
		if (obstacles[(*cursor)++].applies())
			return &obstacles[*cursor - 1].obstacle;
	return NULL;
}

bool host_dump(void)
{
	int fd = open(DUMP_PARAMETER, O_WRONLY | O_CLOEXEC);
	bool done = fd >= 0 && write(fd, "1", 1) > 0;

	if (fd >= 0)
		close(fd);
	return done;
}

char *host_read_line(const char *path, char *line, size_t size)
{
	FILE *file = fopen(path, "re");

	if (!file || !fgets(line, (int)size, file))
		*line = '\0';
	if (file)
		fclose(file);
	line[strcspn(line, "\n")] = '\0';
	return line;
}

bool host_read_number(const char *path, u64 *number)
{
	char line[32];

	return text_to_u64(host_read_line(path, line, sizeof(line)), number);
}

u64 host_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

struct label host_date(const char *format)
{
	time_t now = time(NULL);
	struct label date = {};
	struct tm tm;

	if (gmtime_r(&now, &tm))
		strftime(date.s, sizeof(date.s), format, &tm);
	return date;
}
