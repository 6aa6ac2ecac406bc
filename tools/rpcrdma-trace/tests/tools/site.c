// SPDX-License-Identifier: GPL-2.0
/*
 * usage: site SCENARIO COUNT watch|top [OPTION]...
 *
 * Runs the real 'watch' or 'top' at a site too large for a guest. This file
 * stands in for the tracer and the clock: it makes up our module's events, a
 * millisecond at a time, and sends SIGTERM when the scenario is over.
 *
 *	stall	COUNT idle clients of a server, of which the last gets no Reply
 *	churn	COUNT clients come, make one Call and go, 2,000 a second
 *	hang	a client's connect gets no answer
 *	refusal	a client's connect is refused
 */
#include <errno.h>
#include <linux/sunrpc/rpc_rdma_trace_abi.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cmd/command.h"
#include "cmd/tracing.h"

#define BOOT (1000 * NSEC_PER_SEC)
#define QUIET_MS 20000
#define ANNOUNCE_MS 3000
#define TEXT_SIZE 48

enum type {
	CONN = 1,
	RPC_DONE,
	CLOSE,
	OP_CONNECT,
	CONNECT,
	CONNECT_ERR,
	TYPE_NR
};

/* A field is a 32-bit number, or text if its name begins with '$'. */
static const struct {
	const char *name;
	enum event_class class;
	const char *fields[12];
} types[TYPE_NR] = {
	/* clang-format off */
	[CONN] = { "rpcrdma_conn", CLASS_IDENTITY, { "conn", "side", "qpn", "$addr", "port",
		   "in_flight", "credits", "sq_used", "sq_depth", "waiting", "replies" } },
	[RPC_DONE] = { "svcrdma_rpc_done", CLASS_BULK, { "conn", "xid", "prog", "vers", "proc",
		       "status", "total_us", "service_us" } },
	[CLOSE] = { "rpcrdma_conn_close", CLASS_RARE, { "conn", "side", "reason", "in_flight" } },
	[OP_CONNECT] = { "xprtrdma_op_connect", CLASS_RARE, { "$addr", "$port", "delay" } },
	[CONNECT] = { "xprtrdma_connect", CLASS_RARE, { "rc" } },
	[CONNECT_ERR] = { "rpcrdma_connect_err", CLASS_RARE, { "conn", "side", "step", "status",
			  "$addr", "port" } },
	/* clang-format on */
};

static struct {
	void (*step)(u64 ms);
	u64 count, end_ms;
	u64 now, next_ms;
	bool dump;
	raw_fn fn;
	void *arg;
} site = { .now = BOOT };

static char *format_text(enum type type)
{
	unsigned int offset = 8;
	size_t length;
	char *text;
	FILE *out = open_memstream(&text, &length);

	fprintf(out, "name: %s\nID: %u\nformat:\n", types[type].name, type);
	fputs("\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n",
	      out);
	fputs("\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
	      out);
	for (const char *const *name = types[type].fields; *name; name++) {
		unsigned int size = **name == '$' ? TEXT_SIZE : sizeof(u32);

		if (**name == '$')
			fprintf(out, "\tfield:char %s[%u];", *name + 1, size);
		else
			fprintf(out, "\tfield:u32 %s;", *name);
		fprintf(out, "\toffset:%u;\tsize:%u;\tsigned:0;\n", offset,
			size);
		offset += size;
	}
	fputs("\nprint fmt: \"made up\"\n", out);
	fclose(out);
	return text;
}

/* The arguments are the values of the type's fields. */
static void fire(enum type type, ...)
{
	u32 record[64] = {};
	struct raw_event event = { .ts = BOOT + site.next_ms * NSEC_PER_MSEC,
				   .data = record };
	u32 *at = record + 2;
	u16 id = type;
	va_list args;

	memcpy(record, &id, sizeof(id));
	va_start(args, type);
	for (const char *const *name = types[type].fields; *name; name++) {
		if (**name == '$') {
			snprintf((char *)at, TEXT_SIZE, "%s",
				 va_arg(args, char *));
			at += TEXT_SIZE / sizeof(*at);
		} else {
			*at++ = va_arg(args, u32);
		}
	}
	va_end(args);
	event.size = (at - record) * sizeof(*at);
	site.fn(&event, site.arg);
}

static void announce(u32 conn, u32 in_flight)
{
	char peer[TEXT_SIZE];

	snprintf(peer, sizeof(peer), "2001:db8:1234:5678:9abc:def0:%x:%x",
		 1 + conn / 0x10000, conn % 0x10000);
	fire(CONN, conn, RPCRDMA_SIDE_SERVER, conn, peer, 700, in_flight, 64, 0,
	     842, 0, 0);
}

