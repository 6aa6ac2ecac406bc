/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What this machine has: which rpcrdma module, and what stands in the way of
 * tracing it. Nothing here changes the machine, apart from host_dump().
 */
#ifndef SOURCE_SYSTEM_HOST_H
#define SOURCE_SYSTEM_HOST_H

#include "util/error.h"
#include "util/text.h"

#define MODULE_DIR "/sys/module/rpcrdma"

enum module_kind {
	MODULE_NONE,
	MODULE_STOCK,
	MODULE_OURS,
};

struct obstacle {
	const char *code;
	const char *cause;
	const char *cure;
	bool of_module; /* loading a module may remove it */
};

/* "none", "stock" or "ours" */
const char *module_kind_name(enum module_kind kind);

enum module_kind host_module(void);

/* Whether the transport is there, and neither still loading nor on its way out. */
bool host_module_is_live(void);

/* Where tracefs is mounted, or NULL. */
const char *host_tracefs(void);

bool host_has_event(const char *system, const char *event);

/* The next thing that would stop tracing, or NULL. Start with *@cursor = 0. */
const struct obstacle *host_next_obstacle(size_t *cursor);

/*
 * Have our module trace each live connection, with its device and GIDs. Where
 * that is not allowed, it does so by itself within a few seconds.
 */
bool host_dump(void);

/* A file's first line, without the line end; "" if it cannot be read. */
char *host_read_line(const char *path, char *line, size_t size);

/* Whether a file's first line is a number, which becomes *@number. */
bool host_read_number(const char *path, u64 *number);

/* The clock that stamps events, in nanoseconds. */
u64 host_now(void);

/* The time of day in UTC, as strftime() would print it for @format. */
struct label host_date(const char *format);

#define DATE_ISO "%Y-%m-%dT%H:%M:%SZ"

#endif
