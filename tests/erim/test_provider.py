"""The OpenSSL provider, in Debian's NGINX."""

import subprocess
from pathlib import Path

import pytest

from iskios.applications import tree
from iskios.guest import cpio, packages

HERE = Path(__file__).parent
PROBES = HERE.parents[1] / "experiments/erim/probes"
# For each kernel: the package, what starts a program, and the key of ordinary memory.
KERNELS = {"debian": ("erim", "erim-run", "0"), "iskios": ("erim-iskios", "", "8")}
MAKE_CERTIFICATE = "openssl req -x509 -newkey rsa -nodes -subj /CN=a -keyout key -out certificate"
SERVER = """user root root;
pid /work/pid;
error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path /tmp; fastcgi_temp_path /tmp; proxy_temp_path /tmp;
    scgi_temp_path /tmp; uwsgi_temp_path /tmp;
    server {
        listen 127.0.0.1:8443 ssl;
        ssl_protocols TLSv1.2 TLSv1.3;
        ssl_certificate /work/certificate;
        ssl_certificate_key /work/key;
        root /work;
    }
}
"""
SCRIPT = r"""
seq 20000 >page
fetch() {
    printf 'GET /page HTTP/1.0\r\n\r\n' | openssl s_client -quiet -connect 127.0.0.1:8443 "$@" \
        2>/dev/null | sed '1,/^\r$/d' | cmp -s - page && echo whole
}
serve() {
    "$@" nginx -e stderr -c /work/nginx.conf
    until worker=$(pgrep -P "$(cat pid 2>/dev/null)" 2>/dev/null); do sleep 0.2; done
}
stop() {
    kill "$(cat pid)"
    while [ -e pid ]; do sleep 0.2; done
}
serve env
echo "control $(find_session_key "$worker")"
stop
serve env OPENSSL_CONF=erim.cnf $START
echo "keys $(find_session_key "$worker")"
echo "tls-1.2 $(fetch -tls1_2 -cipher ECDHE-RSA-AES128-GCM-SHA256)"
echo "tls-1.3 $(fetch -tls1_3 -ciphersuites TLS_AES_256_GCM_SHA384)"
stop
echo "compared $(OPENSSL_CONF=erim.cnf $START compare_ciphers)"
echo "unstarted $(OPENSSL_CONF=locking.cnf compare_ciphers 2>&1)"
"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    packages.install_files(tree.ensure(), ["usr/sbin/nginx", "usr/bin/openssl"], folder)
    return cpio.members_of(folder, ".")


@pytest.fixture(scope="module", params=KERNELS)
def seen(request, in_guest, prefix, programs, tmp_path_factory):
    (package, start, ordinary), folder = KERNELS[request.param], tmp_path_factory.mktemp("provider")
    modules = prefix / "lib/ossl-modules"
    locking = (modules / f"{package}.cnf").read_text().replace(str(modules), "/work")
    (folder / "locking.cnf").write_text(locking)
    (folder / "erim.cnf").write_text(locking if start else locking.replace("= yes", "= no"))
    (folder / "nginx.conf").write_text(SERVER)
    subprocess.run(MAKE_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    for source in (HERE / "compare_ciphers.c", PROBES / "find_session_key.c"):
        command = ["cc", "-O2", source, "-o", folder / source.stem, "-lssl", "-lcrypto"]
        subprocess.run(command, check=True)
    files = [*folder.iterdir(), modules / f"{package}.so"]
    result = in_guest(request.param, f"START={start}{SCRIPT}", files, programs)
    assert (result.status, result.stderr) == (0, "")
    lines = (line.partition(" ") for line in result.stdout.splitlines())
    return {"ordinary": ordinary} | {name: rest.strip() for name, _, rest in lines}


def test_session_keys_lie_only_in_the_domain(seen):
    assert (seen["keys"], seen["control"]) == ("15", seen["ordinary"])


@pytest.mark.parametrize("version", ["tls-1.2", "tls-1.3"])
def test_a_page_of_many_records_arrives(seen, version):
    assert seen[version] == "whole"


def test_it_agrees_with_openssl_and_notices_a_changed_tag(seen):
    assert seen["compared"] == "300 300 300"


def test_it_does_not_fall_back_in_silence(seen):
    assert seen["unstarted"].endswith("start it with erim-run")
