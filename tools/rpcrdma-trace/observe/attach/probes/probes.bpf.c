// SPDX-License-Identifier: GPL-2.0
/*
 * The probes for a stock rpcrdma module, as one BPF object.
 *
 * A probe holds the module whose tracepoint it is on. So all of them are on those
 * of sunrpc and the RDMA core, and rpcrdma can be unloaded under them.
 *
 * Those that every RPC passes are "tp_btf", whose arguments can be followed directly.
 * Some verifiers want each of those tested for NULL. The rest are "raw_tp".
 */
#include "observe/attach/probes/client.h"
#include "observe/attach/probes/completions.h"
#include "observe/attach/probes/conns.h"
#include "observe/attach/probes/inquiries.h"
#include "observe/attach/probes/server.h"

char probes_license[] SEC("license") = "GPL";
