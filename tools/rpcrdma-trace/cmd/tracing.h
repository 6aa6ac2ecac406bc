/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tracer as 'record', 'watch' and 'top' set it up: with a profile's events,
 * and with markers that describe the machine.
 */
#ifndef CMD_TRACING_H
#define CMD_TRACING_H

#include "cmd/options.h"
#include "observe/profile.h"
#include "source/system/snapshot.h"

#define TRACING_LEAST_BUFFER (8 << 10)
#define TRACING_BUFFER_DOC \
	"the kernel's buffer for each CPU (8M; less with many CPUs)"

/* The command sets the first group, and leaves the rest zero. */
struct tracing {
	const char *command;
	enum profile profile;
	unsigned int further; /* a bit for each profile that is added to it */
	enum attach_mode attach;
	u64 buffer; /* see tracer_open() */
	char **extra; /* see profile_enable_extra() */
	size_t extra_count;
	bool needs_no_module;

	struct tracer tracer;
	struct snapshot snapshot;
};

/*
 * Returns 0, or -ENODEV if something would stop tracing. With @can_wait, a
 * module that is not there yet is no obstacle.
 */
int tracing_check(bool can_wait, struct error *err);

/* Begin tracing. Returns 0 or -errno; either way tracing_end() must follow. */
int tracing_start(struct tracing *tracing, struct error *err);

/* Begin a sample of the machine, as markers, and have our module dump its state. */
void tracing_sample(struct tracing *tracing);

/* Trace what is running, and begin a sample. */
void tracing_describe(struct tracing *tracing);

/* Give the sample a few seconds to end, passing events to @fn meanwhile. */
void tracing_await_devices(struct tracing *tracing, raw_fn fn, void *arg);

/* It can be started again. */
void tracing_end(struct tracing *tracing);

#endif
