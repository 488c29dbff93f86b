#!/bin/sh
# A call through each kind of gate, ROUNDS times.
# shellcheck source=experiments/erim/guest/common.sh
. /opt/erim/guest/common.sh

calls "$ROUNDS"
