/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FRAME_EDITS_SITES_H
#define FRAME_EDITS_SITES_H

#include <linux/kprobes.h>

/* Labels in run_site(). */
extern kprobe_opcode_t probed_site[], landing_site[];

#endif /* FRAME_EDITS_SITES_H */
