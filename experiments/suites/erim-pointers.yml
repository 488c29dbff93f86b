# ERIM's Figure 2 and Table 6, with C programs from Debian in place of SPEC CPU 2006.
# docs/erim.md explains the fields.
kind: erim
seconds: 30
unit: ns
benchmarks:
  bzip2: &program
    script: pointers
    rows: [bzip2]
    setups: [native, cps, erim-cps, cpi, erim-cpi]
    gated: {erim-cps: cps, erim-cpi: cpi}
    build:
      package: bzip2
      arguments: blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c bzlib.c bzip2.c
    small: {INPUT: binary, SIZE: 100000, ARGUMENTS: -c}
    full: {INPUT: binary, SIZE: 50000000, ARGUMENTS: -c}
  expat:
    <<: *program
    rows: [expat]
    build:
      package: expat
      empty_headers: [expat_config.h]
      arguments: >-
        -Iexpat/lib -DXML_NS -DXML_DTD -DXML_CONTEXT_BYTES=1024 -DBYTEORDER=1234 -DHAVE_GETRANDOM
        expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c expat/examples/outline.c
    small: {INPUT: xml, SIZE: 4000, ARGUMENTS: ""}
    full: {INPUT: xml, SIZE: 1000000, ARGUMENTS: ""}
  lua:
    <<: *program
    rows: [lua]
    build:
      package: lua5.4
      # Or the seed of its hashes would follow the addresses of each build.
      arguments: -DLUA_USE_POSIX '-Dluai_makeseed(L)=0' $(ls src/*.c | grep -v luac.c)
    small: {INPUT: script lua, SIZE: 10, ARGUMENTS: input}
    full: {INPUT: script lua, SIZE: 5000, ARGUMENTS: input}
  mujs:
    <<: *program
    rows: [mujs]
    build: {package: mujs, arguments: one.c main.c}
    small: {INPUT: script js, SIZE: 8, ARGUMENTS: input}
    full: {INPUT: script js, SIZE: 4000, ARGUMENTS: input}
  picosat:
    <<: *program
    rows: [picosat]
    build:
      package: picosat
      empty_headers: [config.h]
      arguments: >-
        -DNDEBUG '-DPICOSAT_VERSION=""' '-DPICOSAT_CC=""' '-DPICOSAT_CFLAGS=""'
        picosat.c app.c main.c version.c
    small: {INPUT: formula, SIZE: 6, ARGUMENTS: input, STATUS: 20}
    full: {INPUT: formula, SIZE: 9, ARGUMENTS: input, STATUS: 20}
  zlib:
    <<: *program
    rows: [zlib]
    build: {package: zlib, arguments: "-DHAVE_UNISTD_H *.c test/minigzip.c"}
    small: {INPUT: binary, SIZE: 300000, ARGUMENTS: ""}
    full: {INPUT: binary, SIZE: 100000000, ARGUMENTS: ""}
