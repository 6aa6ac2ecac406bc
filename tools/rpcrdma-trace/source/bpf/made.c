// SPDX-License-Identifier: GPL-2.0
#include <event-parse.h>
#include <glib.h>

#include "source/bpf/made.h"

#define COMMON_SIZE 8
#define PID_OFFSET 4
#define WORDS_MAX 256

static const struct {
	const char *declaration, *suffix, *print;
	u8 size, align;
} types[] = {
	[MADE_U16] = { "u16", "", "%u", 2, 2 },
	[MADE_U32] = { "u32", "", "%u", 4, 4 },
	[MADE_INT] = { "int", "", "%d", 4, 4 },
	[MADE_U64] = { "u64", "", "%llu", 8, 8 },
	[MADE_ULONG] = { "unsigned long", "", "%lu", sizeof(long),
			 sizeof(long) },
	[MADE_COMM] = { "char", "[16]", "%s", 16, 1 },
	[MADE_STRING] = { "__data_loc char[]", "", "%s", 4, 4 },
};

/* Where @field goes, if those before it end at *@end. */
static u32 place(const struct made_field *field, u32 *end)
{
	u32 align = types[field->type].align;
	u32 offset = (*end + align - 1) & ~(align - 1);

	*end = offset + types[field->type].size;
	return offset;
}

static void add_print(GString *print, GString *args,
		      const struct made_field *field, made_word_fn word,
		      const void *arg)
{
	if (field->print)
		g_string_append(print, field->print);
	else
		g_string_append_printf(print, " %s=%s", field->name,
				       field->words ? "%s" :
						      types[field->type].print);
	if (field->words) {
		g_string_append_printf(args, ", __print_symbolic(REC->%s",
				       field->name);
		for (u64 value = 0; value < WORDS_MAX; value++)
			if (word(arg, field->words, value))
				g_string_append_printf(args,
						       ", { %llu, \"%s\" }",
						       value,
						       word(arg, field->words,
							    value));
		g_string_append_c(args, ')');
	}
	if (!field->words ||
	    (field->print &&
	     strchr(field->print, '%') != strrchr(field->print, '%')))
		g_string_append_printf(args,
				       field->type == MADE_STRING ?
					       ", __get_str(%s)" :
					       ", REC->%s",
				       field->name);
}

char *made_format(const struct made_event *event, made_word_fn word,
		  const void *arg)
{
	g_autoptr(GString) print = g_string_new(NULL);
	g_autoptr(GString) args = g_string_new(NULL);
	GString *text = g_string_new(NULL);
	u32 end = COMMON_SIZE;

	g_string_printf(
		text,
		"name: %s\nID: %u\nformat:\n"
		"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		"\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
		"\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
		event->name, event->id);
	for (const struct made_field *f = event->fields; f->name; f++) {
		if (f->needs & event->lacking)
			continue;
		g_string_append_printf(
			text,
			"\tfield:%s %s%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n",
			types[f->type].declaration, f->name,
			types[f->type].suffix, place(f, &end),
			types[f->type].size, f->type == MADE_INT);
		add_print(print, args, f, word, arg);
	}
	g_string_append_printf(text, "\nprint fmt: \"%s\"%s\n", print->str + 1,
			       args->str);
	return g_string_free(text, false);
}

static void put_number(u8 *at, size_t size, u64 number)
{
	const u8 *bytes = (const u8 *)&number;

	memcpy(at, tep_is_bigendian() ? bytes + sizeof(number) - size : bytes,
	       size);
}

u32 made_record(const struct made_event *event, u32 pid,
		const struct made_value *values, u8 data[MADE_SIZE_MAX])
{
	u32 end = COMMON_SIZE, size = COMMON_SIZE;
	const struct made_field *f;

	for (f = event->fields; f->name; f++)
		if (!(f->needs & event->lacking))
			place(f, &size);
	memset(data, 0, size);
	put_number(data, sizeof(event->id), event->id);
	put_number(data + PID_OFFSET, sizeof(pid), pid);

	for (f = event->fields; f->name; f++, values++) {
		u8 *at;
		u32 length;

		if (f->needs & event->lacking)
			continue;
		at = data + place(f, &end);
		if (f->type == MADE_COMM) {
			g_strlcpy((char *)at, values->text,
				  types[f->type].size);
		} else if (f->type == MADE_STRING) {
			length = 1 + strnlen(values->text,
					     (MADE_SIZE_MAX - size) * 3 / 4);
			g_strlcpy((char *)data + size, values->text, length);
			put_number(at, sizeof(u32), length << 16 | size);
			size += length;
		} else {
			put_number(at, types[f->type].size, values->number);
		}
	}
	while (size % 4)
		data[size++] = 0;
	return size;
}
