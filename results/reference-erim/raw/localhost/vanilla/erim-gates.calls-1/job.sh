export ERIM_PACKAGE=erim
export ERIM_WAY=none
export ROWS='inlined direct indirect private-stack'
export WORKERS=1
export ROUNDS=20000
sh /opt/erim/guest/gates.sh measure
