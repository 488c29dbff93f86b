export SERVER=apache2
export REQUESTS=2000
#!/bin/sh
# Apache or NGINX serves one small page to ab, over the loopback device.
PAGE_BYTES=3000

stage() {
	mkdir site
	yes '<p>IskiOS</p>' | head -c $PAGE_BYTES >site/index.html
	cp "/inputs/$SERVER.conf" server.conf
}

fetch() {
	ab -q -n "$1" -c "$2" http://127.0.0.1:8088/index.html
}

prepare() {
	case $SERVER in
	apache2) apache2 -f /work/server.conf ;;
	nginx) nginx -e stderr -c /work/server.conf ;;
	esac
	wait_for fetch 1 1
	# Lets every worker start.
	fetch 200 100 >/dev/null
}

workload() {
	fetch "$REQUESTS" 100
}

check() {
	expect "the number of complete requests" "$(field 'Complete requests:')" "$REQUESTS"
	expect "the number of failed requests" "$(field 'Failed requests:')" 0
	expect "the number of error pages" "$(field 'Non-2xx responses:')" ""
	expect "the page's length" "$(field 'Document Length:')" "$PAGE_BYTES bytes"
	report work "$REQUESTS"
}
