export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=none
export ROWS=picosat
export WORKERS=1
export INPUT=formula
export SIZE=6
export ARGUMENTS=input
export STATUS=20
sh /opt/erim/guest/pointers.sh measure
