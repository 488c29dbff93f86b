// SPDX-License-Identifier: MIT
// The part of QEMU 7.2's plugin interface that the counter uses. Debian ships
// no header for it. A QEMU with another interface refuses this version number.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PLUGIN_API_VERSION = 1, INLINE_ADD_U64 = 0, CALLBACK_NO_REGISTERS = 0 };
enum { LOADS_AND_STORES = 3 };

typedef uint64_t plugin_id;
struct block;
struct instruction;

void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id,
                                           void (*)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *,
                                            void (*)(unsigned, void *),
                                            int flags, void *data);
void qemu_plugin_register_vcpu_insn_exec_inline(struct instruction *, int op,
                                                void *counter, uint64_t amount);
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *,
                                          void (*)(unsigned, void *), int flags,
                                          void *data);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *,
                                      void (*)(unsigned, uint32_t access,
                                               uint64_t address, void *),
                                      int flags, int kinds, void *data);
bool qemu_plugin_mem_is_store(uint32_t access);
size_t qemu_plugin_tb_n_insns(const struct block *);
struct instruction *qemu_plugin_tb_get_insn(const struct block *, size_t);
const void *qemu_plugin_insn_data(const struct instruction *);
size_t qemu_plugin_insn_size(const struct instruction *);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *);
