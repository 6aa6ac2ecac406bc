/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A BPF object from memory. All that it attaches is held by this process's file
 * descriptors, and so goes when the process does, however that ends.
 *
 * probes_open(), then what changes it, probes_load(), and what uses it.
 */
#ifndef SOURCE_BPF_PROBES_H
#define SOURCE_BPF_PROBES_H

#include "util/error.h"

struct probes;

/* Returns NULL with @err set if it is no BPF object. */
struct probes *probes_open(const void *object, size_t size, struct error *err);

/* NULL may be freed. */
void probes_free(struct probes *probes);

/* The tracepoint that @program is for. */
const char *probes_tracepoint(struct probes *probes, const char *program);

void probes_leave_out(struct probes *probes, const char *program);
void probes_resize(struct probes *probes, const char *map, u32 entries);

/* Set all of its constants. */
void probes_configure(struct probes *probes, const void *constants,
		      size_t size);

/* These return 0 or -errno. */
int probes_load(struct probes *probes, struct error *err);
int probes_attach(struct probes *probes, const char *program,
		  struct error *err);

/* The memory of an array, or of ".bss"; or NULL with @err set. */
void *probes_share(struct probes *probes, const char *map, struct error *err);

/* For probes_run() and probes_push() */
int probes_program(struct probes *probes, const char *program);
int probes_map(struct probes *probes, const char *map);

/* Run a program that is attached to nothing. Returns its result, or 0 if it cannot. */
u32 probes_run(int program);

/* Add @value to a queue. */
void probes_push(int map, const void *value);

/* How often a program did not run, as it was running on that CPU already. */
u64 probes_missed(const struct probes *probes);

#endif
