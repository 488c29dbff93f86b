export ERIM_PACKAGE=erim
export ERIM_WAY=tracer
export ROWS=new-code
export WORKERS=1
export ROUNDS=20
sh /opt/erim/guest/new-code.sh measure
