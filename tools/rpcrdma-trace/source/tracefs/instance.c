// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel refuses to remove an instance while one of its files is open.
 * That tells a live instance from a stale one without trusting a process id,
 * which may have been reused or belong to another namespace: the owner keeps
 * free_buffer open, and a newcomer tries to remove every instance of ours.
 * Closing free_buffer also stops tracing and frees the buffers, so an instance
 * costs next to nothing from the moment that its owner is killed.
 */
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <kbuffer.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <tracefs.h>
#include <unistd.h>

#include "source/system/host.h"
#include "source/tracefs/instance.h"

#define NAME_PREFIX "rpcrdma-trace-"

unsigned int instance_cpus(void)
{
	char *pattern = xasprintf("%s/per_cpu/cpu*", host_tracefs());
	unsigned int cpus = 1;
	glob_t dirs = {};

	glob(pattern, GLOB_NOSORT, NULL, &dirs);
	for (size_t i = 0; i < dirs.gl_pathc; i++) {
		const char *number = basename(dirs.gl_pathv[i]) + strlen("cpu");

		cpus = max_u64(cpus, strtoul(number, NULL, 10) + 1);
	}
	globfree(&dirs);
	free(pattern);
	return cpus;
}

static int remove_if_stale(const char *name, void *dir_fd)
{
	if (!fnmatch(NAME_PREFIX "+([0-9])-+([0-9])", name, FNM_EXTMATCH))
		unlinkat(*(int *)dir_fd, name, AT_REMOVEDIR);
	return 0;
}

static struct tracefs_instance *create_unique(void)
{
	char name[64];

	for (unsigned int i = 0;; i++) {
		snprintf(name, sizeof(name), NAME_PREFIX "%d-%u", getpid(), i);
		if (!tracefs_instance_exists(name))
			return tracefs_instance_create(name);
	}
}

/* Our processes take turns at what concerns all instances. Closing it unlocks. */
static int lock_instances(void)
{
	char *dir = xasprintf("%s/instances", host_tracefs());
	int dir_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	free(dir);
	if (dir_fd >= 0)
		flock(dir_fd, LOCK_EX);
	return dir_fd;
}

static void unlock_instances(int dir_fd)
{
	if (dir_fd >= 0)
		close(dir_fd);
}

static int create_guarded(struct instance *instance, struct error *err)
{
	/* Without the lock, a new instance looks stale until it has its guard. */
	int dir_fd = lock_instances();
	int code = 0;

	if (dir_fd >= 0) {
		tracefs_instances_walk(remove_if_stale, &dir_fd);
		instance->fs = create_unique();
	}
	if (instance->fs)
		instance->guard_fd =
			tracefs_instance_file_open(instance->fs, "free_buffer",
						   O_WRONLY | O_CLOEXEC);
	if (instance->guard_fd < 0)
		code = error_set(err, -EIO,
				 "cannot create an instance in %s/instances: %s",
				 host_tracefs(), strerror(errno));
	unlock_instances(dir_fd);
	return code;
}

static int configure(struct instance *instance, u64 buffer, struct error *err)
{
	bool rare = instance->kind == INSTANCE_RARE;
	char kib[32];
	const struct {
		const char *file, *value;
	} settings[] = {
		{ "tracing_on", "0" },
		/* The default clock is per CPU; this one is CLOCK_MONOTONIC. */
		{ "trace_clock", "mono" },
		{ "buffer_size_kb", kib },
		{ "buffer_percent", rare ? "0" : "25" },
		/* An instance inherits its options from the top-level buffer. */
		{ "options/disable_on_free", "1" },
		{ "options/markers", "1" },
		{ "options/overwrite", rare ? "0" : "1" },
		{ "options/block", "0" },
		{ "options/stacktrace", "0" },
		{ "options/userstacktrace", "0" },
	};

	snprintf(kib, sizeof(kib), "%llu", buffer / 1024);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (tracefs_instance_file_write(instance->fs, settings[i].file,
						settings[i].value) < 0)
			return error_set(err, -EIO, "cannot set %s to %s: %s",
					 settings[i].file, settings[i].value,
					 strerror(errno));
	return 0;
}

static int open_reader(struct instance *instance, unsigned int cpu,
		       struct error *err)
{
	struct cpu_reader *reader = &instance->readers[cpu];
	char file[64];

