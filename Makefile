# make            the tools, in build/bin
# make man        the man pages, in build/man
# BUILD=DIR       build somewhere else

BUILD ?= build
CFLAGS ?= -O3 -g
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -Ilib -I$(BUILD)/generated -fopenmp -fno-math-errno \
	-ffp-contract=off
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LDLIBS := -lyaml -lzstd -lxxhash -lm

# A *.simd.c file is compiled once for each instruction set, and the choice is made at run time.
ISAS := portable $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512dq -mavx512vl -mavx512bw

LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)
SIMD_SOURCES := $(filter %.simd.c,$(LIB_SOURCES))
LIB_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(SIMD_SOURCES),$(LIB_SOURCES))) \
	$(foreach isa,$(ISAS),$(SIMD_SOURCES:%.simd.c=$(BUILD)/obj/%.$(isa).o))
LIBRARY := $(BUILD)/lib/libccp.a
TOOLS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(wildcard tools/*.c))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))

.PHONY: all unit-tests clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(TOOLS)

unit-tests: $(UNIT_TESTS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define SIMD_RULE
$(BUILD)/obj/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DCCP_ISA=$(1) $(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call SIMD_RULE,$(isa))))

$(LIBRARY): $(LIB_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
