# SPDX-License-Identifier: MIT
#   make [O=folder]                                 everything; the tools need Zydis 4 and libseccomp
#   make install [PREFIX=/usr/local] [DESTDIR=...]
#   make libraries, make install-libraries          without the tools
#   make provider, make install-provider            for OpenSSL 3; needs Intel's IPsec library
#   make passes, make install-passes                for Clang 22; needs LLVM's headers
#   make bench                                      times the scan on this CPU

O ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2
CLANG ?= clang-22
LLVM_CONFIG ?= llvm-config-22
VERSION := 0

OWN_FLAGS := -std=gnu11 -D_GNU_SOURCE -Iinclude -fPIC -fno-strict-aliasing -Wall -Wextra
HEADERS := $(wildcard include/*.h include/erim/*.h compiler/*.h pointers/*.h provider/*.h src/*.h supervisor/*.h tools/*.h)
# One for Linux and one for IskiOS, whose gates differ.
NAMES := erim erim-iskios
FLAGS_erim-iskios := -DERIM_ISKIOS
LIBRARIES := $(foreach name,$(NAMES),$(O)/lib$(name).a $(O)/lib$(name).so.$(VERSION))
REWRITER := $(patsubst %,$(O)/tools/%.o,emit listing liveness loaded patch references rules)
TOOLS := $(addprefix $(O)/erim-,scan rewrite run)
MENDER := $(O)/liberim-mend.so.$(VERSION)
POINTER_RUNTIMES := $(NAMES:%=$(O)/lib%-pointers.a)
PROVIDERS := $(NAMES:%=$(O)/provider/%.so)
TARGET := $(DESTDIR)$(PREFIX)

.PHONY: all libraries install install-libraries provider install-provider passes install-passes bench
all: libraries $(TOOLS) $(O)/erim-as $(MENDER)
libraries: $(LIBRARIES)
provider: $(PROVIDERS)
passes: $(O)/erim-passes.so $(POINTER_RUNTIMES)

define library
$(O)/$(1)/%.o: src/%.c $(HEADERS)
	@mkdir -p $$(@D)
	$(CC) $(OWN_FLAGS) $(FLAGS_$(1)) $(CFLAGS) -c -o $$@ $$<
$(O)/lib$(1).a $(O)/lib$(1).so.$(VERSION): $(patsubst src/%.c,$(O)/$(1)/%.o,$(wildcard src/*.c))
$(O)/$(1)/pointers/%.o: pointers/%.c $(HEADERS)
	@mkdir -p $$(@D)
	$(CLANG) $(OWN_FLAGS) $(FLAGS_$(1)) $(CFLAGS) -c -o $$@ $$<
$(O)/lib$(1)-pointers.a: $(patsubst %.c,$(O)/$(1)/%.o,$(wildcard pointers/*.c))
endef
$(foreach name,$(NAMES),$(eval $(call library,$(name))))

$(O)/%.a:
	$(AR) rcs $@ $^

# The path leads to the mender, under any prefix.
$(O)/%.so.$(VERSION):
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,relro,-z,now,-rpath,'$$ORIGIN' -o $@ $^

$(O)/%.o: %.c $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(CFLAGS) -c -o $@ $<

$(O)/erim-scan: $(O)/tools/erim-scan.o
$(O)/erim-scan-speed: $(O)/tools/erim-scan-speed.o
$(O)/erim-rewrite: $(O)/tools/erim-rewrite.o $(REWRITER)
$(O)/erim-run: $(patsubst %.c,$(O)/%.o,$(wildcard supervisor/*.c)) $(REWRITER)
$(O)/erim-as: $(patsubst %.c,$(O)/%.o,$(wildcard compiler/*.c)) $(REWRITER)
$(O)/erim-rewrite $(O)/erim-run $(O)/erim-as: LDLIBS += -lZydis
$(O)/erim-run: LDLIBS += -lseccomp
$(TOOLS) $(O)/erim-as $(O)/erim-scan-speed: $(O)/tools/elf_file.o $(O)/liberim.a
	$(CC) $(LDFLAGS) -o $@ $(filter %.o,$^) $(O)/liberim.a $(LDLIBS)

# Bound within itself, or a program's function of the same name would be called.
$(MENDER): $(O)/tools/erim-mend.o $(O)/tools/elf_file.o $(REWRITER) $(O)/liberim.a
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-Bsymbolic,-z,now -o $@ $^ -lZydis

$(O)/passes/%.o: compiler/passes/%.cpp $(wildcard compiler/passes/*.h)
	@mkdir -p $(@D)
	$(CLANG) $$($(LLVM_CONFIG) --cxxflags | sed 's/-I/-isystem /') -fPIC -fvisibility=hidden -Wall -Wextra -c -o $@ $<

# LLVM's symbols come from the clang that loads it.
$(O)/erim-passes.so: $(patsubst compiler/%.cpp,$(O)/%.o,$(wildcard compiler/passes/*.cpp))
	$(CLANG) --driver-mode=g++ $(LDFLAGS) -shared -o $@ $^

# The stack protector reads through %fs, which untrusted code can set.
$(O)/provider/%.so: $(wildcard provider/*.c) $(O)/lib%.a $(HEADERS)
	@mkdir -p $(@D)
	$(CC) $(OWN_FLAGS) $(FLAGS_$*) $(CFLAGS) -fno-stack-protector -fvisibility=hidden $(LDFLAGS) -shared \
	    -Wl,-z,relro,-z,now,-z,nodelete,--exclude-libs=ALL,-rpath,'$$ORIGIN/..' \
	    -o $@ $(filter-out %.h,$^) -lcrypto -lIPSec_MB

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
	install -D -t "$(TARGET)/bin" $(TOOLS) compiler/erim-cc
	install -D $(O)/erim-as "$(TARGET)/libexec/erim/as"
	install -m 644 $(MENDER) "$(TARGET)/lib"

install-passes: passes
	install -D -m 644 -t "$(TARGET)/lib" $(O)/erim-passes.so $(POINTER_RUNTIMES)

install-provider: provider
	install -D -m 644 -t "$(TARGET)/lib/ossl-modules" $(PROVIDERS)
	$(foreach name,$(NAMES),sed 's/@NAME@/$(name)/; s|@FOLDER@|$(PREFIX)/lib/ossl-modules|' provider/openssl.cnf.in \
	    >"$(TARGET)/lib/ossl-modules/$(name).cnf" &&) true
