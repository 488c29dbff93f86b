export ERIM_PACKAGE=erim
export ERIM_WAY=none
export ROWS=mujs
export WORKERS=1
export INPUT='script js'
export SIZE=8
export ARGUMENTS=input
sh /opt/erim/guest/pointers.sh measure
