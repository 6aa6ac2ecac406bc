// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "observe/parts.h"
#include "util/base.h"

/* In the order of enum part's bits */
static const struct {
	const char *name, *meaning;
} list[] = {
	{ "names", "the names of the processes that make Calls" },
	{ "reads", "a server's time in pickup and in RDMA Reads" },
	{ "sq_wait",
	  "a server's waits for its Send Queue, which count as send" },
	{ "queues", "how full the Send and Receive Queues are" },
	{ "drops", "the Calls that a server drops" },
	{ "timeouts", "that a connection closed for a timeout" },
	{ "autoclose", "that a client's connection closed for being idle" },
	{ "discovery",
	  "connections that were up before, until they carry an RPC" },
};

const char *part_meaning(unsigned int parts)
{
	return list[__builtin_ctz(parts)].meaning;
}

char *parts_text(unsigned int parts)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < ARRAY_SIZE(list); i++)
		if (parts & BIT(i))
			g_string_append_printf(text, "%s%s",
					       text->len ? "," : "",
					       list[i].name);
	return g_string_free(text, false);
}

unsigned int parts_parse(const char *text)
{
	g_auto(GStrv) names = g_strsplit(text, ",", -1);
	unsigned int parts = 0;

	for (size_t i = 0; i < ARRAY_SIZE(list); i++)
		if (g_strv_contains((const char *const *)names, list[i].name))
			parts |= BIT(i);
	return parts;
}
