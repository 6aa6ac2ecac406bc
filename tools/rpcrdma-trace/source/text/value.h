/* SPDX-License-Identifier: GPL-2.0 */
/* One field's value, in any of the ways that it is printed. */
#ifndef SOURCE_TEXT_VALUE_H
#define SOURCE_TEXT_VALUE_H

#include "source/catalogue.h"
#include "util/address.h"

/* The longest word that an event has is a histogram. */
#define VALUE_TEXT_SIZE 1024

/* @text is empty, or @address unknown, where the kernel had none to print. */
struct value {
	uint64_t number;
	struct address address;
	char text[VALUE_TEXT_SIZE];
};

/*
 * Each reads a value at @p and returns its end, or NULL if there is none.
 *
 * value_read() is for the kernel's text and for "trace-cmd report -R". A string
 * in it runs to the next space, or to the last @stop before that.
 */
const char *value_read(const struct field *f, const char *p, char stop,
		       struct value *v);
const char *value_read_perf(const struct field *f, const char *p,
			    struct value *v);

/* The end of the "key" in a "key=" or "key:" at @p. */
const char *key_end(const char *p);

/* Whether a value may end at @p. */
static inline bool at_boundary(const char *p)
{
	return !*p || *p == ' ' ||
	       ((*p == ',' || *p == ':') && (!p[1] || p[1] == ' '));
}

#endif
