// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ISKIOS_HIDDENSLOT_H
#define ISKIOS_HIDDENSLOT_H

#include "SavePlan.h"

namespace iskios {

/// Carries out a plan of planOnEntry() on the hidden shadow stack.
void keepInHiddenSlot(const SavePlan &Plan);

} // namespace iskios

#endif
