// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <libmount.h>
#include <poll.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "source/system/mounts.h"
#include "util/text.h"

#define NFS_PORT 2049

/* Long enough for an IPv6 address with its scope. */
struct option_value {
	char s[80];
};

struct cursor {
	struct libmnt_table *table;
	struct libmnt_iter *iter;
	struct libmnt_fs *fs;
};

/* With no cache to fill, libmount resolves none of the table's paths. */
static struct cursor open_table(const char *path)
{
	return (struct cursor){ .table = mnt_new_table_from_file(path),
				.iter = mnt_new_iter(MNT_ITER_FORWARD) };
}

static void close_table(struct cursor *cursor)
{
	mnt_free_iter(cursor->iter);
	mnt_unref_table(cursor->table);
}

static bool next_mount(struct cursor *cursor)
{
	while (!mnt_table_next_fs(cursor->table, cursor->iter, &cursor->fs))
		if (mnt_fs_match_fstype(cursor->fs, "nfs,nfs4"))
			return true;
	return false;
}

static struct option_value option(struct libmnt_fs *fs, const char *name)
{
	struct option_value value = {};
	size_t length;
	char *text;

	if (!mnt_fs_get_option(fs, name, &text, &length) && text)
		text_copy_n(value.s, sizeof(value.s), text, length);
	return value;
}

/* The kernel leaves out an option that has its default, which is @absent. */
static void add_number(struct json_object *values, struct libmnt_fs *fs,
		       const char *name, u64 absent)
{
	u64 number;

	if (!text_to_u64(option(fs, name).s, &number))
		number = absent;
	values_known_number(values, name, number);
}

static struct json_object *describe(struct libmnt_fs *fs)
{
	struct json_object *values = json_object_new_object();
	struct option_value version = option(fs, "vers");
	char dev[24];

	values_string(values, "point", mnt_fs_get_target(fs));
	values_known_string(values, "server", option(fs, "addr").s);
	values_known_string(values, "proto", option(fs, "proto").s);
	/* Before NFSv4 the default is to ask rpcbind. */
	add_number(values, fs, "port", *version.s == '4' ? NFS_PORT : 0);
	values_known_string(values, "vers", version.s);
	add_number(values, fs, "rsize", 0);
	add_number(values, fs, "wsize", 0);
	add_number(values, fs, "nconnect", 1);
	values_string(values, "source", mnt_fs_get_source(fs));
	add_number(values, fs, "timeo", 0);
	values_number(values, "id", mnt_fs_get_id(fs));
	snprintf(dev, sizeof(dev), "%u:%u", major(mnt_fs_get_devno(fs)),
		 minor(mnt_fs_get_devno(fs)));
	values_string(values, "dev", dev);
	return values;
}

void mounts_walk(const char *table, walk_fn fn, void *arg)
{
	struct cursor cursor = open_table(table);

	while (next_mount(&cursor)) {
		struct json_object *values = describe(cursor.fs);

		fn("mount", values, arg);
		json_object_put(values);
	}
	close_table(&cursor);
}

bool mounts_exist(void)
{
	struct cursor cursor = open_table(MOUNT_TABLE);
	bool found = next_mount(&cursor);

	close_table(&cursor);
	return found;
}

/* The kernel signals a change to whoever has the table open, once. True at first. */
static bool table_has_changed(void)
{
	static struct pollfd table = { .fd = -1, .events = POLLPRI };

	if (table.fd >= 0)
		return poll(&table, 1, 0);
	table.fd = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC);
	return true;
}

unsigned int mounts_count_tcp(void)
{
	static unsigned int count;
	struct cursor cursor;

	if (!table_has_changed())
		return count;
	cursor = open_table(MOUNT_TABLE);
	count = 0;
	while (next_mount(&cursor))
		count += !strncmp(option(cursor.fs, "proto").s, "tcp", 3);
	close_table(&cursor);
	return count;
}

void mounts_list_rdma(struct json_object *list)
{
	struct cursor cursor = open_table(MOUNT_TABLE);

	while (next_mount(&cursor)) {
		struct libmnt_fs *fs = cursor.fs;
		struct json_object *mount;

		if (strncmp(option(fs, "proto").s, "rdma", 4) != 0)
			continue;
		mount = values_object(list, NULL);
		values_string(mount, "source", mnt_fs_get_source(fs));
		values_string(mount, "target", mnt_fs_get_target(fs));
		values_string(mount, "version", option(fs, "vers").s);
		values_string(mount, "options", mnt_fs_get_options(fs));
	}
	close_table(&cursor);
}
