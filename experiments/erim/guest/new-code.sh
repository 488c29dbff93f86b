#!/bin/sh
# A page becomes code ROUNDS times, unseen and then in a locked process.
# shellcheck source=experiments/erim/guest/common.sh
. /opt/erim/guest/common.sh

new-code "$ROUNDS" plain
intercepted new-code "$ROUNDS" erim
