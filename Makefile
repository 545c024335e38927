# make                 the tools, in build/bin (BUILD=DIR builds somewhere else)
# make setup           installs the Debian or Ubuntu packages that are missing
# make install         all of ccp-install(7) (PREFIX=/usr/local DESTDIR=); `make uninstall` undoes it
# make dist            a source tarball of the last commit, in build
# make distcheck       builds that, and a clone with clang, and runs each as installed
# make demo            a small simulation
# make test            the tests (TESTS=FILES picks some)
# make test-sanitize   the same under ASan and UBSan
# make test-interop    opens the exports with VTK, LAMMPS, LIGGGHTS and ASE, which it installs
# make lint            strict warnings, format, static analysis and layers, after `make setup-lint`
# make bench           the benchmark (BENCH=ARGUMENTS)
# make validate        bulk behaviour beside experiment, in build/validated (VALIDATE=ARGUMENTS)
# make gpu-check       a folder to take to a machine with a GPU, in build/gpu-check
# make man             the man pages, in build/man
# make man-options     rewrites each page's OPTIONS from its tool

BUILD ?= build
CFLAGS ?= -O3 -g
# One set of objects serves the tools and the shared library.
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -Ilib -I$(BUILD)/generated -fopenmp -fno-math-errno \
	-ffp-contract=off -fPIC -fno-semantic-interposition
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
# STRICT=1 holds the source, but not the tests, to more warnings, and makes them errors.
STRICT_WARNINGS := -Werror -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wformat=2
WARNINGS += $(if $(STRICT),$(STRICT_WARNINGS))
$(BUILD)/obj/tests/%: WARNINGS := $(filter-out $(STRICT_WARNINGS),$(WARNINGS))
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
# gcc's OpenMP runtime is linked statically, so that lib/base/threads.c can set it up in time.
OPENMP := $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),,-l:libgomp.a)
# Qhull is static too, so that only ccp-init carries it.
LDLIBS := -lyaml -lqhullstatic_r -lz -lzstd -lxxhash $(OPENMP) -ldl -lm

