// SPDX-License-Identifier: GPL-2.0
/* The parts of a module that lie with its code. */
#include <linux/module.h>

#include "internal.h"

#define KEYS	".krx_keys"

bool krx_is_code_table(const char *section)
{
	return !strcmp(section, "__ex_table") || !strcmp(section, "__jump_table") ||
	       !strcmp(section, KEYS);
}

void krx_draw_module_keys(const Elf_Ehdr *header, const Elf_Shdr *sections)
{
	const char *names = (void *)header + sections[header->e_shstrndx].sh_offset;
	const Elf_Shdr *each;

	for (each = sections; each < sections + header->e_shnum; each++)
		if (!strcmp(names + each->sh_name, KEYS))
			krx_draw_keys((void *)each->sh_addr,
				      (unsigned long *)each->sh_addr + each->sh_size / sizeof(long));
}
