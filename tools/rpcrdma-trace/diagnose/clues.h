/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which clue to a root cause each fault gives.
 */
#ifndef DIAGNOSE_CLUES_H
#define DIAGNOSE_CLUES_H

#include "diagnose/symptom.h"
#include "model/faults.h"

enum clue clue_of_fault(const struct fault *fault);

/* Of an RPC that was held up in @phase */
enum clue clue_of_phase(enum phase phase);

/* The cause that @clue shows if nothing else is known, or else @otherwise. */
enum code clue_cause(enum clue clue, enum code otherwise);

#endif
