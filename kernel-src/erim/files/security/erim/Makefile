# SPDX-License-Identifier: GPL-2.0
obj-y := calls.o code.o hooks.o inspect.o lock.o signals.o
