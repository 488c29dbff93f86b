# SPDX-License-Identifier: MIT
#   make [O=folder]                                 everything; erim-rewrite needs Zydis 4
#   make install [PREFIX=/usr/local] [DESTDIR=...]
#   make libraries, make install-libraries          without the tools
#   make bench                                      times the scan on this CPU

O ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2
VERSION := 0

OWN_FLAGS := -std=gnu11 -D_GNU_SOURCE -Iinclude -fPIC -Wall -Wextra
HEADERS := $(wildcard include/*.h include/erim/*.h src/*.h tools/*.h)
# One for Linux and one for IskiOS, whose gates differ.
NAMES := erim erim-iskios
FLAGS_erim-iskios := -DERIM_ISKIOS
LIBRARIES := $(foreach name,$(NAMES),$(O)/lib$(name).a $(O)/lib$(name).so.$(VERSION))
REWRITER := $(addprefix tools/,emit.c listing.c liveness.c patch.c references.c rules.c)
TARGET := $(DESTDIR)$(PREFIX)

.PHONY: all libraries install install-libraries bench
all: libraries $(O)/erim-scan $(O)/erim-rewrite
libraries: $(LIBRARIES)

define library
$(O)/$(1)/%.o: src/%.c $(HEADERS)
	@mkdir -p $$(@D)
	$(CC) $(OWN_FLAGS) $(FLAGS_$(1)) $(CFLAGS) -c -o $$@ $$<
$(O)/lib$(1).a $(O)/lib$(1).so.$(VERSION): $(patsubst src/%.c,$(O)/$(1)/%.o,$(wildcard src/*.c))
endef
$(foreach name,$(NAMES),$(eval $(call library,$(name))))

$(O)/%.a:
	$(AR) rcs $@ $^

$(O)/%.so.$(VERSION):
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,relro,-z,now -o $@ $^

$(O)/erim-rewrite: $(REWRITER)
$(O)/erim-rewrite: LDLIBS += -lZydis
$(O)/erim-%: tools/erim-%.c tools/elf_file.c $(O)/liberim.a $(HEADERS)
	$(CC) $(OWN_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(O)/liberim.a $(LDLIBS)

bench: $(O)/erim-scan-speed
	$< "$$($(CC) -print-file-name=libc.so.6)"

install-libraries: libraries
	install -D -m 644 -t "$(TARGET)/include" include/*.h
	install -D -m 644 -t "$(TARGET)/include/erim" include/erim/*.h
	install -D -m 644 -t "$(TARGET)/lib" $(LIBRARIES)
	install -d "$(TARGET)/lib/pkgconfig"
	$(foreach name,$(NAMES),ln -sf lib$(name).so.$(VERSION) "$(TARGET)/lib/lib$(name).so" && \
	    { echo "prefix=$(PREFIX)"; sed 's/@NAME@/$(name)/; s/@VERSION@/$(VERSION)/; s/@FLAGS@/$(FLAGS_$(name))/' erim.pc.in; } \
	    >"$(TARGET)/lib/pkgconfig/$(name).pc" &&) true

install: all install-libraries
	install -D -t "$(TARGET)/bin" $(O)/erim-scan $(O)/erim-rewrite
