export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=module
export ROWS=new-code
export WORKERS=1
export ROUNDS=20
sh /opt/erim/guest/new-code.sh measure
