/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A private tracefs instance and a reader for each of its CPUs. An instance
 * has its own buffers, events, filters and clock, so no other tracer sees it.
 */
#ifndef SOURCE_TRACEFS_INSTANCE_H
#define SOURCE_TRACEFS_INSTANCE_H

#include "source/tracefs/raw.h"
#include "util/error.h"

struct instance;

struct cpu_reader {
	struct raw_event event; /* the next one; .data is NULL if none is held */
	struct instance *instance;
	int fd; /* -1 for a number that no CPU has */
	/* It has not been online yet, and poll() would fail at once. */
	bool has_no_buffer;
	u64 lost; /* all that this CPU has lost so far */
	bool has_read; /* a page, since the buffer was last empty */
	void *page;
	struct kbuffer *kbuf;
};

enum instance_kind {
	/* Each event wakes the reader, and a full buffer loses its newest. */
	INSTANCE_RARE,
	/* A quarter of a buffer does, and a full buffer loses its oldest. */
	INSTANCE_BULK,
	/* The same, but it is read only now and then. */
	INSTANCE_FLIGHT,
	INSTANCE_KINDS
};

/* All zeroes is an instance that was never created. */
struct instance {
	struct tracefs_instance *fs;
	int guard_fd;
	enum instance_kind kind;
	unsigned int long_size; /* the kernel's */
	unsigned int cpus;
	struct cpu_reader *readers;
};

/* One more than the highest number that a CPU can have, online or not. */
unsigned int instance_cpus(void);

/*
 * Create an instance that is not yet tracing, with @buffer bytes for each CPU,
 * and remove those that a killed rpcrdma-trace left behind. Returns 0 or
 * -errno; either way instance_destroy() must follow.
 */
int instance_create(struct instance *instance, enum instance_kind kind,
		    u64 buffer, struct error *err);

void instance_destroy(struct instance *instance);

/* The text of one of its files, for the caller to free, or NULL. */
__printf(2, 3) char *instance_read(const struct instance *instance,
				   const char *fmt, ...);

/*
 * Spare each context switch the cost of noting its tasks' names for this instance.
 * That can be done only while no event is on, here or in any other instance.
 */
void instance_forgo_names(struct instance *instance);

/* @filter may be NULL. */
int instance_enable(struct instance *instance, const char *system,
		    const char *event, const char *filter, struct error *err);

/* Open the readers and turn tracing on. Returns 0 or -errno. */
int instance_start(struct instance *instance, unsigned int cpus,
		   unsigned int long_size, struct error *err);

/* Move reader->event on. Returns false if the CPU has no event for now. */
bool cpu_reader_next(struct cpu_reader *reader);

/* The same, unless it holds an event already. */
static inline bool cpu_reader_peek(struct cpu_reader *reader)
{
	return reader->event.data || cpu_reader_next(reader);
}

#endif
