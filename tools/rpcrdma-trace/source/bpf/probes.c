// SPDX-License-Identifier: GPL-2.0
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "source/bpf/probes.h"

struct mapping {
	void *start;
	size_t size;
};

struct probes {
	struct bpf_object *object;
	GPtrArray *links;
	GArray *mappings;
};

/* libbpf's account of why it failed, of which the first line says most */
static char complaint[200];

static int take_complaint(enum libbpf_print_level level, const char *fmt,
			  va_list args)
{
	g_autofree char *text =
		level == LIBBPF_WARN ? g_strdup_vprintf(fmt, args) : NULL;
	const char *missing = text ? strstr(text, "failed to resolve") : NULL;

	if (text && getenv("RPCRDMA_TRACE_BPF_LOG"))
		fputs(text, stderr);
	if (missing || (text && !*complaint))
		g_strlcpy(complaint, missing ? missing : text,
			  sizeof(complaint));
	complaint[strcspn(complaint, "\n")] = '\0';
	return 0;
}

static int fail(struct error *err, int code, const char *what)
{
	return error_set(err, code, "cannot %s: %s", what,
			 *complaint && code != -EPERM ? complaint :
							strerror(-code));
}

static void destroy_link(void *link)
{
	bpf_link__destroy(link);
}

struct probes *probes_open(const void *object, size_t size, struct error *err)
{
	DECLARE_LIBBPF_OPTS(bpf_object_open_opts, options,
			    .object_name = "rpcrdma");
	struct probes *probes = xzalloc(sizeof(*probes));

	libbpf_set_strict_mode(LIBBPF_STRICT_CLEAN_PTRS |
			       LIBBPF_STRICT_DIRECT_ERRS);
	libbpf_set_print(take_complaint);
	*complaint = '\0';
	probes->links = g_ptr_array_new_with_free_func(destroy_link);
	probes->mappings = g_array_new(false, false, sizeof(struct mapping));
	probes->object = bpf_object__open_mem(object, size, &options);
	if (probes->object)
		return probes;
	fail(err, -errno, "open the probes");
	probes_free(probes);
	return NULL;
}

void probes_free(struct probes *probes)
{
	if (!probes)
		return;
	g_ptr_array_unref(probes->links);
	for (unsigned int i = 0; i < probes->mappings->len; i++) {
		const struct mapping *mapping =
			&g_array_index(probes->mappings, struct mapping, i);

		munmap(mapping->start, mapping->size);
	}
	g_array_unref(probes->mappings);
	bpf_object__close(probes->object);
	free(probes);
}

static struct bpf_program *program_named(struct probes *probes,
					 const char *name)
{
	return bpf_object__find_program_by_name(probes->object, name);
}

/* libbpf puts the object's name before that of a section. */
static struct bpf_map *map_named(struct probes *probes, const char *name)
{
	g_autofree char *full =
		xasprintf("%s%s", *name == '.' ? "rpcrdma" : "", name);

	return bpf_object__find_map_by_name(probes->object, full);
}

const char *probes_tracepoint(struct probes *probes, const char *program)
{
	return basename(
		bpf_program__section_name(program_named(probes, program)));
}

void probes_leave_out(struct probes *probes, const char *program)
{
	bpf_program__set_autoload(program_named(probes, program), false);
}

void probes_resize(struct probes *probes, const char *map, u32 entries)
{
	bpf_map__set_max_entries(map_named(probes, map), entries);
}

void probes_configure(struct probes *probes, const void *constants, size_t size)
{
	bpf_map__set_initial_value(map_named(probes, ".rodata"), constants,
				   size);
}

int probes_load(struct probes *probes, struct error *err)
{
	int code = bpf_object__load(probes->object);

	return code ? fail(err, code, "load the probes") : 0;
}

int probes_attach(struct probes *probes, const char *program, struct error *err)
{
	struct bpf_link *link =
		bpf_program__attach(program_named(probes, program));

	if (!link)
		return fail(err, -errno, "attach a probe");
	g_ptr_array_add(probes->links, link);
	return 0;
}

void *probes_share(struct probes *probes, const char *name, struct error *err)
{
	const struct bpf_map *map = map_named(probes, name);
	struct mapping mapping = {
		.size = (bpf_map__value_size(map) + 7ULL) / 8 * 8 *
			bpf_map__max_entries(map),
	};

	mapping.start = mmap(NULL, mapping.size, PROT_READ | PROT_WRITE,
			     MAP_SHARED, bpf_map__fd(map), 0);
	if (mapping.start == MAP_FAILED) {
		fail(err, -errno, "map the probes' memory");
		return NULL;
	}
	g_array_append_val(probes->mappings, mapping);
	return mapping.start;
}

int probes_program(struct probes *probes, const char *program)
{
	return bpf_program__fd(program_named(probes, program));
}

int probes_map(struct probes *probes, const char *map)
{
	return bpf_map__fd(map_named(probes, map));
}

u32 probes_run(int program)
{
	DECLARE_LIBBPF_OPTS(bpf_test_run_opts, options);

	return bpf_prog_test_run_opts(program, &options) ? 0 : options.retval;
}

void probes_push(int map, const void *value)
{
	bpf_map_update_elem(map, NULL, value, BPF_ANY);
}

u64 probes_missed(const struct probes *probes)
{
	struct bpf_program *program;
	u64 missed = 0;

	bpf_object__for_each_program(program, probes->object) {
		struct bpf_prog_info info = {};
		__u32 size = sizeof(info);

		if (bpf_program__get_type(program) == BPF_PROG_TYPE_TRACING &&
		    bpf_program__fd(program) >= 0 &&
		    !bpf_obj_get_info_by_fd(bpf_program__fd(program), &info,
					    &size))
			missed += info.recursion_misses;
	}
	return missed;
}
