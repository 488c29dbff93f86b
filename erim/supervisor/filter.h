// SPDX-License-Identifier: MIT
// The seccomp filters: which calls are refused, and which the tracer sees.
#ifndef ERIM_FILTER_H
#define ERIM_FILTER_H

// They bind this process and all that it starts. It exits if they cannot.
void install_filters(void);

#endif
