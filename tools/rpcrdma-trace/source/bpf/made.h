/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events that this program makes, in the form that the kernel gives its own: a
 * format as tracefs would have it, and records to match.
 */
#ifndef SOURCE_BPF_MADE_H
#define SOURCE_BPF_MADE_H

#include "source/tracefs/raw.h"

enum made_type {
	MADE_U16,
	MADE_U32,
	MADE_INT,
	MADE_U64,
	MADE_ULONG,
	MADE_COMM, /* sixteen characters */
	MADE_STRING,
};

/**
 * struct made_field - a field; a list of them ends in one without a name
 * @needs: it is left out if any of these bits is among what is lacking
 * @words: for made_format()'s @word, if it is printed as a word
 * @print: how it is printed, unless that is " name=" and its type's way. A word
 *	has a %s here, and may have its number after that.
 */
struct made_field {
	enum made_type type;
	const char *name;
	unsigned int needs, words;
	const char *print;
};

/* The word for @value among @words, or NULL. */
typedef const char *(*made_word_fn)(const void *arg, unsigned int words,
				    u64 value);

struct made_event {
	const char *name;
	const struct made_field *fields;
	unsigned int lacking;
	u16 id;
};

/* The text of its format, for the caller to free. */
char *made_format(const struct made_event *event, made_word_fn word,
		  const void *arg);

/* A field's value. Those of all fields are given in order, left out or not. */
struct made_value {
	u64 number;
	const char *text;
};

/* A page of the ring buffer holds twice this. */
#define MADE_SIZE_MAX 2000

/* Write a record in @data, and return its size. A string that is too long is cut. */
u32 made_record(const struct made_event *event, u32 pid,
		const struct made_value *values, u8 data[MADE_SIZE_MAX]);

#endif
