/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Parsing a command line with argp, and the kinds of value that options take.
 */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include <argp.h>

#include "util/error.h"

/* An option whose key is this or more has no short form. */
#define OPT_LONG 256

/*
 * argp_parse() for the command argv[0]. Returns 0, or EXIT_TROUBLE once it has
 * said what is wrong and where the help is.
 */
int options_parse(const struct argp *argp, unsigned int flags, int argc,
		  char **argv, void *input);

/*
 * The rest is for an argp's parser function, which returns their result: 0, or
 * -EINVAL with a message left for options_parse(). @name is as in "--slow".
 */
__printf(1, 2) error_t options_misuse(const char *fmt, ...);

/* "@name cannot be '@arg'; give @wanted" */
error_t option_refuse(const char *name, const char *arg, const char *wanted);

error_t option_duration(const char *name, const char *arg, u64 least, u64 *ns);
error_t option_size(const char *name, const char *arg, u64 least, u64 *bytes);
/* From 1 to @most. */
error_t option_count(const char *name, const char *arg, u64 most, u64 *count);
/* *@choice is its place among the @count @choices. */
error_t option_choice(const char *name, const char *arg,
		      const char *const *choices, unsigned int count,
		      unsigned int *choice);
/* Any text but the empty one. */
error_t option_text(const char *name, const char *arg, const char *wanted,
		    const char **text);

enum attach_mode {
	ATTACH_AUTO,
	ATTACH_BPF,
	ATTACH_NONE,
};

#define OPTION_ATTACH_DOC \
	"with the stock module, attach probes that give our module's events: bpf, none, or auto to do so if the kernel can (auto)"

error_t option_attach(const char *arg, enum attach_mode *mode);

#endif
