/* What the readers of each format share. Their errors are about the line `csv.line`. */
#pragma once

#include "formats/body_header.h"
#include "formats/body_reader.h"

/* Each reads a frame into the table, in the file's units, and sets `more`. */
typedef bool ccp_body_format_reader(struct ccp_body_reader *r, struct ccp_error *err);
ccp_body_format_reader ccp_body_csv_read, ccp_body_dump_read, ccp_body_data_read, ccp_body_xyz_read;

/* body_csv.c: moves `csv` to the header of a table, or to its first row if it needs none. */
bool ccp_body_csv_find(struct ccp_body_reader *r);

/* body_rows.c: the cells of `csv` become a row, and after the last the users' columns get types. */
bool ccp_body_row_read(struct ccp_body_reader *r, struct ccp_error *err);
bool ccp_body_rows_finish(struct ccp_body_reader *r, struct ccp_error *err);
bool ccp_body_real_read(struct ccp_body_reader *r, enum ccp_body_column meaning, const char *cell,
                        double *value, struct ccp_error *err);

/* body_lines.c, for the formats that are words on lines. NULL at the end of the text. */
char *ccp_body_line(struct ccp_body_reader *r);

/* Moves `csv` past any title to the first line that passes the test. */
bool ccp_body_find_line(struct ccp_csv *csv, bool (*test)(char *line));

/* These set the cells of `csv`. The second skips blank lines and comments, and is false at the
 * end of the text or with `err` set. */
bool ccp_body_split(struct ccp_body_reader *r, char *line, struct ccp_error *err);
bool ccp_body_words(struct ccp_body_reader *r, struct ccp_error *err);

/* Whether anything but blank lines and comments is left. */
bool ccp_body_text_remains(const struct ccp_body_reader *r);

/* Whether the words from the `first` on begin with those of `phrase`, in any letter case. */
bool ccp_body_says(const struct ccp_body_reader *r, size_t first, const char *phrase);

/* The first `count` words, which must be there. */
bool ccp_body_reals(struct ccp_body_reader *r, size_t count, double *values, struct ccp_error *err);
bool ccp_body_count(const char *word, int64_t *count, struct ccp_error *err);

/* For a file that a program wrote, and so ended with a line break: its last number may be cut. */
bool ccp_body_check_end(const struct ccp_body_reader *r, struct ccp_error *err);

/* Reads that many lines as rows. */
bool ccp_body_rows_read(struct ccp_body_reader *r, int64_t count, struct ccp_error *err);

/* body_units.c. The first notes the style that the file names. */
bool ccp_body_units_set(struct ccp_body_reader *r, const char *style, struct ccp_error *err);
bool ccp_body_units_convert(struct ccp_body_reader *r, struct ccp_error *err);