static void stall(u64 ms)
{
	if (ms % ANNOUNCE_MS && !site.dump)
		return;
	for (u32 conn = 1; conn <= site.count; conn++)
		announce(conn, conn == site.count && ms > 0);
}

static void churn(u64 ms)
{
	for (u32 conn = 2 * ms + 1; conn <= min_u64(2 * ms + 2, site.count);
	     conn++) {
		announce(conn, 0);
		fire(RPC_DONE, conn, conn, 100003, 3, 1, 0, 100, 100);
		fire(CLOSE, conn, RPCRDMA_SIDE_SERVER, RPCRDMA_CLOSE_PEER, 0);
	}
}

static void hang(u64 ms)
{
	if (ms == 1)
		fire(OP_CONNECT, "192.0.2.7", "20049", 0);
}

static void refusal(u64 ms)
{
	hang(ms);
	if (ms == 2)
		fire(CONNECT_ERR, 1, RPCRDMA_SIDE_CLIENT, RPCRDMA_STEP_CONNECT,
		     -ECONNREFUSED, "192.0.2.7", 20049);
}

int clock_gettime(clockid_t clock __unused, struct timespec *now)
{
	now->tv_sec = (time_t)(site.now / NSEC_PER_SEC);
	now->tv_nsec = (long)(site.now % NSEC_PER_SEC);
	return 0;
}

int tracing_check(bool can_wait __unused, struct error *err __unused)
{
	return 0;
}

int tracing_start(struct tracing *tracing, struct error *err)
{
	static const char page[] =
		"\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		"\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
		"\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		"\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n";
	struct formats *formats = &tracing->tracer.formats;
	int code = formats_init(formats, xstrdup(page), xstrdup(""), err);

	tracing->tracer.module = MODULE_OURS;
	tracing->tracer.cpus = 1;
	for (enum type type = CONN; !code && type < TYPE_NR; type++)
		formats_add(formats, "rpcrdma", format_text(type));
	return code;
}

void tracing_sample(struct tracing *tracing __unused)
{
}

void tracing_describe(struct tracing *tracing __unused)
{
}

void tracing_await_devices(struct tracing *tracing __unused, raw_fn fn __unused,
			   void *arg __unused)
{
}

void tracing_end(struct tracing *tracing)
{
	formats_free(&tracing->tracer.formats);
}

void tracer_wait(struct tracer *tracer __unused, u64 deadline,
		 int input_fd __unused)
{
	site.now = min_u64(site.now + 200 * NSEC_PER_MSEC, deadline);
	if (site.next_ms > site.end_ms)
		raise(SIGTERM);
}

void tracer_read(struct tracer *tracer __unused, u64 until, raw_fn fn,
		 void *arg)
{
	site.fn = fn;
	site.arg = arg;
	for (; BOOT + site.next_ms * NSEC_PER_MSEC <= until; site.next_ms++) {
		site.step(site.next_ms);
		site.dump = false;
	}
}

void tracer_read_flight(struct tracer *tracer __unused, u64 until __unused,
			raw_fn fn __unused, void *arg __unused)
{
}

void tracer_stop(struct tracer *tracer, raw_fn fn, void *arg)
{
	tracer_read(tracer, site.now, fn, arg);
}

void tracer_mark(struct tracer *tracer __unused, const char *kind __unused,
		 struct json_object *values __unused)
{
}

void tracer_dump(struct tracer *tracer __unused)
{
	site.dump = true;
}

enum event_class tracer_class(const struct tracer *tracer __unused,
			      const struct raw_event *event)
{
	return types[raw_type(event)].class;
}

bool profile_can_sum(const struct tracer *tracer __unused)
{
	return false;
}

u64 tracer_lost(const struct tracer *tracer __unused)
{
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*step)(u64 ms);
	} scenarios[] = { { "stall", stall },
			  { "churn", churn },
			  { "hang", hang },
			  { "refusal", refusal } };

	/* 'watch' runs its own program for a capture's diagnosis. */
	if (argc > 1 && !strcmp(argv[1], "report"))
		return report_command.run(argc - 1, argv + 1);
	for (size_t i = 0; argc > 3 && i < ARRAY_SIZE(scenarios); i++)
		if (!strcmp(argv[1], scenarios[i].name))
			site.step = scenarios[i].step;
	if (!site.step || !text_to_u64(argv[2], &site.count))
		return print_error(
			"usage: site SCENARIO COUNT watch|top [OPTION]...");
	site.end_ms = QUIET_MS + (site.step == churn ? site.count / 2 : 0);
	if (!strcmp(argv[3], "watch"))
		return watch_command.run(argc - 3, argv + 3);
	return top_command.run(argc - 3, argv + 3);
}
