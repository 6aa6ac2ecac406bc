// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "source/text/value.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define TASK_HEX_WIDTH 8
#define ARRAY_OPEN "ARRAY["

const char *key_end(const char *p)
{
	while (isalnum((unsigned char)*p) || *p == '_' || *p == '.' ||
	       *p == '-')
		p++;
	return p;
}

static const char *read_digits(const char *p, unsigned int base,
			       uint64_t *number)
{
	const char *start = p;

	for (*number = 0;; p++) {
		unsigned int digit = (unsigned char)*p - '0';

		if (digit > 9)
			digit = isxdigit((unsigned char)*p) ?
					(*p | 0x20U) - 'a' + 10 :
					base;
		if (digit >= base)
			return p == start ? NULL : p;
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, digit, number))
			return NULL;
	}
}

static const char *read_integer(const char *p, uint64_t *number)
{
	bool negative = *p == '-';

	p += negative;
	if (p[0] == '0' && (p[1] | 0x20) == 'x')
		p = read_digits(p + 2, 16, number);
	else
		p = read_digits(p, 10, number);
	if (negative)
		*number = -*number;
	return p;
}

static const char *read_word(const struct vocabulary *v, const char *p,
			     uint64_t *number)
{
	for (*number = 0; v && *number < v->nr; ++*number) {
		const char *word = v->words[*number];
		size_t len = word ? strlen(word) : 0;

		if (len && !strncmp(p, word, len) && p[len] != '_' &&
		    !isalnum((unsigned char)p[len]))
			return p + len;
	}
	return NULL;
}

static const char *read_number(const struct field *f, const char *p,
			       uint64_t *number)
{
	/* A task's ID has 16 bits, so in decimal it is never eight digits long. */
	if (f->type == FIELD_TASK && strspn(p, HEX_DIGITS) == TASK_HEX_WIDTH)
		return read_digits(p, 16, number);

	if (f->type == FIELD_POINTER && !strncmp(p, "(nil)", 5)) {
		*number = 0;
		return p + 5;
	}
	if (f->type == FIELD_POINTER && strncmp(p, "0x", 2) != 0)
		return read_digits(p, 16, number);
	if (*p == '-' || isdigit((unsigned char)*p))
		return read_integer(p, number);
	return read_word(f->vocabulary, p, number);
}

/* "ARRAY[02, 00, a3, ea]" */
static const char *read_array(const char *p, struct value *v)
{
	char bytes[128] = "";
	size_t len = 0;

	for (p += strlen(ARRAY_OPEN); *p != ']'; p += strspn(p, ", ")) {
		uint64_t byte;

		p = read_digits(p, 16, &byte);
		if (!p)
			return NULL;
		if (len < sizeof(bytes) - 1)
			bytes[len++] = (char)byte;
	}
	if (!address_from_sockaddr(&v->address, bytes, len))
		address_parse(&v->address, bytes);
	return p + 1;
}

static void keep_text(const struct field *f, const char *p, size_t len,
		      struct value *v)
{
	len = min_u64(len, sizeof(v->text) - 1);
	memcpy(v->text, p, len);
	v->text[len] = '\0';
	if (f->type == FIELD_ADDRESS)
		address_parse(&v->address, v->text);
}

/* A phrase runs to the next "key=". */
static size_t phrase_length(const char *p)
{
	const char *end = p + strcspn(p, " ");

	while (*end && *key_end(end + 1) != '=')
		end += 1 + strcspn(end + 1, " ");
	return end - p;
}

const char *value_read(const struct field *f, const char *p, char stop,
		       struct value *v)
{
	size_t len;

	if (!field_is_string(f))
		return read_number(f, p, &v->number);
	if (f->type == FIELD_ADDRESS &&
	    !strncmp(p, ARRAY_OPEN, strlen(ARRAY_OPEN)))
		return read_array(p, v);

	len = f->type == FIELD_PHRASE ? phrase_length(p) : strcspn(p, " ");
	if (stop && stop != ' ') {
		const char *last = memrchr(p, stop, len);

		if (!last)
			return NULL;
		len = last - p;
	}
	keep_text(f, p, len, v);
	return p + len;
}

/* perf prints some strings in quotes, and for the rest an address of its own. */
const char *value_read_perf(const struct field *f, const char *p,
			    struct value *v)
{
	const char *end;

	if (!field_is_string(f))
		return f->type == FIELD_TASK || f->type == FIELD_POINTER ?
			       read_integer(p, &v->number) :
			       read_number(f, p, &v->number);

	keep_text(f, p, 0, v);
	if (*p != '"')
		return p + strcspn(p, ",");
	end = strchr(p + 1, '"');
	if (!end)
		return NULL;
	keep_text(f, p + 1, end - p - 1, v);
	return end + 1;
}
