// SPDX-License-Identifier: GPL-2.0
/*
 * The version magic turns away modules for another configuration. This turns
 * away those for ours in which a file was compiled without the plugin: its
 * calls would return to wherever %r10 happened to point, or lack their pads.
 */
#include <linux/module.h>
#include <linux/moduleloader.h>

#include "internal.h"

int module_frob_arch_sections(Elf_Ehdr *hdr, Elf_Shdr *sechdrs, char *secstrings,
			      struct module *mod)
{
	unsigned int i;

	for (i = 1; i < hdr->e_shnum; i++) {
		if (!strcmp(secstrings + sechdrs[i].sh_name, ".pkk_unconverted")) {
			pr_err("refused: the module %s was built without the compiler plugin\n",
			       mod->name);
			return -ENOEXEC;
		}
	}
	return 0;
}
