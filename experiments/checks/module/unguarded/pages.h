/* SPDX-License-Identifier: GPL-2.0 */
#ifndef ISKIOS_PAGES_H
#define ISKIOS_PAGES_H

unsigned int clean_page(void);
unsigned int with_wrpkru_page(void);
unsigned int with_xrstor_page(void);
unsigned int relocated_page(void);

#endif /* ISKIOS_PAGES_H */
