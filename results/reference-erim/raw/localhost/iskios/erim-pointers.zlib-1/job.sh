export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=none
export ROWS=zlib
export WORKERS=1
export INPUT=binary
export SIZE=300000
export ARGUMENTS=''
sh /opt/erim/guest/pointers.sh measure
