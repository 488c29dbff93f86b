// SPDX-License-Identifier: MIT
#ifndef ERIM_ERROR_H
#define ERIM_ERROR_H

// Sets the text of erim_error(), and returns -1.
__attribute__((format(printf, 1, 2), visibility("hidden"))) int
erim_fail(const char *format, ...);

#endif
