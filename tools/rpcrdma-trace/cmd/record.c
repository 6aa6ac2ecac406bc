// SPDX-License-Identifier: GPL-2.0
/*
 * rpcrdma-trace record: trace into a file until told to stop.
 */
#include <errno.h>
#include <libgen.h>
#include <linux/magic.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/command.h"
#include "cmd/tracing.h"
#include "source/dat/datfile.h"
#include "source/system/mounts.h"
#include "source/system/settings.h"
#include "util/stop.h"

struct record {
	struct tracing tracing;
	const char *path;
	bool force;
	u64 duration;
	char **command; /* or NULL */
	pid_t child; /* 0 unless it is running */
	struct datfile file;
};

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", .doc = "where to save it (trace.dat)" },
	{ "force", 'f', .doc = "replace FILE if it exists" },
	{ "profile", 'p', "PROFILE",
	  .doc = "errors, for errors, connects and closes; sums, which adds each connection's RPCs summed each second; summary, which adds each RPC's latency instead; or full, for every event (full)" },
	{ "event", 'e', "SYSTEM[:PATTERN]",
	  .doc = "add events, such as nfsd or 'sunrpc:rpc_task_*'" },
	{ "buffer", 'b', "SIZE", .doc = TRACING_BUFFER_DOC },
	{ "duration", 'd', "TIME", .doc = "stop after this long, such as 30s" },
	{ "attach", OPT_LONG, "HOW", .doc = OPTION_ATTACH_DOC },
	{},
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct record *record = state->input;
	struct tracing *tracing = &record->tracing;

	switch (key) {
	case 'o':
		record->path = arg;
		return 0;
	case 'f':
		record->force = true;
		return 0;
	case 'p':
		return option_choice("--profile", arg, profile_names,
				     PROFILE_NAMED, &tracing->profile);
	case 'e':
		tracing->extra[tracing->extra_count++] = arg;
		return 0;
	case 'b':
		return option_size("--buffer", arg, TRACING_LEAST_BUFFER,
				   &tracing->buffer);
	case OPT_LONG:
		return option_attach(arg, &tracing->attach);
	case 'd':
		return option_duration("--duration", arg, 1, &record->duration);
	case ARGP_KEY_ARGS:
		record->command = state->argv + state->next;
		return 0;
	}
	return ARGP_ERR_UNKNOWN;
}

static const struct argp argp = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[-- COMMAND [ARG]...]",
	.doc = "Record NFS over RDMA until COMMAND ends, or until Ctrl-C. Needs root.",
};

/* Find now what would otherwise lose the recording at its end. */
static int check_path(const struct record *record, const char *dir,
		      struct error *err)
{
	const char *path = record->path;
	struct statfs fs;
	struct stat st;
	bool exists = !lstat(path, &st);

	if (!exists && errno != ENOENT)
		return error_set(err, -errno, "cannot write %s: %s", path,
				 strerror(errno));
	if (!*path || !strcmp(path, "-") || path[strlen(path) - 1] == '/' ||
	    (exists && !stat(path, &st) && !S_ISREG(st.st_mode)))
		return error_set(
			err, -EINVAL,
			"cannot record to '%s': give the name of a regular file",
			path);
	if (exists && !record->force)
		return error_set(
			err, -EEXIST,
			"%s exists; choose another name with -o, or replace it with --force",
			path);
	if (!statfs(dir, &fs) && fs.f_type == NFS_SUPER_MAGIC)
		print_warning(
			"%s is on NFS, so the recording may trace itself and hang with the mount",
			path);
	return 0;
}

static int start_command(struct record *record, struct error *err)
{
	int code = posix_spawnp(&record->child, *record->command, NULL, NULL,
				record->command, environ);

	if (code)
		return error_set(err, -code, "cannot run %s: %s",
				 *record->command, strerror(code));
	return 0;
}

static bool command_has_ended(struct record *record, int flags)
{
	int status;

	if (!record->child || waitpid(record->child, &status, flags) <= 0)
		return false;
	record->child = 0;
	if (WIFSIGNALED(status))
		print_warning("%s was killed: %s", *record->command,
			      strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status))
		print_warning("%s exited with status %d", *record->command,
			      WEXITSTATUS(status));
	return true;
}

static void add_event(const struct raw_event *event, void *arg)
{
	datfile_add(arg, event);
}

/* A second sample tells what moved, and what is stuck. */
static void sample_again(struct record *record)
{
	struct tracer *tracer = &record->tracing.tracer;

	tracing_sample(&record->tracing);
	while (snapshot_is_running(&record->tracing.snapshot)) {
		tracer_read(tracer, host_now(), add_event, &record->file);
		tracer_wait(tracer, host_now() + SNAPSHOT_POLL, -1);
	}
}

