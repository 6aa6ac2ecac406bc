// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "source/dat/datfile.h"
#include "source/system/host.h"
#include "util/outfile.h"

#define OPTION_END 0
#define OPTION_TRACECLOCK 4
#define OPTION_UNAME 5

/* For task names, symbols and the rest of the header beside the formats. */
#define HEADER_SLACK (128 << 10)

#define NAMES_MAX 2048

int datfile_open(struct datfile *file, const char *dir,
		 const struct formats *formats, unsigned int cpus,
		 struct error *err)
{
	u64 header = HEADER_SLACK;

	*file = (struct datfile){ .formats = formats, .cpus = cpus };
	for (size_t i = 0; i < formats->count; i++)
		header += strlen(formats->list[i]->text);
	file->spool = spool_open(dir, cpus, formats->long_size, header);
	if (!file->spool)
		return error_set(err, -errno, "cannot write in %s: %s", dir,
				 strerror(errno));
	return 0;
}

void datfile_add(struct datfile *file, const struct raw_event *event)
{
	int code = file->failure ?: spool_add(file->spool, event);

	if (code == -EMSGSIZE) {
		file->lost += event->lost + 1;
	} else if (code) {
		file->failure = code;
	} else {
		file->events++;
		file->lost += event->lost;
		symbols_note(&file->symbols, file->formats, event);
		if (file->names_tasks && raw_pid(event) &&
		    file->pids.count < NAMES_MAX)
			map_put(&file->pids, raw_pid(event),
				GUINT_TO_POINTER(raw_pid(event)));
	}
}

/* Numbers are in this machine's byte order. The stream remembers an error. */
static void put_number(FILE *out, size_t size, u64 value)
{
	const u8 *bytes = (const u8 *)&value;

	fwrite(tep_is_bigendian() ? bytes + sizeof(value) - size : bytes, size,
	       1, out);
}

static void put_name(FILE *out, const char *name)
{
	fwrite(name, strlen(name) + 1, 1, out);
}

static void put_text(FILE *out, size_t size_size, const char *text)
{
	put_number(out, size_size, strlen(text));
	fputs(text, out);
}

static void put_tracefs_file(FILE *out, size_t size_size, const char *tracefs,
			     const char *name)
{
	char *path = tracefs ? xasprintf("%s/%s", tracefs, name) : NULL;
	FILE *in = path ? fopen(path, "re") : NULL;
	char *text = NULL;
	size_t size = 0;

	put_text(out, size_size,
		 in && getdelim(&text, &size, '\0', in) > 0 ? text : "");
	if (in)
		fclose(in);
	free(text);
	free(path);
}

/* A task that has ended by now goes without. */
static void put_names(FILE *out, const struct map *pids)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char path[32], name[32];
	void *pid;

	for (size_t i = 0; (pid = map_next(pids, &i));) {
		snprintf(path, sizeof(path), "/proc/%u/comm",
			 GPOINTER_TO_UINT(pid));
		if (*host_read_line(path, name, sizeof(name)))
			g_string_append_printf(text, "%u %s\n",
					       GPOINTER_TO_UINT(pid), name);
	}
	put_text(out, 8, text->str);
}

static bool in_system(const struct format *format, const char *system)
{
	return !strcmp(format->event->system, system);
}

static void put_system(FILE *out, const struct formats *formats,
		       const char *system)
{
	u32 count = 0;

	for (size_t i = 0; i < formats->count; i++)
		count += in_system(formats->list[i], system);
	put_number(out, 4, count);
	for (size_t i = 0; i < formats->count; i++)
		if (in_system(formats->list[i], system))
			put_text(out, 8, formats->list[i]->text);
}

/* Whether format @index is the first of its system. ftrace is kept apart. */
static bool starts_system(const struct formats *formats, size_t index)
{
	const char *system = formats->list[index]->event->system;

	while (index--)
		if (in_system(formats->list[index], system))
			return false;
	return strcmp(system, "ftrace") != 0;
}

static void put_formats(FILE *out, const struct formats *formats)
{
	u32 systems = 0;

	put_name(out, "header_page");
	put_text(out, 8, formats->header_page);
	put_name(out, "header_event");
	put_text(out, 8, formats->header_event);
	put_system(out, formats, "ftrace");

	for (size_t i = 0; i < formats->count; i++)
		systems += starts_system(formats, i);
	put_number(out, 4, systems);
	for (size_t i = 0; i < formats->count; i++) {
		if (!starts_system(formats, i))
			continue;
		put_name(out, formats->list[i]->event->system);
		put_system(out, formats, formats->list[i]->event->system);
	}
}

