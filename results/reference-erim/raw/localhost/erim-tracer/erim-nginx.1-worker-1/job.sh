export ERIM_PACKAGE=erim
export ERIM_WAY=tracer
export ROWS='0kb 1kb 2kb 4kb 8kb 16kb 32kb 64kb 128kb'
export WORKERS=1
export CONNECTIONS=25
export ROUNDS=4
sh /opt/erim/guest/nginx.sh measure
