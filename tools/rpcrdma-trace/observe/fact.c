// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "observe/events.h"
#include "observe/fact.h"
#include "util/text.h"

#define ON_CLIENT(id, ...) [PHASE_##id] = { SIDE_CLIENT, __VA_ARGS__ },
#define ON_SERVER(id, ...) [PHASE_##id] = { SIDE_SERVER, __VA_ARGS__ },
#define DERIVED(id, ...) [PHASE_##id] = { SIDE_NR, __VA_ARGS__ },

const struct phase_type phase_types[PHASE_NR] = { PHASES(ON_CLIENT, ON_SERVER,
							 DERIVED) };

const char *side_name(enum side side)
{
	return side == SIDE_CLIENT ? "client" : "server";
}

const char *evidence_name(const struct kept_event *evidence)
{
	return evidence ? event_name(evidence->id) : NULL;
}

u64 rpc_time_before_post(const struct rpc_fact *server)
{
	u64 sum = 0;

	for (enum phase p = PHASE_PICKUP; p < PHASE_SEND; p++)
		sum += server->phases.ns[p];
	return sum;
}

void device_set(struct device_fact *device, const char *key, const char *value)
{
	struct device_detail *detail;
	unsigned int i = 0;

	while (i < device->count && strcmp(device->details[i].key, key))
		i++;
	if (!value || !*value || i == DEVICE_DETAILS_MAX)
		return;
	if (i == device->count)
		device->count++;
	detail = &device->details[i];
	text_copy(detail->key, sizeof(detail->key), key);
	text_copy(detail->value, sizeof(detail->value), value);
}

bool counter_shows_loss(const char *name)
{
	return !fnmatch(
		"@(completer_retry_err|*seq_err|out_of_seq*|duplicate_request|local_ack_timeout_err|roce_adp_retrans|*Retrans*)",
		name, FNM_EXTMATCH);
}

const char *device_get(const struct device_fact *device, const char *key)
{
	for (unsigned int i = 0; i < device->count; i++)
		if (!strcmp(device->details[i].key, key))
			return device->details[i].value;
	return "";
}

enum phase phase_by_number(u64 number)
{
#define PHASE_NUMBER(id, ...) [RPCRDMA_PENDING_##id] = PHASE_##id,
	static const enum phase phases[] = { PHASES(PHASE_NUMBER, PHASE_NUMBER,
						    PHASE_IGNORE) };

	return number < ARRAY_SIZE(phases) ? phases[number] : PHASE_OTHER;
}

const u64 bucket_limits[RPCRDMA_NR_BUCKETS] = { RPCRDMA_BUCKET_EDGES };

void sums_add(struct sums *to, const struct sums *from)
{
	for (enum rpcrdma_sum sum = 0; sum < RPCRDMA_NR_SUMS; sum++)
		to->of[sum] += from->of[sum];
	for (enum phase p = 0; p < PHASE_NR; p++)
		to->phases.ns[p] += from->phases.ns[p];
	to->phases.known |= from->phases.known;
}
