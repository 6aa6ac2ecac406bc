/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which connections and RPCs a command is about. Either end of a connection
 * selects both.
 */
#ifndef DIAGNOSE_FILTER_H
#define DIAGNOSE_FILTER_H

#include "model/faults.h"
#include "model/rpc.h"
#include "model/summed.h"

/* All zeroes lets everything through. The model applies @window to faults. */
struct filter {
	struct address peer; /* with or without a port */
	const char *procedure, *process;
	u64 conn, pid;
	struct window window;
};

/* @conn may be NULL. */
bool filter_conn(const struct filter *filter, const struct conn *conn);

/* The same, and it was up at some time in the window. */
bool filter_lists(const struct filter *filter, const struct conn *conn);

bool filter_fault(const struct filter *filter, const struct fault *fault);
bool filter_rpc(const struct filter *filter, const struct rpc *rpc);

/* Sums have no procedure or process, and count in the window in which they end. */
bool filter_summed(const struct filter *filter, const struct summed *summed);

/* Whether anything is left out. */
bool filter_active(const struct filter *filter);

#endif
