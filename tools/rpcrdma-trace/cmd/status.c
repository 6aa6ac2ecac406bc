// SPDX-License-Identifier: GPL-2.0
/*
 * rpcrdma-trace status: the module, devices and mounts, and what is in the way.
 * It gathers one JSON object, and prints that or a text made from it.
 */
#include <string.h>
#include <sys/utsname.h>

#include "cmd/command.h"
#include "source/system/devices.h"
#include "source/system/installed.h"
#include "source/system/mounts.h"
#include "source/system/settings.h"
#include "view/status.h"

#define SWAP_CURE \
	"unmount NFS/RDMA, stop nfs-server and run 'rmmod rpcrdma; modprobe rpcrdma', or reboot"

static void add_advice(struct json_object *list, const char *code,
		       const char *cause, const char *cure)
{
	struct json_object *item = values_object(list, NULL);

	values_string(item, "code", code);
	values_string(item, "cause", cause);
	values_string(item, "cure", cure);
}

static void advise_on_module(struct json_object *notes, enum module_kind loaded,
			     const struct installed *installed)
{
	bool ours = installed->kind == MODULE_OURS;

	if (installed->foreign)
		add_advice(
			notes, "foreign_module",
			"another RDMA stack, such as NVIDIA's OFED, owns rpcrdma",
			"use the events that it has; our module needs the kernel's own stack");
	else if (!ours && loaded == MODULE_OURS)
		add_advice(
			notes, "not_installed",
			"our module is loaded but not installed, so it will not outlast a reboot",
			"install rpcrdma-trace-dkms to keep it");
	else if (!ours)
		add_advice(
			notes, "stock_module",
			"our module is not installed, so recordings rest on probes where the kernel has BTF for its modules, and else on stock events",
			"install rpcrdma-trace-dkms, with this kernel's headers and source");
	else if (loaded == MODULE_STOCK)
		add_advice(
			notes, "not_loaded",
			"our module is installed, but the stock one is still loaded",
			SWAP_CURE);
	else if (loaded == MODULE_OURS && installed_is_another_build(installed))
		add_advice(
			notes, "other_build",
			"the loaded module is not the build that is installed",
			SWAP_CURE);

	if (ours && loaded != MODULE_OURS && installed_needs_signature())
		add_advice(
			notes, "signature",
			installed->is_signed ?
				"this kernel loads a module only if it trusts the key that signed it" :
				"this kernel loads only signed modules, and ours is not signed",
			"have DKMS sign it, and enrol its key with 'mokutil --import /var/lib/dkms/mok.pub'");
}

static void add_device(const char *kind, struct json_object *values, void *arg)
{
	const char *list = !strcmp(kind, "device") ? "devices" :
			   !strcmp(kind, "gid")	   ? "gids" :
						     "device_errors";

	json_object_array_add(json_object_object_get(arg, list),
			      json_object_get(values));
}

static void advise_on_devices(struct json_object *notes,
			      struct json_object *devices)
{
	size_t count = json_object_array_length(devices);

	for (size_t i = 0; i < count; i++)
		if (!strcmp(values_text(json_object_array_get_idx(devices, i),
					"state"),
			    "ACTIVE"))
			return;
	if (count)
		add_advice(
			notes, "no_active_port", "no RDMA port is active",
			"check the link, and on InfiniBand the subnet manager");
	else
		add_advice(
			notes, "no_device", "libibverbs sees no RDMA device",
			"if 'rdma link' shows one, install ibverbs-providers and run 'modprobe ib_uverbs'");
}

static struct json_object *gather(void)
{
	struct json_object *status = json_object_new_object();
	struct json_object *module, *devices, *list;
	enum module_kind loaded = host_module();
	const struct obstacle *obstacle;
	struct installed installed;
	struct utsname uts;
	size_t cursor = 0;

	uname(&uts);
	installed_find(&installed);
	values_number(status, "schema", 1);
	values_string(status, "kernel", uts.release);
	module = values_object(status, "module");
	values_string(module, "loaded", module_kind_name(loaded));
	values_string(module, "installed", module_kind_name(installed.kind));
	values_string(module, "path", *installed.path ? installed.path : NULL);
	values_string(status, "tracefs", host_tracefs());

	devices = values_array(status, "devices");
	values_array(status, "gids");
	values_array(status, "device_errors");
	devices_walk(add_device, status);
	mounts_list_rdma(values_array(status, "mounts"));
	settings_list_listeners(values_array(status, "listeners"));

	list = values_array(status, "obstacles");
	while ((obstacle = host_next_obstacle(&cursor)))
		add_advice(list, obstacle->code, obstacle->cause,
			   obstacle->cure);
	list = values_array(status, "notes");
	advise_on_module(list, loaded, &installed);
	advise_on_devices(list, devices);
	return status;
}

enum {
	OPT_JSON = OPT_LONG
};

static const struct argp_option options[] = {
	{ "json", OPT_JSON, .doc = "print one JSON object" },
	{},
};

static error_t parse_option(int key, char *arg __unused,
			    struct argp_state *state)
{
	bool *json = state->input;

	if (key != OPT_JSON)
		return ARGP_ERR_UNKNOWN;
	*json = true;
	return 0;
}

static const struct argp argp = {
	.options = options,
	.parser = parse_option,
	.doc = "Show which rpcrdma module is loaded and which is installed, the RDMA devices, the NFS mounts that use them, and each obstacle to tracing with its cure.",
};

static int status_main(int argc, char **argv)
{
	struct json_object *status;
	bool json = false;

	if (options_parse(&argp, 0, argc, argv, &json))
		return EXIT_TROUBLE;

	status = gather();
	if (json)
		values_print(status);
	else
		status_print(status);
	json_object_put(status);
	return 0;
}

const struct command status_command = {
	.name = "status",
	.summary =
		"show the module, devices and mounts, and what would stop tracing",
	.argp = &argp,
	.run = status_main,
};
