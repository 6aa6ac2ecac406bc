// SPDX-License-Identifier: GPL-2.0
/*
 * What the program does with the probes' memory, which needs no kernel: its rings,
 * its buckets, and the events that it makes.
 */
#include <event-parse.h>
#include <linux/sunrpc/rpc_rdma_trace_abi.h>

#include "observe/fact.h"
#include "source/bpf/made.h"
#include "source/bpf/rings.h"
#include "tests/lib/tap.h"

#define RING_SIZE 4

static struct ring_position positions[2];
static struct ring_head records[2 * RING_SIZE];

static struct ring_head *write_record(unsigned int ring, u64 ts)
{
	u64 position = positions[ring].next++;
	struct ring_head *record =
		&records[(size_t)ring * RING_SIZE + position % RING_SIZE];

	*record = (struct ring_head){ .stamp = position + 1, .ts = ts };
	return record;
}

/* The times that are read, as digits, each after a 0 for every record lost before it */
static u64 read_records(struct rings *rings)
{
	const struct ring *ring;
	struct heap heap = {};
	u64 digits = 9;

	for (rings_offer(rings, &heap); (ring = heap_top(&heap));
	     rings_advance(&heap)) {
		for (u64 i = 0; i < ring->lost; i++)
			digits *= 10;
		digits = 10 * digits + ring->record->ts;
	}
	heap_clear(&heap);
	return digits;
}

static void test_rings(void)
{
	struct ring_head *slow;
	struct rings rings;

	rings_open(&rings,
		   &(struct ring_layout){ .count = 2, .size = RING_SIZE },
		   records, sizeof(*records), positions);
	write_record(0, 1);
	write_record(0, 3);
	write_record(1, 2);
	check(read_records(&rings) == 9123, "rings are merged by time");

	slow = write_record(0, 4);
	slow->stamp = 0;
	write_record(0, 5);
	check(read_records(&rings) == 9,
	      "one that is being written is awaited");
	slow->stamp = 3;
	check(read_records(&rings) == 945, "and then read");

	for (u64 ts = 1; ts <= RING_SIZE + 2; ts++)
		write_record(1, ts);
	check(read_records(&rings) == 9003456, "overwritten ones are counted");
	rings_close(&rings);
}

static void test_buckets(void)
{
	unsigned int wrong = rpcrdma_bucket(bucket_limits, 0) != 0;

	for (unsigned int i = 0; i < RPCRDMA_NR_BUCKETS - 1; i++)
		wrong += rpcrdma_bucket(bucket_limits, bucket_limits[i]) != i ||
			 rpcrdma_bucket(bucket_limits, bucket_limits[i] + 1) !=
				 i + 1;
	wrong += rpcrdma_bucket(bucket_limits, ~0ULL) != RPCRDMA_NR_BUCKETS - 1;
	check(!wrong, "a bucket ends at its limit");
}

static const char *word(const void *arg __unused, unsigned int words __unused,
			u64 value)
{
	return value == 1 ? "one" : NULL;
}

static void test_made(void)
{
	static const struct made_field fields[] = {
		{ MADE_U16, "small", .words = 1 },
		{ MADE_U32, "absent", .needs = 2 },
		{ MADE_STRING, "text", .needs = 1 },
		{ MADE_U64, "large", .print = " large=0x%llx" },
		{ MADE_INT, "status", .needs = 0 },
		{ MADE_COMM, "comm", .needs = 0 },
		{},
	};
	const struct made_value values[] = {
		{ .number = 1 },     { .number = 7 },
		{ .text = "%s\"" },  { .number = BIT(40) },
		{ .number = -5ULL }, { .text = "a name that is too long" },
	};
	struct made_event event = { "made", fields, .lacking = 2, .id = 65000 };
	u8 data[MADE_SIZE_MAX] __attribute__((__aligned__(8)));
	struct tep_record record = { .data = data };
	char *format = made_format(&event, word, NULL);
	struct tep_handle *tep = tep_alloc();
	struct trace_seq seq;

	record.size = (int)made_record(&event, 42, values, data);
	tep_parse_event(tep, format, strlen(format), "system");
	trace_seq_init(&seq);
	tep_print_event(tep, &seq, &record, "%d %s", TEP_PRINT_PID,
			TEP_PRINT_INFO);
	trace_seq_terminate(&seq);
	check(!strcmp(seq.buffer,
		      "42 small=one text=%s\" large=0x10000000000 status=-5 comm=a name that is "),
	      "libtraceevent prints a made event: %s", seq.buffer);
	trace_seq_destroy(&seq);
	tep_free(tep);
	free(format);
}

int main(void)
{
	test_rings();
	test_buckets();
	test_made();
	return tap_done();
}
