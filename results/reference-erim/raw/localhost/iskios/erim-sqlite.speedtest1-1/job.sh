export ERIM_PACKAGE=erim-iskios
export ERIM_WAY=none
export ROWS='100 110 120 130 140 142 145 150 160 161 170 180 190 200 210 230 240 250 260 270 280 290 300 310 320 400 410 500 510 520 980 990'
export WORKERS=1
export SIZE=4
sh /opt/erim/guest/sqlite.sh measure
