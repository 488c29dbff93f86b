# The rows of the 2021 paper's Table 1. docs/applications.md explains the fields.
kind: applications
seconds: 30
benchmarks:
  apache:
    script: web-server
    unit: req/s
    files: [usr/sbin/apache2, usr/bin/ab, usr/lib/apache2/modules/mod_mpm_event.so,
            usr/lib/apache2/modules/mod_authz_core.so, usr/lib/x86_64-linux-gnu/libgcc_s.so.1]
    small: {SERVER: apache2, REQUESTS: 2000}
    full: {SERVER: apache2, REQUESTS: 500000}
  build-apache:
    script: build
    unit: sec
    packages: [binutils, binutils-x86-64-linux-gnu, cpp-12, gcc, gcc-12, libc6-dev, libcrypt-dev,
               libgcc-12-dev, libgcc-s1, linux-libc-dev, make,
               libapr1, libapr1-dev, libaprutil1, libaprutil1-dev, libpcre2-8-0, libpcre2-dev,
               libexpat1, libexpat1-dev, libuuid1, uuid-dev]
    files: [usr/share/apr-1.0/build/*]
    small:
      PACKAGE: apache2
      OPTIONS: ""
      FOLDER: server
      GOALS: eoc_bucket.lo
      PROOF: nm server/eoc_bucket.o | grep ' T ap_bucket_eoc_create'
    full:
      PACKAGE: apache2
      OPTIONS: ""
      FOLDER: .
      GOALS: all
      PROOF: ./httpd -l | grep http_core.c
    full_memory_mib: 1024
  build-php:
    script: build
    unit: sec
    packages: [binutils, binutils-x86-64-linux-gnu, cpp-12, gcc, gcc-12, libc6-dev, libcrypt-dev,
               libgcc-12-dev, libgcc-s1, linux-libc-dev, make]
    small:
      PACKAGE: php8.2
      OPTIONS: --disable-all
      FOLDER: .
      GOALS: Zend/zend_stack.lo
      PROOF: nm Zend/zend_stack.o | grep ' T zend_stack_push'
    full:
      PACKAGE: php8.2
      OPTIONS: >-
        --without-libxml --disable-dom --disable-simplexml --disable-xml --disable-xmlreader
        --disable-xmlwriter --without-sqlite3 --without-pdo-sqlite
      FOLDER: .
      GOALS: all
      PROOF: sapi/cli/php -r 'echo 6 * 7;' | grep -x 42
    full_memory_mib: 3072
  c-ray: {needs: phoronix, better: lower}
  compilebench: {needs: phoronix, better: higher}
  crafty:
    script: crafty
    unit: nodes/s
    packages: [crafty]
    small: {DEPTH: 9}
    full: {DEPTH: 19}
  cryptsetup-sha512:
    script: cryptsetup
    unit: iter/s
    files: &cryptsetup [usr/sbin/cryptsetup, usr/lib/x86_64-linux-gnu/ossl-modules/legacy.so]
    small: {HASH: sha512, MILLISECONDS: 1000}
    full: {HASH: sha512, MILLISECONDS: 2000}
  cryptsetup-whirlpool:
    script: cryptsetup
    unit: iter/s
    files: *cryptsetup
    small: {HASH: whirlpool, MILLISECONDS: 1000}
    full: {HASH: whirlpool, MILLISECONDS: 2000}
  ebizzy: {needs: phoronix, better: higher}
  encode-flac:
    script: flac
    unit: sec
    files: [usr/bin/flac]
    small: {LENGTH: 4}
    full: {LENGTH: 1200}
  encode-mp3:
    script: mp3
    unit: sec
    files: [usr/bin/lame]
    small: {LENGTH: 1}
    full: {LENGTH: 480}
  fs-mark:
    script: fs-mark
    unit: files/s
    files: [usr/bin/fs_mark]
    small: {FILES: 100}
    full: {FILES: 1000}
    full_memory_mib: 2048
  fhourstones: {needs: phoronix, better: higher}
  git:
    script: git
    unit: sec
    files: [usr/bin/git, usr/lib/git-core/git]
    small: {PART: "*/include/*"}
    full: {PART: "*"}
  hmmer:
    script: hmmer
    unit: sec
    files: [usr/bin/hmmsearch]
    small: {PROTEINS: 30}
    full: {PROTEINS: 20000}
  himeno: {needs: phoronix, better: higher}
  luajit:
    script: luajit
    unit: Mflop/s
    files: [usr/bin/luajit]
    small: {ROUNDS: 20}
    full: {ROUNDS: 10000}
  nginx:
    script: web-server
    unit: req/s
    files: [usr/sbin/nginx, usr/bin/ab]
    small: {SERVER: nginx, REQUESTS: 2000}
    full: {SERVER: nginx, REQUESTS: 500000}
  openssl:
    script: openssl
    unit: signs/s
    files: [usr/bin/openssl]
    small: {LENGTH: 6}
    # One signature takes 6 emulated seconds there, and OpenSSL reports no rate for one.
    on_i386: {small: {LENGTH: 15}}
    full: {LENGTH: 10}
  pgbench:
    script: pgbench
    unit: trans/s
    files: [usr/lib/postgresql/15/bin/initdb, usr/lib/postgresql/15/bin/pg_ctl,
            usr/lib/postgresql/15/bin/pgbench, usr/lib/postgresql/15/bin/postgres,
            usr/lib/postgresql/15/bin/psql, usr/lib/postgresql/15/lib/plpgsql.so,
            usr/lib/postgresql/15/lib/dict_snowball.so, usr/share/postgresql/15/**/*,
            usr/share/zoneinfo/Etc/UTC]
    small: {SCALE: 1, TRANSACTIONS: 400}
    full: {SCALE: 10, TRANSACTIONS: 100000}
    full_memory_mib: 2048
  phpbench: {needs: phoronix, better: higher}
  parallel-bzip2:
    script: pbzip2
    unit: sec
    files: [usr/bin/pbzip2, usr/bin/bzip2]
    small: {BYTES: 1M}
    full: {BYTES: 100M}
  polybench-c: {needs: phoronix, better: lower}
  postmark:
    script: postmark
    unit: trans/s
    files: [usr/bin/postmark]
    small: {FILES: 20, TRANSACTIONS: 500}
    full: {FILES: 500, TRANSACTIONS: 25000}
    full_memory_mib: 1024
  primesieve:
    script: primesieve
    unit: sec
    files: [usr/bin/primesieve]
    small: {LIMIT: 1e9, PRIMES: 50847534}
    full: {LIMIT: 1e11, PRIMES: 4118054813}
  svt-av1:
    script: svt-av1
    unit: frames/s
    files: [usr/bin/SvtAv1EncApp, usr/bin/SvtAv1DecApp]
    small: {WIDTH: 128, HEIGHT: 96, FRAMES: 4}
    full: {WIDTH: 1920, HEIGHT: 1080, FRAMES: 60}
    full_memory_mib: 3072
  svt-hevc: {needs: phoronix, better: higher}
  stockfish:
    script: stockfish
    unit: nodes/s
    files: [usr/games/stockfish]
    small: {DEPTH: 3}
    full: {DEPTH: 18}
  systemd-kernel:
    script: boot
    unit: msec
    span: boot
  ttsiod-3d-renderer: {needs: phoronix, better: higher}
