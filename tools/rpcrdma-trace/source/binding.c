// SPDX-License-Identifier: GPL-2.0
#include <glib.h>

#include "source/binding.h"
#include "source/bytes.h"

/* libtraceevent has a flag for it only from 1.5 on. */
static bool is_relative(const struct tep_format_field *f)
{
	return g_str_has_prefix(f->type, "__rel_loc");
}

static bool is_dynamic(const struct tep_format_field *f)
{
	return f->flags & TEP_FIELD_IS_DYNAMIC || is_relative(f);
}

static bool is_array(const struct tep_format_field *f)
{
	return f->flags & TEP_FIELD_IS_ARRAY || is_dynamic(f);
}

static bool is_readable(const struct tep_format_field *f)
{
	if (f->offset < 0 || f->size < 0 || f->offset > UINT16_MAX ||
	    f->size > UINT16_MAX)
		return false;
	if (is_dynamic(f))
		return f->size == 4;
	return is_array(f) || f->size == 1 || f->size == 2 || f->size == 4 ||
	       f->size == 8;
}

/* The member of @format that holds @field: by its first name before its others. */
static const struct tep_format_field *
find_member(const struct tep_event *format, const struct event_kind *kind,
	    const struct field *field)
{
	const struct tep_format_field *found = NULL;

	for (const struct tep_format_field *f = format->format.fields; f;
	     f = f->next) {
		size_t len = strlen(f->name);

		if (!is_readable(f) || is_array(f) != field_is_string(field))
			continue;
		if (kind_own_field(kind, f->name, len) == field)
			return f;
		if (!found && kind_find_field(kind, f->name, len) == field)
			found = f;
	}
	return found;
}

static struct array_place place_array(const struct tep_format_field *f)
{
	if (!f || !is_readable(f) || !is_array(f))
		return (struct array_place){ 0 };

	return (struct array_place){
		.offset = f->offset,
		.size = f->size,
		.present = true,
		.dynamic = is_dynamic(f),
		.relative = is_relative(f),
	};
}

static void bind_number(struct binding *b, const struct field *field,
			const struct tep_format_field *f)
{
	struct number_place place = {
		.offset = f->offset,
		.index = field->index,
		.size = f->size,
		.type = field->type,
		.is_signed = f->flags & TEP_FIELD_IS_SIGNED,
	};
	unsigned int at = b->nr_numbers++;

	if (f->size == 4 &&
	    tep_is_file_bigendian(f->event->tep) == HOST_IS_BIG &&
	    (field->type == FIELD_U32 || field->type == FIELD_TASK)) {
		b->numbers[at] = b->numbers[b->nr_plain];
		at = b->nr_plain++;
	}
	b->numbers[at] = place;
	b->has_number[field->index / 64] |= 1ULL << (field->index % 64);
}

/* Stock events have a port as text, and this project's as a number. */
static void bind_port(struct string_place *place,
		      const struct tep_format_field *f)
{
	place->port = place_array(f);
	if (!f || !is_readable(f) || is_array(f))
		return;
	place->port = (struct array_place){ .offset = f->offset,
					    .size = f->size,
					    .present = true };
	place->port_is_number = true;
}

static void bind_string(struct binding *b, const struct field *field,
			const struct tep_format_field *f)
{
	struct string_place *place = &b->strings[b->nr_strings++];

	place->array = place_array(f);
	place->index = field->index;
	place->is_address = field->type == FIELD_ADDRESS;
	if (field_port_name(field))
		bind_port(place,
			  tep_find_field(f->event, field_port_name(field)));
}

struct binding *binding_new(const struct event_kind *kind,
			    struct tep_event *format)
{
	unsigned int nr_strings = 0;
	struct binding *b;

	for (const struct field *field = kind->fields; field->names; field++)
		nr_strings += field_is_string(field);
	b = xzalloc(sizeof(*b) + nr_strings * sizeof(b->strings[0]));
	b->kind = kind;
	b->name = g_intern_string(format->name);
	b->type = format->id;
	b->min_size = RECORD_COMMON_SIZE;

	for (const struct field *field = kind->fields; field->names; field++) {
		const struct tep_format_field *f =
			find_member(format, kind, field);

		if (!f)
			continue;
		if (field_is_string(field))
			bind_string(b, field, f);
		else
			bind_number(b, field, f);
		b->min_size = max_u64(b->min_size, f->offset + f->size);
	}

	b->stack = place_array(tep_find_field(format, "caller"));
	/* The tracer's format claims eight callers, however many there are. */
	if (kind->id == EV_STACK)
		b->stack.size = 0;
	return b;
}

const unsigned char *array_find(const struct array_place *place,
				const unsigned char *record, size_t record_size,
				bool big, size_t *size)
{
	size_t offset = place->offset;

	if (!place->present || offset + (place->dynamic ? 4 : 0) > record_size)
		return NULL;

	if (place->dynamic) {
		uint32_t location = load32(record + offset, big);

		offset = (location & 0xffff) +
			 (place->relative ? offset + 4 : 0);
		*size = location >> 16;
	} else {
		*size = place->size ? place->size : record_size - offset;
	}
	return offset + *size <= record_size ? record + offset : NULL;
}
