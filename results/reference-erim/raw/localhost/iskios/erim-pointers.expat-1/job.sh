export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=none
export ROWS=expat
export WORKERS=1
export INPUT=xml
export SIZE=4000
export ARGUMENTS=''
sh /opt/erim/guest/pointers.sh measure
