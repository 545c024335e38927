/* Option tables as text: --help, and the man page's OPTIONS. */
#include "base/options.h"
#include "base/text.h"

#include <string.h>

enum { HELP_INDENT = 28, HELP_WIDTH = 80 };

static const struct ccp_option queries[] = {
	{.name = "help", .letter = 'h', .help = "print a summary and an example"},
	{.name = "version", .help = "print the version"},
	{0},
};

static void describe(const struct ccp_option *option, char *text, size_t size)
{
	char choices[256] = "";
	char preset[128] = "";
	if (option->choices)
		ccp_join_names(option->choices, ", ", choices, sizeof choices);
	if (option->environment)
		snprintf(preset, sizeof preset, " (default: %s, else %s)", option->environment,
		         option->preset);
	else if (option->preset)
		snprintf(preset, sizeof preset, " (default: %s)", option->preset);
	snprintf(text, size, "%s%s%s%s", option->help, *choices ? ": " : "", choices, preset);
}

static void print_wrapped(const char *text, int column, FILE *out)
{
	while (*text) {
		const int length = (int)strcspn(text, " ");
		if (column + 1 + length > HELP_WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		column += fprintf(out, "%*s%.*s", column < HELP_INDENT ? HELP_INDENT - column : 1, "",
		                  length, text);
		text += length + (text[length] == ' ');
	}
	fputc('\n', out);
}

static void print_help_entry(const struct ccp_option *option, const char *description, FILE *out)
{
	int column = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");
	column += fprintf(out, "--%s", option->name);
	if (option->argument)
		column += fprintf(out, " %s", option->argument);
	print_wrapped(description, column, out);
}

static void print_manual_entry(const struct ccp_option *option, const char *description, FILE *out)
{
	if (option->letter)
		fprintf(out, "`-%c`, ", option->letter);
	fprintf(out, "`--%s`", option->name);
	if (option->argument)
		fprintf(out, " *%s*", option->argument);
	fprintf(out, "\n: %s\n\n", description);
}

typedef void entry_printer(const struct ccp_option *option, const char *description, FILE *out);

static void print_table(const struct ccp_option *options, entry_printer *print, FILE *out)
{
	for (; options->name; options++) {
		char description[1024];
		describe(options, description, sizeof description);
		print(options, description, out);
	}
}

static void print_options(const struct ccp_command *command, entry_printer *print, FILE *out)
{
	for (const struct ccp_option_group *group = command->groups; group->options; group++)
		print_table(group->options, print, out);
	print_table(queries, print, out);
}

void ccp_command_print_help(const struct ccp_command *command, FILE *out)
{
	fprintf(out, "Usage: %s [OPTIONS]%s%s\n%s\n\nOptions:\n", command->name,
	        command->operands ? " " : "", command->operands ? command->operands : "",
	        command->summary);
	print_options(command, print_help_entry, out);
	fprintf(out, "\nExample:\n  %s\n", command->example);
}

void ccp_command_print_manual(const struct ccp_command *command, FILE *out)
{
	fputs("# OPTIONS\n\n", out);
	print_options(command, print_manual_entry, out);
}
