export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=none
export ROWS=lua
export WORKERS=1
export INPUT='script lua'
export SIZE=10
export ARGUMENTS=input
sh /opt/erim/guest/pointers.sh measure
