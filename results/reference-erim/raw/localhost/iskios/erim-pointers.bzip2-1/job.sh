export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=none
export ROWS=bzip2
export WORKERS=1
export INPUT=binary
export SIZE=100000
export ARGUMENTS=-c
sh /opt/erim/guest/pointers.sh measure