# A *.simd.c file is compiled once for each instruction set, and the choice is made at run time.
# Before `make setup` there may be no compiler to ask.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null || uname -m)
ISAS := portable $(if $(findstring x86_64,$(MACHINE)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512dq -mavx512vl -mavx512bw

LIB_SOURCES := $(filter-out %/module.c lib/backend/mpi/% lib/ranks/%,$(wildcard lib/*/*.c lib/*/*/*.c))
SIMD_SOURCES := $(filter %.simd.c,$(LIB_SOURCES))
LIB_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(SIMD_SOURCES),$(LIB_SOURCES))) \
	$(foreach isa,$(ISAS),$(SIMD_SOURCES:%.simd.c=$(BUILD)/obj/%.$(isa).o))
LIBRARY := $(BUILD)/lib/libccp.a
TOOLS = $(patsubst tools/%.c,$(BUILD)/bin/%,$(filter-out $(if $(MPI),,%-mpi.c),$(wildcard tools/*.c)))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
MAN_PAGES := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))

# Goals that install packages run before the others, under -j too.
SETUP := $(filter setup setup-lint,$(MAKECMDGOALS))

.DEFAULT_GOAL := all
include lib/backend/mpi/mpi.mk

.PHONY: all unit-tests setup setup-lint demo test test-sanitize lint bench man man-options clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(TOOLS) $(BUILD)/lib/ccp-direct.so $(BUILD)/lib/ccp-hdf5.so

unit-tests: $(UNIT_TESTS)

# Every object depends on this record, which is rewritten only when the flags change.
FLAGS := $(strip $(COMPILE) $(ISA_FLAGS_avx512) $(LINK) $(LDLIBS))
ifneq ($(FLAGS),$(shell cat $(BUILD)/flags 2>/dev/null))
.PHONY: $(BUILD)/flags
endif
$(BUILD)/flags: | $(SETUP)
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(FLAGS))' > $@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Multiplies and adds are fused only where that cannot change which contacts there are.
$(BUILD)/obj/lib/backend/cpu/%.o $(BUILD)/obj/lib/space/search.%.o: FUSED := -ffp-contract=fast

# These files' vectors never cross a call, so -Wpsabi does not apply.
define SIMD_RULE
$(BUILD)/obj/%.$(1).o: %.simd.c $(BUILD)/flags
	@mkdir -p $$(@D)
	$$(COMPILE) -DCCP_ISA=$(1) $(ISA_FLAGS_$(1)) -Wno-psabi $$(FUSED) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call SIMD_RULE,$(isa))))

$(LIBRARY): $(LIB_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/bin/ccp-render: private LDLIBS += -lpng -lgif

# Debian keeps HDF5 off the usual paths. This is asked only once `make setup` has run.
HDF5_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags hdf5))

$(BUILD)/obj/%/module.o: %/module.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) $(HDF5_FLAGS) -c $< -o $@

$(BUILD)/lib/ccp-direct.so: $(BUILD)/obj/lib/sparse/suitesparse/module.o
	@mkdir -p $(@D)
	$(CC) -shared $< -lklu -lamd -o $@

$(BUILD)/lib/ccp-hdf5.so: $(BUILD)/obj/lib/formats/hdf5/module.o
	@mkdir -p $(@D)
	$(CC) -shared $< $(shell pkg-config --libs hdf5) -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

setup:
	@.ci/install build

setup-lint: | $(filter setup,$(SETUP))
	@.ci/install build lint

WITH_TOOLS = PATH="$(abspath $(BUILD))/bin:$$PATH"

demo: all
	@cd $(BUILD) && rm -f demo.png demo-plot.png && $(WITH_TOOLS) "$(CURDIR)/pipelines/demo"

bench: all
	@$(WITH_TOOLS) pipelines/bench/run $(BENCH)

.PHONY: validate
validate: all
	@$(WITH_TOOLS) pipelines/validate -o $(BUILD)/validated $(VALIDATE)

test: all unit-tests
	@CCP_BUILD=$(BUILD) tests/run $(TESTS)

.PHONY: test-interop
test-interop: all
	@CCP_BUILD=$(BUILD) tests/interop/run

SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

# Linked as a shared library beside ASan, gcc's UBSan ignores the log_path that tests/run relies on.
# The cuda-host module then takes both from the tool, and ASan must find libstdc++ as it starts.
SANITIZE_LINK := -static-libasan -static-libubsan -rdynamic -Wl,--exclude-libs=libgomp.a \
	-Wl,--no-as-needed -lstdc++

test-sanitize: | $(SETUP)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CC=gcc CFLAGS='$(SANITIZE)' \
		LDFLAGS='$(SANITIZE_LINK)' STRICT= NVCC= THRUST='$(THRUST)' test

TIDY_ISA := $(or $(filter avx2,$(ISAS)),portable)

lint: all
	@$(if $(STRICT),true,$(MAKE) -s -k --no-print-directory BUILD=$(BUILD)/strict CC=gcc CFLAGS=-O1 \
		STRICT=1 NVCC= THRUST='$(THRUST)' all)
	@TIDY_FLAGS='$(BASE_FLAGS) -Ilib/public $(HDF5_FLAGS) $(MPI_FLAGS)' SIMD_FLAGS='-DCCP_ISA=$(TIDY_ISA) $(ISA_FLAGS_$(TIDY_ISA))' \
		MODULE_FLAGS='$(if $(THRUST),$(subst ',,$(HOST_FLAGS)))' .ci/lint $(CHECKS)

man: $(MAN_PAGES)

# The pages call the pipelines by their installed names.
$(BUILD)/man/%: man/%.md lib/public/commands.sed | $(SETUP)
	@mkdir -p $(@D)
	sed -E -f lib/public/commands.sed $< | lowdown -s -Tman --out-no-smarty -o $@

man-options: all
	@$(WITH_TOOLS) man/update-options $(TOOLS:$(BUILD)/bin/%=man/%.1.md)

clean:
	rm -rf $(BUILD)

include lib/scene/builtin.mk
include tests/fuzz/fuzz.mk
include lib/public/install.mk
include lib/backend/cuda/module.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
