# SPDX-License-Identifier: GPL-2.0

obj-y				+= setup.o traps.o user_pkru.o status.o
obj-y				+= sequences.o kernel_code.o user_mode.o blacklist.o
obj-y				+= user_code.o seal.o site_cache.o own_page.o
obj-y				+= watchlist.o debug_regs.o step.o
obj-$(CONFIG_PKK_OVER_PTI)	+= over_pti.o
obj-$(CONFIG_PKK_XOM)		+= xom.o read_code.o
obj-$(CONFIG_PKK_FTRACE)	+= ftrace.o
obj-$(CONFIG_BPF_JIT)		+= jit.o jit_templates.o
obj-$(CONFIG_MODULES)		+= modules.o
obj-$(CONFIG_PKK_SPARE_KEYS)	+= spare_keys.o
obj-$(CONFIG_PKK_SHADOW_STACK)	+= keyed_pages.o shadow_pool.o shadow_stacks.o
obj-$(CONFIG_PKK_PAGE_TABLES)	+= table_pool.o boot_tables.o
obj-$(CONFIG_PKK_INTERRUPT_STATE) += cpu_tables.o private_stacks.o seats.o
obj-$(CONFIG_PKK_INTERRUPT_STATE) += frame_edits.o frames_in_transit.o
obj-$(CONFIG_PKK_HIDDEN_SHADOW)	+= hidden_shadows.o
obj-$(CONFIG_PKK_SHARED_WRITES)	+= shadow_writes.o shadow_exports.o

ifneq ($(PKK_PADDING),)
obj-y				+= padding.o
AFLAGS_padding.o		+= -DPADDING_PAGES=$(PKK_PADDING)
endif
