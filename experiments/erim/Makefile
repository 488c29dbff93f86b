# SPDX-License-Identifier: MIT
# The probes and benchmarks for one kernel, in the Debian tree of images/erim/.
#   make PACKAGE=erim|erim-iskios    once ERIM is installed in /opt/erim

TOP := /opt/erim
FLAGS_erim-iskios := -DERIM_ISKIOS
CFLAGS := -O2 -Wall -I$(TOP)/include $(FLAGS_$(PACKAGE))
LDFLAGS := -Wl,-z,now,-rpath,$(TOP)/lib,--as-needed -L$(TOP)/lib
LDLIBS := $(TOP)/lib/lib$(PACKAGE).a -lssl -lcrypto

SOURCES := $(wildcard programs/*.c) $(filter-out %/pointer_probes.c,$(wildcard probes/*.c))
vpath %.c programs probes

.PHONY: all
all: $(patsubst %.c,$(TOP)/bin/%,$(notdir $(SOURCES))) $(TOP)/lib/sqlite.node $(TOP)/lib/hold_key.so

$(TOP)/lib/%.so: node/%.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<

$(TOP)/bin/%: %.c
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< $(LDLIBS)

# Bound at once, since the loader could not write its tables with SQLite's rights.
/tmp/%.o: node/%.c
	$(CC) $(CFLAGS) -fPIC -fno-plt -c -o $@ $<

# The rest is bound lazily: speedtest1 names functions that only its other options call.
$(TOP)/lib/sqlite.node: node/addon.c /tmp/heap.o /tmp/sqlite.o
	tar -xf /usr/src/sqlite3_*.orig.tar.xz -C /tmp --wildcards --strip-components=2 '*/test/speedtest1.c'
	$(CC) $(CFLAGS) -isystem /tmp -shared -fPIC -Wl,-Bsymbolic,-z,lazy -o $@ $^ $(TOP)/lib/lib$(PACKAGE).a
