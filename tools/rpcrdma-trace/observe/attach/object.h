/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The probes' compiled object, which is part of the program.
 */
#ifndef OBSERVE_ATTACH_OBJECT_H
#define OBSERVE_ATTACH_OBJECT_H

extern const char probes_object[], probes_object_end[];

#endif
