#include "base/options.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/version.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64 };

const struct ccp_option *ccp_option_find(const struct ccp_option *options, const char *name)
{
	for (; options->name; options++)
		if (strcmp(options->name, name) == 0)
			return options;
	return NULL;
}

static bool check_range(const struct ccp_option *option, double value, const char *text,
                        struct ccp_error *err)
{
	if (option->above_min && value <= option->min)
		return CCP_FAIL_USAGE(err, "must be above %g, not %s", option->min, text);
	if (value < option->min)
		return CCP_FAIL_USAGE(err, "must be at least %g, not %s", option->min, text);
	if (option->max != 0 && value > option->max)
		return CCP_FAIL_USAGE(err, "must be at most %g, not %s", option->max, text);
	return true;
}

static bool assign_choice(const struct ccp_option *option, int *value, const char *text,
                          struct ccp_error *err)
{
	char list[256];
	const int index = ccp_name_index(option->choices, text);
	if (index < 0)
		return CCP_FAIL_USAGE(err, "'%s' is not one of %s", text,
		                      ccp_join_names(option->choices, ", ", list, sizeof list));
	*value = index;
	return true;
}

bool ccp_texts_add(struct ccp_texts *texts, const char *text, struct ccp_error *err)
{
	if (!ccp_reserve(&texts->list, &texts->capacity, texts->count + 1, sizeof *texts->list))
		return CCP_FAIL_MEMORY(err);
	texts->list[texts->count++] = text;
	return true;
}

bool ccp_option_assign(const struct ccp_option *option, void *values, const char *text,
                       struct ccp_error *err)
{
	void *value = (char *)values + option->offset;
	switch (option->kind) {
	case CCP_OPTION_FLAG:
		if (strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
			return CCP_FAIL_USAGE(err, "'%s' is not one of true, false", text);
		*(bool *)value = text[0] == 't';
		return true;
	case CCP_OPTION_INTEGER:
		if (!ccp_parse_integer(text, value))
			return CCP_FAIL_USAGE(err, "'%s' is not a whole number", text);
		return check_range(option, (double)*(int64_t *)value, text, err);
	case CCP_OPTION_REAL:
		if (!ccp_parse_real(text, value))
			return CCP_FAIL_USAGE(err, "'%s' is not a finite number", text);
		return check_range(option, *(double *)value, text, err);
	case CCP_OPTION_TEXT:
		*(const char **)value = text;
		return true;
	case CCP_OPTION_TEXTS:
		return ccp_texts_add(value, text, err);
	case CCP_OPTION_CHOICE:
		return assign_choice(option, value, text, err);
	}
	return false;
}

const char *ccp_option_text(const struct ccp_option *option, const void *values,
                            char text[CCP_OPTION_TEXT_SIZE])
{
	const void *value = (const char *)values + option->offset;
	if (option->kind == CCP_OPTION_FLAG)
		return *(const bool *)value ? "true" : "false";
	if (option->kind == CCP_OPTION_CHOICE)
		return option->choices[*(const int *)value];
	const double number =
		option->kind == CCP_OPTION_REAL ? *(const double *)value : (double)*(const int64_t *)value;
	snprintf(text, CCP_OPTION_TEXT_SIZE, "%.15g", number);
	return number == 0 && !option->preset ? "unset" : text;
}

bool ccp_options_preset(const struct ccp_option *options, void *values, struct ccp_error *err)
{
	for (const struct ccp_option *option = options; option->name; option++) {
		const char *inherited = option->environment ? getenv(option->environment) : NULL;
		const bool from_environment = inherited && *inherited;
		const char *text = from_environment ? inherited : option->preset;
		if (text && !ccp_option_assign(option, values, text, err)) {
			ccp_error_prefix(err, "%s", from_environment ? option->environment : option->name);
			return false;
		}
	}
	return true;
}

/* One word of the command line, such as "-n5" or "--tol=1e-3". */
struct word {
	char name[64]; /* empty for a short option */
	char letter;
	const char *attached; /* a value within the same word */
};

static struct word split_word(const char *text)
{
	struct word word = {0};
	if (text[1] != '-') {
		word.letter = text[1];
		word.attached = text[2] ? text + 2 : NULL;
		return word;
	}
	const size_t length = strcspn(text + 2, "=");
	snprintf(word.name, sizeof word.name, "%.*s", (int)length, text + 2);
	word.attached = text[2 + length] ? text + 3 + length : NULL;
	return word;
}

static const struct ccp_option *match(const struct ccp_command *command, const struct word *word,
                                      const struct ccp_option_group **group)
{
	for (*group = command->groups; (*group)->options; ++*group)
		for (const struct ccp_option *option = (*group)->options; option->name; option++)
			if (word->letter ? word->letter == option->letter
			                 : strcmp(word->name, option->name) == 0)
				return option;
	return NULL;
}

static bool refuse_unknown(const struct ccp_command *command, const struct word *word,
                           struct ccp_error *err)
{
	if (word->letter)
		return CCP_FAIL_USAGE(err, "unknown option -%c (see --help)", word->letter);
	const char *names[MOST_OPTIONS + 1] = {"help", "version"};
	size_t count = 2;
	for (const struct ccp_option_group *group = command->groups; group->options; group++)
		for (const struct ccp_option *o = group->options; o->name && count < MOST_OPTIONS; o++)
			names[count++] = o->name;
	return CCP_FAIL_USAGE(err, "unknown option --%s (the nearest is --%s)", word->name,
	                      ccp_nearest_name(names, word->name));
}

/* Consumes argv[*at], and the next word too if that is the option's value. */
static bool parse_option(const struct ccp_command *command, char **argv, int *at,
                         struct ccp_error *err)
{
	const struct word word = split_word(argv[*at]);
	const struct ccp_option_group *group = NULL;
	const struct ccp_option *option = match(command, &word, &group);
	if (!option)
		return refuse_unknown(command, &word, err);

