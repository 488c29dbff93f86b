/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KERNEL_MODULE_KEYED_PATH_H
#define _KERNEL_MODULE_KEYED_PATH_H

#include <linux/sysctl.h>

proc_handler proc_modprobe_path;

#endif /* _KERNEL_MODULE_KEYED_PATH_H */
