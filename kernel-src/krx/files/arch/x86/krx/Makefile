# SPDX-License-Identifier: GPL-2.0

obj-y				+= setup.o layout.o read_code.o code_copies.o
obj-$(CONFIG_KRX_PLUGIN)	+= traps.o
obj-$(CONFIG_KRX_MPX)		+= mpx.o
obj-$(CONFIG_MODULES)		+= modules.o
