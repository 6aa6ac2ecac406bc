// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "observe/attach/load.h"
#include "observe/attach/object.h"

/* The kernel has no more connections, or devices to list them. */
#define IDS_MAX (1 << 20)

/* Those that end something come before those that begin it. */
static const struct probe {
	const char *program, *system;
	enum {
		ALWAYS,
		FOR_RPCS,
		FOR_NAMES
	} use;
	enum part part; /* 0 if nothing works without it */
} probe_list[] = {
	{ "on_cq_free", "rdma_core", ALWAYS, 0 },
	{ "on_destroy", "sunrpc", ALWAYS, 0 },
	{ "on_detach", "sunrpc", ALWAYS, 0 },
	{ "on_disconnect", "rdma_cma", ALWAYS, 0 },
	{ "on_autoclose", "sunrpc", ALWAYS, PART_AUTOCLOSE },
	{ "on_timeout", "sunrpc", ALWAYS, PART_TIMEOUTS },
	{ "on_poll", "rdma_core", ALWAYS, 0 },
	{ "on_cm_event", "rdma_cma", ALWAYS, 0 },
	{ "on_qp", "rdma_cma", ALWAYS, 0 },
	{ "on_sent", "sunrpc", FOR_RPCS, 0 },
	{ "on_drop", "sunrpc", FOR_RPCS, PART_DROPS },
	{ "on_reply", "sunrpc", FOR_RPCS, 0 },
	{ "on_wakeup", "sunrpc", FOR_RPCS, 0 },
	{ "on_credit", "sunrpc", FOR_RPCS, 0 },
	{ "on_task", "sunrpc", FOR_NAMES, PART_NAMES },
	{ "on_rpc_end", "sunrpc", FOR_RPCS, 0 },
};

static bool is_wanted(const struct probe *probe,
		      const struct settings *settings)
{
	if (probe->use == FOR_NAMES)
		return settings->names;
	return probe->use == ALWAYS || settings->sums ||
	       settings->each != RING_NONE;
}

static int choose_probes(struct attached *a, const struct settings *settings,
			 struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(probe_list); i++) {
		const struct probe *probe = &probe_list[i];
		const char *event =
			probes_tracepoint(a->probes, probe->program);
		bool wanted = is_wanted(probe, settings);

		if (wanted && host_has_event(probe->system, event))
			continue;
		if (wanted && !probe->part)
			return error_set(err, -ENOENT,
					 "the kernel has no tracepoint %s:%s",
					 probe->system, event);
		if (wanted)
			a->lacking |= probe->part;
		probes_leave_out(a->probes, probe->program);
	}
	return 0;
}

static int load(struct attached *a, const struct settings *settings,
		struct error *err)
{
	const struct ring_layout *last = &settings->rings[RING_KINDS - 1];
	int code;

	a->probes = probes_open(probes_object,
				probes_object_end - probes_object, err);
	if (!a->probes)
		return -ENOEXEC;
	probes_configure(a->probes, settings, sizeof(*settings));
	probes_resize(a->probes, "records",
		      last->first_record + last->count * last->size);
	probes_resize(a->probes, "positions",
		      last->first_position + last->count);
	if (settings->phase_hists)
		probes_resize(a->probes, "phase_hists", PHASE_SLOTS_MAX);
	if (a->lacking & PART_DISCOVERY)
		probes_leave_out(a->probes, "ask_devices");
	code = choose_probes(a, settings, err);
	return code ? code : probes_load(a->probes, err);
}

static int share(struct attached *a, const struct settings *settings,
		 struct error *err)
{
	struct probes *probes = a->probes;

	a->globals = probes_share(probes, ".bss", err);
	a->slots = probes_share(probes, "slots", err);
	a->phase_hists = probes_share(probes, "phase_hists", err);
	if (!a->globals || !a->slots || !a->phase_hists)
		return -ENOMEM;
	if (!settings->phase_hists)
		a->phase_hists = NULL;
	a->free_slots = probes_map(probes, "free_slots");
	a->ask = (struct askers){
		.levels = probes_program(probes, "ask_levels"),
		.request = probes_program(probes, "ask_request"),
		.queued_call = probes_program(probes, "ask_queued_call"),
		.thread = probes_program(probes, "ask_thread"),
	};
	a->lacking |= probes_run(probes_program(probes, "ask_lacks"));
	return 0;
}

/* The probes are on by now, so one that closes meanwhile is seen to. */
static void discover(struct attached *a)
{
	int next_id = probes_program(a->probes, "ask_next_id");

	if (a->lacking & PART_DISCOVERY ||
	    probes_run(probes_program(a->probes, "ask_devices")) == STEP_END) {
		a->lacking |= PART_DISCOVERY;
		return;
	}
	for (unsigned int i = 0; i < IDS_MAX; i++)
		if (probes_run(next_id) == STEP_END)
			break;
}

int attached_load(struct attached *a, const struct settings *settings,
		  struct error *err)
{
	int code = load(a, settings, err);

	/* Before Linux 5.16 no program can look up a symbol. */
	if (code == -EINVAL) {
		probes_free(a->probes);
		a->lacking = PART_DISCOVERY;
		code = load(a, settings, err);
	}
	if (!code)
		code = share(a, settings, err);
	for (size_t i = 0; !code && i < ARRAY_SIZE(probe_list); i++)
		if (is_wanted(&probe_list[i], settings) &&
		    !(probe_list[i].part & a->lacking))
			code = probes_attach(a->probes, probe_list[i].program,
					     err);
	if (!code)
		discover(a);
	return code;
}
