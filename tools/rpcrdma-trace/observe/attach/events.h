/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events of our module that the probes can give. Each has the module's name
 * and its fields, less those that the probes cannot know on this kernel.
 */
#ifndef OBSERVE_ATTACH_EVENTS_H
#define OBSERVE_ATTACH_EVENTS_H

#include "observe/events.h"
#include "source/bpf/made.h"
#include "source/tracefs/tracer.h"

/**
 * struct outlet - where made events go
 * @events: by enum event_id; one that is not wanted has no fields
 * @next: the time, CPU and so on of those that are being made
 */
struct outlet {
	struct made_event events[EV_NR];
	struct raw_event next;
	u32 pid;
	raw_fn fn;
	void *arg;
};

/* Add to @tracer the formats of those in @profiles. @lacking has enum part's bits. */
void outlet_open(struct outlet *outlet, struct tracer *tracer,
		 unsigned int profiles, unsigned int lacking);

static inline bool outlet_wants(const struct outlet *outlet, enum event_id id)
{
	return outlet->events[id].fields;
}

/* Make an event, if it is wanted. */
void outlet_put(struct outlet *outlet, enum event_id id,
		const struct made_value *values);

/* The same from the values of its fields, in events.c's order, each as NUM() or STR(). */
#define outlet_make(outlet, id, ...) \
	outlet_put(outlet, id, (const struct made_value[]){ __VA_ARGS__ })
#define NUM(value)                 \
	{                          \
		.number = (value), \
	}
#define STR(value)               \
	{                        \
		.text = (value), \
	}

#endif
