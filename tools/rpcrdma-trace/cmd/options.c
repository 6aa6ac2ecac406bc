// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <glib.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/options.h"
#include "util/duration.h"

/* Past these, sums of times and of sizes could overflow. */
#define MAX_DURATION (NSEC_PER_SEC * 3600 * 24 * 3650)
#define MAX_SIZE BIT(50)

static error_t parse_root(int key, char *arg __unused, struct argp_state *state)
{
	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = state->input;
	/* argp's own advice names --usage, which no command has. */
	state->err_stream = NULL;
	return 0;
}

int options_parse(const struct argp *argp, unsigned int flags, int argc,
		  char **argv, void *input)
{
	const struct argp_child children[] = { { .argp = argp }, {} };
	const struct argp root = { .parser = parse_root, .children = children };
	char message[512] = "";
	FILE *held = fmemopen(message, sizeof(message) - 1, "w");
	FILE *terminal = stderr;
	error_t code;
	char *end;
	int next;

	if (!held)
		return print_error("out of memory");
	/*
	 * getopt quotes a bad option on stderr as it is, control characters and
	 * all, so what is written there is held back for print_error() to clean.
	 * With argp's own --help, "--h" would not be short for --html.
	 */
	stderr = held;
	code = argp_parse(&root, argc, argv,
			  flags | ARGP_NO_HELP | ARGP_NO_EXIT, &next, input);
	if (!code && next < argc)
		code = options_misuse("unexpected argument '%s'", argv[next]);
	stderr = terminal;
	fclose(held);
	if (!code)
		return 0;

	end = strrchr(message, '\n');
	if (end)
		*end = '\0';
	print_error("%s", *message ? message : "invalid option");
	fprintf(stderr, "Try 'rpcrdma-trace %s --help'.\n", argv[0]);
	return EXIT_TROUBLE;
}

error_t options_misuse(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vfprintf(stderr, fmt, args);
	va_end(args);
	fputc('\n', stderr);
	return -EINVAL;
}

error_t option_refuse(const char *name, const char *arg, const char *wanted)
{
	return options_misuse("%s cannot be '%s'; give %s", name, arg, wanted);
}

static error_t refuse_beyond(const char *name, const char *arg,
			     const char *side, struct label bound)
{
	return options_misuse("%s cannot be '%s'; give at %s %s", name, arg,
			      side, bound.s);
}

error_t option_duration(const char *name, const char *arg, u64 least, u64 *ns)
{
	if (!duration_parse(arg, ns))
		return option_refuse(
			name, arg,
			"a number and a unit, such as 500us, 50ms or 1.5s");
	if (*ns < least)
		return refuse_beyond(name, arg, "least", duration_text(least));
	/* Ten years is as good as for ever. */
	*ns = min_u64(*ns, MAX_DURATION);
	return 0;
}

static bool parse_size(const char *s, u64 *bytes)
{
	static const char units[] = "KMG";
	const char *unit;
	unsigned int shift;
	char *end;

	if (!isdigit((u8)*s))
		return false;
	*bytes = strtoull(s, &end, 10);
	unit = *end ? strchr(units, toupper((u8)*end)) : NULL;
	if (!unit ||
	    (end[1] && strcmp(end + 1, "B") != 0 && strcmp(end + 1, "iB") != 0))
		return false;
	shift = 10 * (unit - units + 1);
	if (*bytes > MAX_SIZE >> shift)
		return false;
	*bytes <<= shift;
	return true;
}

error_t option_size(const char *name, const char *arg, u64 least, u64 *bytes)
{
	if (!parse_size(arg, bytes))
		return option_refuse(name, arg, "a whole number and K, M or G");
	if (*bytes < least)
		return refuse_beyond(name, arg, "least", text_bytes(least));
	return 0;
}

error_t option_count(const char *name, const char *arg, u64 most, u64 *count)
{
	if (!text_to_u64(arg, count) || !*count)
		return option_refuse(name, arg, "a whole number above 0");
	if (*count > most)
		return refuse_beyond(name, arg, "most", text_count(most));
	return 0;
}

error_t option_text(const char *name, const char *arg, const char *wanted,
		    const char **text)
{
	*text = arg;
	return *arg ? 0 : option_refuse(name, arg, wanted);
}

error_t option_choice(const char *name, const char *arg,
		      const char *const *choices, unsigned int count,
		      unsigned int *choice)
{
	g_autoptr(GString) wanted = g_string_new(choices[0]);

	for (*choice = 0; *choice < count; (*choice)++)
		if (!strcmp(arg, choices[*choice]))
			return 0;
	for (unsigned int i = 1; i < count; i++)
		g_string_append_printf(wanted, "%s%s",
				       i + 1 < count ? ", " : " or ",
				       choices[i]);
	return option_refuse(name, arg, wanted->str);
}

error_t option_attach(const char *arg, enum attach_mode *mode)
{
	static const char *const names[] = {
		[ATTACH_AUTO] = "auto",
		[ATTACH_BPF] = "bpf",
		[ATTACH_NONE] = "none",
	};

	return option_choice("--attach", arg, names, ARRAY_SIZE(names), mode);
}