static void collect(struct record *record)
{
	struct tracer *tracer = &record->tracing.tracer;
	u64 end = record->duration ? host_now() + record->duration : ~0ULL;

	do {
		tracer_read(tracer, host_now(), add_event, &record->file);
		tracer_wait(tracer, end, -1);
	} while (!command_has_ended(record, WNOHANG) && !stop_requested() &&
		 !(tracer->module_gone && !record->child) &&
		 !record->file.failure && host_now() < end);

	if (!tracer->module_gone && !record->file.failure)
		sample_again(record);
	tracer_stop(tracer, add_event, &record->file);

	/* It may be stuck on the very mount, so it is told but not waited for. */
	if (record->child && !stop_is_from_terminal() && !record->file.failure)
		kill(record->child, stop_requested() ?: SIGTERM);
}

static void warn_of_gaps(const struct record *record)
{
	const struct tracer *tracer = &record->tracing.tracer;
	u64 lost = tracer_lost(tracer) - tracer->module_gone;

	if (lost)
		print_warning(
			"lost %s event%s; record again with a larger buffer (--buffer %lluM)%s",
			text_count(lost).s, plural(lost),
			(4 * tracer->buffer >> 20) ?: 8,
			record->tracing.profile == PROFILE_FULL ?
				" or fewer events (--profile summary)" :
				"");
	if (tracer->module_gone)
		print_warning(
			"the rpcrdma module was unloaded, and the recording ends there; the kernel discarded any events that were still unread");
}

static int save(struct record *record, struct error *err)
{
	struct datfile *file = &record->file;
	char *name = datfile_save(file, record->path, record->force,
				  host_tracefs(), err);

	if (!name)
		return -EIO;
	warn_of_gaps(record);
	print_note(
		"saved %s event%s in %s; 'rpcrdma-trace report %s' explains them",
		text_count(file->events).s, plural(file->events), name, name);
	free(name);
	if (file->failure)
		return error_set(err, file->failure,
				 "the recording ended early: %s",
				 strerror(-file->failure));
	return 0;
}

static int run(struct record *record, const char *dir, struct error *err)
{
	struct tracer *tracer = &record->tracing.tracer;
	int code;

	stop_catch();
	/* That NFS is running without RDMA is an answer worth saving. */
	record->tracing.needs_no_module = mounts_exist() ||
					  settings_nfsd_runs();
	code = check_path(record, dir, err);
	if (!code)
		code = tracing_start(&record->tracing, err);
	if (!code)
		code = datfile_open(&record->file, dir, &tracer->formats,
				    tracer->cpus, err);
	if (code)
		return code;

	/* The kernel notes the names of only those tasks that fire its own events. */
	record->file.names_tasks = tracer->annex &&
				   record->tracing.profile != PROFILE_FULL;
	if (tracer_is_coarse(tracer))
		print_note(
			"the stock rpcrdma module is loaded: its events name no connection, give no reason for a close, and can miss a server's error");
	if (tracer->module == MODULE_NONE)
		print_warning(
			"the rpcrdma module is not loaded, so this machine's NFS does not use RDMA");
	tracing_describe(&record->tracing);
	tracing_await_devices(&record->tracing, add_event, &record->file);
	print_note("recording (profile %s)%s",
		   profile_names[record->tracing.profile],
		   record->command ? "" : "; Ctrl-C stops");
	code = record->command ? start_command(record, err) : 0;
	if (code)
		return code;
	collect(record);
	return save(record, err);
}

static int record_main(int argc, char **argv)
{
	struct record record = {
		.tracing = { .command = "record", .profile = PROFILE_FULL },
		.path = "trace.dat",
	};
	struct error err;
	int status;

	record.tracing.extra = xzalloc(argc * sizeof(char *));
	/* In order, so that the options after COMMAND are left to it. */
	status = options_parse(&argp, ARGP_IN_ORDER, argc, argv, &record);
	if (!status) {
		char *path = xstrdup(record.path);

		if (run(&record, dirname(path), &err))
			status = print_error("%s", err.text);
		free(path);
	}
	datfile_close(&record.file);
	tracing_end(&record.tracing);
	/* A full disk ends the recording, but is no reason to end the work. */
	if (status && record.child && !stop_requested()) {
		stop_release();
		command_has_ended(&record, 0);
	}
	free(record.tracing.extra);
	return status;
}

const struct command record_command = {
	.name = "record",
	.summary = "trace into a trace.dat file",
	.argp = &argp,
	.run = record_main,
};
