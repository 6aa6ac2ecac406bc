/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing a recording as a version 6 trace.dat (man trace-cmd.dat.v6), which
 * every trace-cmd and KernelShark opens. libtracecmd has no public writer, and
 * trace-cmd itself cannot merge several buffers into one or keep a history.
 */
#ifndef SOURCE_DAT_DATFILE_H
#define SOURCE_DAT_DATFILE_H

#include "source/dat/spool.h"
#include "source/system/symbols.h"

/* All zeroes is a file that was never opened. */
struct datfile {
	const struct formats *formats;
	unsigned int cpus;
	struct spool *spool;
	struct symbols symbols;
	bool names_tasks; /* the user's: the kernel has not noted their names */
	struct map pids; /* of those tasks */
	u64 events, lost;
	int failure; /* the -errno that ended datfile_add(), or 0 */
};

/* Begin a recording that will be saved in @dir. Returns 0 or -errno. */
int datfile_open(struct datfile *file, const char *dir,
		 const struct formats *formats, unsigned int cpus,
		 struct error *err);

/* Once ->failure is set no more is added, but the file can still be saved. */
void datfile_add(struct datfile *file, const struct raw_event *event);

/*
 * Save it as @path, whole or not at all. Unless @replace is set, a file that is
 * already there stays, and this one gets a number after its name. @tracefs is
 * where the names of tasks are, or NULL. Returns the name that was used, which
 * the caller frees, or NULL.
 */
char *datfile_save(struct datfile *file, const char *path, bool replace,
		   const char *tracefs, struct error *err);

void datfile_close(struct datfile *file);

#endif