static void put_option(FILE *out, u16 id, const char *text)
{
	put_number(out, 2, id);
	put_number(out, 4, strlen(text) + 1);
	put_name(out, text);
}

static void put_options(FILE *out)
{
	struct utsname uts;
	char *text;

	uname(&uts);
	text = xasprintf("%s %s %s %s", uts.sysname, uts.nodename, uts.release,
			 uts.machine);
	put_name(out, "options  ");
	put_option(out, OPTION_UNAME, text);
	/* It says that the clock's name follows the table of CPUs. */
	put_option(out, OPTION_TRACECLOCK, "");
	put_number(out, 2, OPTION_END);
	free(text);
}

static int put_data(FILE *out, struct datfile *file)
{
	static const char clock[] = "[mono]";
	u64 page = getpagesize();
	u64 start, at;
	int code = 0;

	put_name(out, "flyrecord");
	start = ftello(out) + file->cpus * 16ULL + 8 + strlen(clock);
	start = (start + page - 1) / page * page;
	at = start;
	for (unsigned int cpu = 0; cpu < file->cpus; cpu++) {
		put_number(out, 8, at);
		put_number(out, 8, spool_size(file->spool, cpu));
		at += spool_size(file->spool, cpu);
	}
	put_text(out, 8, clock);
	for (at = ftello(out); at < start; at++)
		fputc(0, out);
	for (unsigned int cpu = 0; !code && cpu < file->cpus; cpu++)
		code = spool_move(file->spool, cpu, out);
	return code;
}

static int put_file(FILE *out, struct datfile *file, const char *tracefs)
{
	char *symbols = symbols_table(&file->symbols, "/proc/kallsyms");

	put_name(out, "\027\010Dtracing6");
	put_number(out, 1, tep_is_bigendian());
	put_number(out, 1, file->formats->long_size);
	put_number(out, 4, getpagesize());
	put_formats(out, file->formats);
	put_text(out, 4, symbols);
	free(symbols);
	put_tracefs_file(out, 4, tracefs, "printk_formats");
	if (file->names_tasks)
		put_names(out, &file->pids);
	else
		put_tracefs_file(out, 8, tracefs, "saved_cmdlines");
	put_number(out, 4, file->cpus);
	put_options(out);
	return put_data(out, file);
}

/* Unlike rename(), link() never replaces a file. Not every file system has it. */
static int claim(const char *temp, const char *name)
{
	if (!link(temp, name))
		return 0;
	if (errno == EEXIST || !access(name, F_OK))
		return -EEXIST;
	return rename(temp, name) ? -errno : 0;
}

static char *commit_new(struct outfile *out, const char *path,
			struct error *err)
{
	char *name = xstrdup(path);
	int code;

	if (fflush(out->stream) || ferror(out->stream) ||
	    fsync(fileno(out->stream)))
		code = -errno ?: -EIO;
	else
		code = claim(out->temp, name);
	for (unsigned int i = 1; code == -EEXIST; i++) {
		free(name);
		name = xasprintf("%s.%u", path, i);
		code = claim(out->temp, name);
	}
	outfile_discard(out);
	if (!code)
		return name;
	error_set(err, code, "cannot write %s: %s", name, strerror(-code));
	free(name);
	return NULL;
}

char *datfile_save(struct datfile *file, const char *path, bool replace,
		   const char *tracefs, struct error *err)
{
	struct outfile out;
	int code;

	spool_seal(file->spool);
	if (outfile_open_private(&out, path, err))
		return NULL;
	code = out.temp ? put_file(out.stream, file, tracefs) : -ESPIPE;
	if (code) {
		error_set(err, code, "cannot write %s: %s", path,
			  strerror(-code));
		outfile_discard(&out);
		return NULL;
	}
	if (!replace)
		return commit_new(&out, path, err);
	return outfile_commit(&out, err) ? NULL : xstrdup(path);
}

void datfile_close(struct datfile *file)
{
	map_clear(&file->pids, NULL);
	spool_free(file->spool);
	symbols_free(&file->symbols);
	*file = (struct datfile){};
}
