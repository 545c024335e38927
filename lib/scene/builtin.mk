# Embeds examples/*.yaml in the library, as the rows of the table in builtin.c.

BUILTIN_SCENES := $(sort $(wildcard examples/*.yaml))

# The folder is a prerequisite so that removing a scene is noticed.
$(BUILD)/generated/builtin_scenes.inc: $(BUILTIN_SCENES) examples/. lib/scene/builtin.mk
	@mkdir -p $(@D)
	for scene in $(BUILTIN_SCENES); do \
		echo "{\"$$(basename $$scene .yaml)\", (const unsigned char[]){"; \
		od -An -v -tu1 $$scene | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0}},'; \
	done >$@

$(BUILD)/obj/lib/scene/builtin.o: $(BUILD)/generated/builtin_scenes.inc
