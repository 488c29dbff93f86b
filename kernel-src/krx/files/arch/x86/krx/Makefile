# SPDX-License-Identifier: GPL-2.0

obj-y				+= setup.o layout.o access_$(BITS).o code_copies.o
obj-$(CONFIG_KRX_RANGE_CHECKS)	+= traps.o
obj-$(CONFIG_KRX_SHUFFLE)	+= tripwires.o
obj-$(CONFIG_KRX_MPX)		+= mpx.o
obj-$(CONFIG_MODULES)		+= modules.o
