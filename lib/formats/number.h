/* Numbers as text, many times faster than printf. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CCP_NUMBER_SIZE = 32 };

/* Both return the length, and end the text with NUL. */
size_t ccp_format_integer(int64_t value, char text[static CCP_NUMBER_SIZE]);

/* The fewest digits that read back as `value`. Either zero is "0"; also "inf", "-inf", "nan". */
size_t ccp_format_real(double value, char text[static CCP_NUMBER_SIZE]);
