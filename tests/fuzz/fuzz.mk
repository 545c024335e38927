# make fuzz [FUZZ=NAMES] [SECONDS=600]   libFuzzer on each reader in turn; see tests/fuzz/run

FUZZ_TARGETS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/fuzz/*_targets.c) tests/fuzz/targets.c)
# tests/fuzz/scene_targets.c stands between the library and these.
FUZZ_WRAPS := -Wl,--wrap=ccp_source_open,--wrap=ccp_place,--wrap=ccp_read_repeat

# The same targets without libFuzzer, for the tests.
unit-tests: $(BUILD)/tests/replay
$(BUILD)/tests/replay: $(BUILD)/obj/tests/fuzz/replay.o $(FUZZ_TARGETS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(FUZZ_WRAPS) $^ $(LDLIBS) -o $@

ifdef FUZZING
# Loops that are watched are not vectorised.
WARNINGS += -Wno-pass-failed
# The stages add 0 to empty arrays, which only clang objects to. The readers do not.
COMPILE += -fno-sanitize=pointer-overflow
UNFUZZED := render/% measure/% edit/% public/% step/% formats/fclib% formats/vtk% formats/%_write.o
FUZZ_LIBRARY := $(BUILD)/obj/lib/step/stepper.o $(BUILD)/obj/lib/step/solving.o \
	$(BUILD)/obj/lib/step/shortfall.o $(filter-out $(UNFUZZED:%=$(BUILD)/obj/lib/%),$(LIB_OBJECTS))
# Coverage steers the search, so only the readers report it. The sanitizers watch everything.
$(foreach folder,base frame formats scene solid,$(BUILD)/obj/lib/$(folder)/%.o): \
	COMPILE += -fsanitize=fuzzer-no-link,pointer-overflow

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/libfuzzer.o $(FUZZ_TARGETS) $(FUZZ_LIBRARY)
	rm -f $@.a
	$(AR) qcs $@.a $(FUZZ_LIBRARY)
	$(LINK) -fsanitize=fuzzer $(FUZZ_WRAPS) $(filter-out $(FUZZ_LIBRARY),$^) $@.a $(LDLIBS) -o $@
endif

.PHONY: fuzz fuzzer
fuzzer: | $(SETUP)
	@.ci/install fuzz
	@$(MAKE) --no-print-directory FUZZING=1 BUILD=$(BUILD)/fuzz CC=clang STRICT= ISAS=portable \
		CFLAGS='$(SANITIZE) -DCCP_ONLY_PORTABLE' $(BUILD)/fuzz/fuzzer

fuzz: fuzzer $(patsubst %,$(BUILD)/bin/ccp-%,init run collide assemble solve frames export)
	@$(WITH_TOOLS) tests/fuzz/run $(BUILD)/fuzz $(or $(SECONDS),600) $(FUZZ)
