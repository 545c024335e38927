/* One table a group of options drives parsing, --help and the man page's OPTIONS. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum ccp_option_kind {
	CCP_OPTION_FLAG,    /* bool */
	CCP_OPTION_INTEGER, /* int64_t, from min to max */
	CCP_OPTION_REAL,    /* double, from min to max */
	CCP_OPTION_TEXT,    /* const char *, not copied */
	CCP_OPTION_CHOICE,  /* int: an index into choices */
	CCP_OPTION_TEXTS,   /* struct ccp_texts, which gains one each time */
};

/* Start from zeros, and use free() on the list. The texts are not copied. */
struct ccp_texts {
	const char **list;
	size_t count, capacity;
};

bool ccp_texts_add(struct ccp_texts *texts, const char *text, struct ccp_error *err);

/* A table ends with a row of zeros. */
struct ccp_option {
	const char *name;
	char letter;
	enum ccp_option_kind kind;
	size_t offset; /* of the value in the group's struct */
	const char *argument;
	const char *help;
	const char *preset;      /* the default, as a user would type it; NULL leaves the value alone */
	const char *environment; /* a variable that overrides the preset */
	const char *const *choices;
	double min, max; /* a max of 0 means no upper limit */
	bool above_min;  /* min itself is refused */
};

struct ccp_option_group {
	const struct ccp_option *options;
	void *values;
	uint32_t *given; /* optional: gains bit i when the command line sets row i */
};

struct ccp_command {
	const char *name;
	const char *summary;
	const char *operands; /* for the usage line */
	const char *example;
	int min_operands, max_operands;     /* a max of -1 means any number */
	struct ccp_option_group groups[16]; /* up to the first empty one */

	/* Set by ccp_command_parse. */
	char **operand;
	int operand_count;
};

/* False means stop: either `err` is set, or --help, --version or --man has been answered. */
bool ccp_command_parse(struct ccp_command *command, int argc, char **argv, struct ccp_error *err);

const struct ccp_option *ccp_option_find(const struct ccp_option *options, const char *name);

/* The message says what is wrong with the text; the caller says where the text came from. */
bool ccp_option_assign(const struct ccp_option *option, void *values, const char *text,
                       struct ccp_error *err);

enum { CCP_OPTION_TEXT_SIZE = 32 };

/* The value of a flag, a number or a choice, as it could be typed. `text` may be used to hold it.
 */
const char *ccp_option_text(const struct ccp_option *option, const void *values,
                            char text[CCP_OPTION_TEXT_SIZE]);

/* Gives every option of the table its default. */
bool ccp_options_preset(const struct ccp_option *options, void *values, struct ccp_error *err);

void ccp_command_print_help(const struct ccp_command *command, FILE *out);

/* The OPTIONS section of the man page, in Markdown. */
void ccp_command_print_manual(const struct ccp_command *command, FILE *out);
