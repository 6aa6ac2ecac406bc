// SPDX-License-Identifier: GPL-2.0
/*
 * The peer as a server to the kernel's NFS client. It answers truly, except
 * when a step's trigger comes. It then prints "received" for the Call and
 * "sent" for each message of the step.
 */
#include <stdio.h>

#include "nfs.h"
#include "relay.h"

/* One Call at a time keeps the order of the client's events fixed. */
#define CREDITS 1
/* One more than the callbacks that a Linux client can hold. */
#define CALLBACK_FLOOD 33

enum trigger {
	ON_READ,
	ON_REPLY_CHUNK,
	ON_CALL,
	ON_CONNECT,
	ON_SIGNAL
};

struct reply {
	struct link *link;
	struct header header;
	struct xdr body;
	size_t size; /* cut or pad the Send to this, unless 0 */
	unsigned int copies;
	uint32_t invalidate;
};

struct step {
	const char *name;
	const char *summary;
	/* Changes the true Reply, or acts in its place and leaves no copies. */
	void (*spoil)(struct reply *reply);
	enum trigger trigger;
	uint32_t error; /* send RDMA_ERROR with this code */
	size_t size;
	bool then_answer; /* the true Reply follows */
	bool reject;
	bool disconnect;
};

struct server {
	struct link link;
	int nfsd;
	const struct step *plan[MAX_STEPS + 1];
	const struct step **next;
};

static void send_reply(const struct reply *reply, bool print)
{
	struct xdr message = link_message(reply->link);
	size_t size;

	if (!reply->copies)
		return;
	header_encode(&message, &reply->header);
	xdr_put_bytes(&message, reply->body.base, reply->body.size);
	size = reply->size ?: message.pos;
	for (unsigned int i = 0; print && i < reply->copies; i++)
		header_print("sent", &reply->header, size);
	link_send(reply->link, size, reply->copies, reply->invalidate);
}

static struct segment *write_segment(struct reply *reply)
{
	if (!reply->header.chunks[WRITE_CHUNK].count)
		errx(1, "this step needs a READ that is too large for inline");
	return &reply->header.chunks[WRITE_CHUNK].segments[0];
}

static void spoil_version(struct reply *reply)
{
	reply->header.vers = 7;
}

static void spoil_xid(struct reply *reply)
{
	reply->header.xid = ~reply->header.xid;
}

static void spoil_proc(struct reply *reply)
{
	reply->header.proc = 9;
}

static void add_read_list(struct reply *reply)
{
	reply->header.chunks[READ_LIST].count = 1;
}

static void call_it_garbage(struct reply *reply)
{
	reply->body.pos = 0;
	rpc_put_reply(&reply->body, reply->header.xid, RPC_GARBAGE_ARGS);
	reply->body.size = reply->body.pos;
}

static void send_twice(struct reply *reply)
{
	reply->copies = 2;
}

static void send_nothing(struct reply *reply)
{
	reply->copies = 0;
}

static void invalidate_bad_key(struct reply *reply)
{
	reply->invalidate = link_bad_key(write_segment(reply)->handle);
}

static void write_with_bad_key(struct reply *reply)
{
	struct segment segment = *write_segment(reply);

	segment.handle = link_bad_key(segment.handle);
	link_rdma(reply->link, IBV_WR_RDMA_WRITE, reply->body.base, &segment);
	send_nothing(reply);
}

static void call_back(struct reply *reply)
{
	uint8_t buffer[64];
	struct reply call = {
		.link = reply->link,
		.header.xid = next_xid(),
		.header.vers = RPCRDMA_VERSION,
		.header.credits = CREDITS,
		.body = { buffer, sizeof(buffer), 0 },
		.copies = 1,
	};

	nfs4_put_callback(&call.body, call.header.xid);
	call.body.size = call.body.pos;
	send_reply(&call, true);
	send_nothing(reply);
}

/* The unanswered Call holds the only credit, so the callbacks pile up. */
static void flood_callbacks(struct reply *reply)
{
	for (int i = 0; i < CALLBACK_FLOOD; i++)
		call_back(reply);
}