	snprintf(file, sizeof(file), "per_cpu/cpu%u/trace_pipe_raw", cpu);
	reader->instance = instance;
	reader->event.cpu = cpu;
	reader->event.flown = instance->kind == INSTANCE_FLIGHT;
	reader->page = xzalloc(getpagesize());
	reader->kbuf =
		kbuffer_alloc(instance->long_size == 8 ? KBUFFER_LSIZE_8 :
							 KBUFFER_LSIZE_4,
			      tep_is_bigendian() ? KBUFFER_ENDIAN_BIG :
						   KBUFFER_ENDIAN_LITTLE);
	reader->fd =
		tracefs_instance_file_open(instance->fs, file,
					   O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (!reader->kbuf || (reader->fd < 0 && errno != ENOENT))
		return error_set(err, -EIO, "cannot open %s: %s", file,
				 strerror(errno));
	return 0;
}

int instance_create(struct instance *instance, enum instance_kind kind,
		    u64 buffer, struct error *err)
{
	int code;

	*instance = (struct instance){ .guard_fd = -1, .kind = kind };
	code = create_guarded(instance, err);
	return code ? code : configure(instance, buffer, err);
}

int instance_start(struct instance *instance, unsigned int cpus,
		   unsigned int long_size, struct error *err)
{
	int code = 0;

	instance->long_size = long_size;
	instance->readers = xzalloc(cpus * sizeof(*instance->readers));
	while (!code && instance->cpus < cpus)
		code = open_reader(instance, instance->cpus++, err);
	if (!code && tracefs_trace_on(instance->fs))
		return error_set(err, -EIO, "cannot turn tracing on: %s",
				 strerror(errno));
	return code;
}

void instance_destroy(struct instance *instance)
{
	for (unsigned int cpu = 0; cpu < instance->cpus; cpu++) {
		struct cpu_reader *reader = &instance->readers[cpu];

		if (reader->fd >= 0)
			close(reader->fd);
		if (reader->kbuf)
			kbuffer_free(reader->kbuf);
		free(reader->page);
	}
	free(instance->readers);
	if (instance->fs) {
		if (instance->guard_fd >= 0)
			close(instance->guard_fd);
		if (tracefs_instance_destroy(instance->fs) && errno == EBUSY)
			print_warning(
				"another program has instance %s open; the next run will remove it",
				tracefs_instance_get_name(instance->fs));
		tracefs_instance_free(instance->fs);
	}
	*instance = (struct instance){};
}

char *instance_read(const struct instance *instance, const char *fmt, ...)
{
	char file[PATH_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(file, sizeof(file), fmt, args);
	va_end(args);
	return tracefs_instance_file_read(instance->fs, file, NULL);
}

static bool any_event_is_on(void)
{
	char *pattern =
		xasprintf("%s/{,instances/*/}events/enable", host_tracefs());
	glob_t files = {};
	bool on = glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &files);
	char state[4];

	for (size_t i = 0; !on && i < files.gl_pathc; i++)
		on = *host_read_line(files.gl_pathv[i], state, sizeof(state)) !=
		     '0';
	globfree(&files);
	free(pattern);
	return on;
}

/* The kernel applies a change of this option to the events of every instance. */
void instance_forgo_names(struct instance *instance)
{
	int dir_fd = lock_instances();

	if (!any_event_is_on())
		tracefs_instance_file_append(instance->fs, "trace_options",
					     "norecord-cmd");
	unlock_instances(dir_fd);
}

static bool set_event(struct instance *instance, const char *system,
		      const char *event, const char *name, const char *value)
{
	char file[PATH_MAX];

	snprintf(file, sizeof(file), "events/%s/%s/%s", system, event, name);
	return tracefs_instance_file_write(instance->fs, file, value) >= 0;
}

int instance_enable(struct instance *instance, const char *system,
		    const char *event, const char *filter, struct error *err)
{
	int dir_fd, code = 0;

	if (filter && !set_event(instance, system, event, "filter", filter))
		return error_set(err, -EINVAL,
				 "the kernel refuses the filter '%s' on %s:%s",
				 filter, system, event);
	dir_fd = lock_instances();
	if (!set_event(instance, system, event, "enable", "1"))
		code = error_set(err, -EIO, "cannot enable %s:%s: %s", system,
				 event, strerror(errno));
	unlock_instances(dir_fd);
	return code;
}

/*
 * How many events have been lost since the last call. A page that follows a gap
 * is flagged, but has no room for a count if it is full; and events that a full
 * buffer turns away leave no flag at all. The CPU's statistics have both.
 */
static u64 newly_lost(struct cpu_reader *reader)
{
	bool rare = reader->instance->kind == INSTANCE_RARE;
	const char *key = rare ? "\ndropped events:" : "\noverrun:";
	char *stats = instance_read(reader->instance, "per_cpu/cpu%u/stats",
				    reader->event.cpu);
	const char *line = stats ? strstr(stats, key) : NULL;
	u64 lost = 0;

	if (line)
		lost = strtoull(line + strlen(key), NULL, 10);
	free(stats);
	lost = sub_or_zero(lost, reader->lost);
	reader->lost += lost;
	return lost;
}

static bool page_follows_gap(const struct cpu_reader *reader)
{
	const void *commit = (const u64 *)reader->page + 1;

	if (reader->instance->long_size == sizeof(u64))
		return *(const u64 *)commit & PAGE_MISSED_EVENTS;
	return *(const u32 *)commit & PAGE_MISSED_EVENTS;
}

static bool read_page(struct cpu_reader *reader)
{
	bool had_read = reader->has_read;

	reader->has_read = reader->fd >= 0 &&
			   read(reader->fd, reader->page, getpagesize()) > 0;
	if (!reader->has_read) {
		if (had_read && reader->instance->kind == INSTANCE_RARE)
			reader->event.lost += newly_lost(reader);
		return false;
	}
	reader->has_no_buffer = false;
	if (page_follows_gap(reader)) {
		u64 lost = newly_lost(reader);

		/* The last look at the statistics may have seen this gap too. */
		reader->lost += !lost;
		reader->event.lost += lost ?: 1;
	}
	kbuffer_load_subbuffer(reader->kbuf, reader->page);
	return true;
}

bool cpu_reader_next(struct cpu_reader *reader)
{
	struct raw_event *event = &reader->event;

	if (event->data) {
		event->lost = 0;
		event->data = kbuffer_next_event(reader->kbuf, &event->ts);
	}
	while (!event->data) {
		if (!read_page(reader))
			return false;
		event->data = kbuffer_read_event(reader->kbuf, &event->ts);
	}
	event->size = kbuffer_event_size(reader->kbuf);
	return true;
}