	const char *text = word.attached;
	if (!text)
		text = option->kind == CCP_OPTION_FLAG ? "true" : argv[++*at];
	if (!text)
		return CCP_FAIL_USAGE(err, "--%s needs a value", option->name);
	if (!ccp_option_assign(option, group->values, text, err)) {
		ccp_error_prefix(err, "--%s", option->name);
		return false;
	}
	if (group->given)
		*group->given |= 1U << (option - group->options);
	return true;
}

static bool answer_query(const struct ccp_command *command, const char *word)
{
	if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
		ccp_command_print_help(command, stdout);
	else if (strcmp(word, "--version") == 0)
		printf("%s %s\n", command->name, CCP_VERSION);
	else if (strcmp(word, "--man") == 0)
		ccp_command_print_manual(command, stdout);
	else
		return false;
	return true;
}

static bool check_operands(const struct ccp_command *command, struct ccp_error *err)
{
	if (command->operand_count < command->min_operands)
		return CCP_FAIL_USAGE(err, "expected %s (see --help)", command->operands);
	if (command->max_operands >= 0 && command->operand_count > command->max_operands)
		return CCP_FAIL_USAGE(err, "unexpected argument '%s' (see --help)",
		                      command->operand[command->max_operands]);
	return true;
}

bool ccp_command_parse(struct ccp_command *command, int argc, char **argv, struct ccp_error *err)
{
	for (const struct ccp_option_group *group = command->groups; group->options; group++)
		if (!ccp_options_preset(group->options, group->values, err))
			return false;

	/* Operands collect at the front of argv, behind the word being read. */
	command->operand = argv + 1;
	command->operand_count = 0;
	bool options_ended = false;
	for (int at = 1; at < argc; at++) {
		if (options_ended || argv[at][0] != '-' || argv[at][1] == '\0')
			command->operand[command->operand_count++] = argv[at];
		else if (strcmp(argv[at], "--") == 0)
			options_ended = true;
		else if (answer_query(command, argv[at]) || !parse_option(command, argv, &at, err))
			return false;
	}
	return check_operands(command, err);
}