static const struct step steps[] = {
	{ "answer", "the true Reply", .trigger = ON_READ },
	{ "short", "12 bytes, then the Reply", .size = 12,
	  .then_answer = true },
	{ "bad-version", "transport version 7, then the Reply",
	  .spoil = spoil_version, .then_answer = true },
	{ "unknown-xid", "a Reply to no Call, then the Reply",
	  .spoil = spoil_xid, .then_answer = true },
	{ "duplicate", "the Reply twice", .spoil = send_twice },
	{ "garbage", "the RPC error GARBAGE_ARGS", .spoil = call_it_garbage },
	{ "bad-proc", "transport procedure 9", .spoil = spoil_proc },
	{ "read-list", "a Reply with a Read list", .spoil = add_read_list },
	{ "truncated", "a header cut in its Write list", .size = 28 },
	{ "err-vers", "ERR_VERS, offering 2 to 5", .error = ERR_VERS },
	{ "err-chunk", "ERR_CHUNK", .error = ERR_CHUNK },
	{ "err-unknown", "RDMA_ERROR with code 77", .error = 77 },
	{ "oversized", "a Send larger than the client's Receives",
	  .size = LINK_SEND_SIZE },
	{ "bad-write-key", "an RDMA Write with a wrong key",
	  .spoil = write_with_bad_key },
	{ "bad-invalidate", "a Reply that invalidates a wrong key",
	  .spoil = invalidate_bad_key },
	{ "ignore", "no Reply", .spoil = send_nothing },
	{ "ignore-long", "no Reply", .trigger = ON_REPLY_CHUNK,
	  .spoil = send_nothing },
	{ "disconnect", "no Reply, and disconnect", .spoil = send_nothing,
	  .disconnect = true },
	{ "callback", "a CB_NULL, then the Reply", .trigger = ON_CALL,
	  .spoil = call_back, .then_answer = true },
	{ "callback-flood", "more callbacks than the client can hold",
	  .trigger = ON_CALL, .spoil = flood_callbacks },
	{ "reject", "reject it", .trigger = ON_CONNECT, .reject = true },
	{ "no-receive", "accept it, and post no Receive",
	  .trigger = ON_CONNECT },
	{ "pause", "nothing; later steps wait for it", .trigger = ON_SIGNAL },
};

void server_list(void)
{
	static const char *const triggers[] = {
		[ON_READ] = "NFSv3 READ",
		[ON_REPLY_CHUNK] = "Call with a Reply chunk",
		[ON_CALL] = "any Call",
		[ON_CONNECT] = "connection",
		[ON_SIGNAL] = "SIGUSR1",
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		printf("  %-18s %s: %s\n", steps[i].name,
		       triggers[steps[i].trigger], steps[i].summary);
}

static const struct step *find_step(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		if (!strcmp(steps[i].name, name))
			return &steps[i];
	errx(EXIT_USAGE, "no server step '%s' (--help)", name);
}

/* Takes the next step off the plan if @trigger is what it waits for. */
static const struct step *take_step(struct server *server, enum trigger trigger)
{
	if (*server->next && (*server->next)->trigger == ON_SIGNAL &&
	    take_signal(0))
		server->next++;
	if (*server->next && (*server->next)->trigger == trigger)
		return *server->next++;
	return NULL;
}

static void misbehave(const struct step *step, struct reply reply)
{
	reply.size = step->size;
	if (step->error) {
		reply.header = (struct header){
			.xid = reply.header.xid,
			.vers = RPCRDMA_VERSION,
			.credits = CREDITS,
			.proc = RDMA_ERROR,
			.error = step->error,
			.vers_low = 2,
			.vers_high = 5,
		};
		reply.body.size = 0;
	}
	if (step->spoil)
		step->spoil(&reply);
	send_reply(&reply, true);
}

/* Returns false to disconnect. */
static bool answer(struct server *server, struct xdr call)
{
	struct reply reply = { .link = &server->link, .copies = 1 };
	const struct step *step;
	bool has_body;

	header_decode(&call, &reply.header);
	has_body = reply.header.proc == RDMA_MSG;
	if (has_body && rpc_is_reply(call)) {
		header_print("callback-reply", &reply.header, call.size);
		return true;
	}
	step = take_step(server, ON_CALL);
	if (!step && has_body && nfs3_is_read(call))
		step = take_step(server, ON_READ);
	if (!step && reply.header.chunks[REPLY_CHUNK].count)
		step = take_step(server, ON_REPLY_CHUNK);
	if (step)
		header_print("received", &reply.header, call.size);

	reply.body = relay_call(server->nfsd, reply.link, &reply.header, call);
	reply.header.credits = CREDITS;
	if (step)
		misbehave(step, reply);
	if (!step || step->then_answer)
		send_reply(&reply, false);
	return !step || !step->disconnect;
}

static void serve(struct server *server, struct rdma_cm_id *request)
{
	const struct step *step = take_step(server, ON_CONNECT);
	unsigned int receives = step ? 0 : LINK_RECEIVES;
	struct xdr call;

	if (step && step->reject) {
		link_reject(request);
		return;
	}
	link_accept(&server->link, request, receives);
	while (link_receive(&server->link, &call) && answer(server, call))
		link_post_receives(&server->link, receives);
	link_close(&server->link);
}

void server_run(struct options *options)
{
	struct server server = { .next = server.plan };
	struct rdma_cm_id *listener;

	for (int i = 0; i < options->step_count; i++)
		server.plan[i] = find_step(options->steps[i]);
	server.nfsd = relay_open(options);
	listener = link_listen(&options->address.any);
	for (;;)
		serve(&server, link_next_request(listener));
}
