// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/capture.h"
#include "util/outfile.h"

#define SAMPLE_TIME NSEC_PER_SEC

static void replay(const struct raw_event *event, void *arg)
{
	datfile_add(arg, event);
}

int capture_begin(struct capture *capture, const struct tracer *tracer,
		  const struct store *store, const struct history *histories,
		  const u64 *since, struct error *err)
{
	int code = datfile_open(&capture->file, store->dir, &tracer->formats,
				tracer->cpus, err);

	if (code)
		return code;
	capture->file.names_tasks = tracer->nameless;
	capture->time = host_date(STORE_TIME_FORMAT);
	capture->skipped = xzalloc(tracer->cpus * sizeof(*capture->skipped));
	for (size_t i = 0; i < CLASS_NR; i++)
		capture->room[i] = histories[i].limit;
	history_replay(histories, since, CLASS_NR, replay, &capture->file);
	return 0;
}

void capture_sample(struct tracing *tracing, u64 after)
{
	u64 end = host_now() + sub_or_zero(SAMPLE_TIME, after);

	tracing_sample(tracing);
	while (host_now() < end && snapshot_is_running(&tracing->snapshot))
		usleep(SNAPSHOT_POLL / NSEC_PER_USEC);
}

void capture_add(struct capture *capture, const struct raw_event *event,
		 enum event_class class)
{
	u64 *skipped = &capture->skipped[event->cpu];
	u64 *room = &capture->room[class];
	struct raw_event copy = *event;

	if (event->ts > capture->until)
		return;
	/* A gap that is marked as one is never taken for a hang. */
	copy.lost += *skipped;
	*room = sub_or_zero(*room, sizeof(*event) + event->size);
	*skipped = *room ? 0 : copy.lost + 1;
	if (*room)
		datfile_add(&capture->file, &copy);
}

/* In a process of its own, which gives back all that it used. */
static bool run_report(char *recording, u64 slow, int out_fd)
{
	char *limit = xasprintf("--slow=%lluns", slow);
	char **argv = (char *[]){ "rpcrdma-trace", "report", limit, "--",
				  recording,	   NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attr;
	int status = -1;
	sigset_t all;
	pid_t pid;

	/* Ctrl-C reaches the child too, and must not cost the diagnosis. */
	sigfillset(&all);
	posix_spawnattr_init(&attr);
	posix_spawnattr_setsigmask(&attr, &all);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, out_fd, STDOUT_FILENO);
	if (!posix_spawn(&pid, "/proc/self/exe", &actions, &attr, argv,
			 environ))
		waitpid(pid, &status, 0);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attr);
	free(limit);
	return !status;
}

static void diagnose(const char *stem, char *recording, u64 slow)
{
	char *path = xasprintf("%s.txt", stem);
	struct outfile out;
	struct error err;
	int code = outfile_open_private(&out, path, &err);

	if (!code && run_report(recording, slow, fileno(out.stream))) {
		code = outfile_commit(&out, &err);
	} else if (!code) {
		outfile_discard(&out);
		code = error_set(&err, -EIO, "'report' failed");
	}
	if (code)
		print_warning("%s has no diagnosis: %s", recording, err.text);
	free(path);
}

char *capture_save(struct capture *capture, const struct store *store, u64 slow,
		   struct error *err)
{
	char *stem = store_stem(store, capture->time.s, capture->reason,
				capture->again);
	char *path = xasprintf("%s.dat", stem);
	char *saved = NULL;

	/* One that was cut short may lack the very event that it is about. */
	if (capture->file.failure)
		error_set(err, capture->file.failure, "cannot write %s: %s",
			  path, strerror(-capture->file.failure));
	else
		saved = datfile_save(&capture->file, path, false,
				     host_tracefs(), err);
	datfile_close(&capture->file);
	if (saved)
		diagnose(stem, saved, slow);
	free(path);
	free(stem);
	return saved;
}

void capture_free(struct capture *capture)
{
	datfile_close(&capture->file);
	free(capture->skipped);
	*capture = (struct capture){};
}
