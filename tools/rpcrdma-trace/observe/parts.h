/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts of their work that the probes go without where a kernel lacks what they
 * need. A set of them has a bit for each.
 */
#ifndef OBSERVE_PARTS_H
#define OBSERVE_PARTS_H

enum part {
	PART_NAMES = 1 << 0,
	PART_READS = 1 << 1,
	PART_SQ_WAIT = 1 << 2,
	PART_QUEUES = 1 << 3,
	PART_DROPS = 1 << 4,
	PART_TIMEOUTS = 1 << 5,
	PART_AUTOCLOSE = 1 << 6,
	PART_DISCOVERY = 1 << 7,
};

/* What cannot be told without the lowest of @parts */
const char *part_meaning(unsigned int parts);

/* As a marker has them: "name,name", for the caller to free; and back. */
char *parts_text(unsigned int parts);
unsigned int parts_parse(const char *text);

#endif
