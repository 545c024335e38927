# make install PREFIX=… DESTDIR=…. The tools find their modules in ../lib, so the tree may be moved.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*"\(.*\)".*/\1/p' lib/base/version.h)

.PHONY: install
install: export ROOT = $(DESTDIR)$(PREFIX)
install: all man
	install -D -t "$$ROOT/bin" $(TOOLS)
	install -D -m 644 -t "$$ROOT/lib" $(LIBRARY) $(BUILD)/lib/ccp-*.so
	install -D -m 644 -t "$$ROOT/include" lib/public/ccp.h
	for page in $(MAN_PAGES); do install -D -m 644 -t "$$ROOT/share/man/man$${page##*.}" $$page || exit; done
	mkdir -p "$$ROOT/lib/pkgconfig"
	printf '%s\n' 'prefix=$${pcfiledir}/../..' 'Name: ccp' 'Version: $(VERSION)' \
		'Description: Solve stages for the ccp pipeline' 'Cflags: -I$${prefix}/include' \
		'Libs: -L$${prefix}/lib -lccp -fopenmp $(LDLIBS)' > "$$ROOT/lib/pkgconfig/ccp.pc"
