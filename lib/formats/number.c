/* Shortest digits by Raffaello Giulietti's Schubfach method. */
#include "formats/number.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum { LOWEST_POWER = -292, HIGHEST_POWER = 324, LIMBS = 20 };

/* The leading 128 bits of each power of ten, rounded up. */
static uint128 powers[HIGHEST_POWER - LOWEST_POWER + 1];

/* Of an integer in limbs, lowest first, that has at least three of them in use. */
static uint128 leading_bits(const uint64_t *limbs)
{
	int top = LIMBS - 1;
	while (limbs[top] == 0)
		top--;
	const int shift = __builtin_clzll(limbs[top]);
	const uint128 high = ((uint128)limbs[top] << 64 | limbs[top - 1]) << shift;
	const uint128 low = (uint128)limbs[top - 2] << shift;
	bool inexact = (uint64_t)low != 0;
	for (int i = 0; i < top - 2; i++)
		inexact |= limbs[i] != 0;
	return high + (low >> 64) + inexact;
}

static void multiply_by_ten(uint64_t *limbs)
{
	uint128 carry = 0;
	for (int i = 0; i < LIMBS; i++, carry >>= 64) {
		carry += (uint128)limbs[i] * 10;
		limbs[i] = (uint64_t)carry;
	}
}

static void divide_by_ten(uint64_t *limbs)
{
	uint128 rest = 0;
	for (int i = LIMBS - 1; i >= 0; i--, rest %= 10) {
		rest = rest << 64 | limbs[i];
		limbs[i] = (uint64_t)(rest / 10);
	}
}

static void compute_powers(void)
{
	/* A factor that is a power of two leaves the leading bits as they are. */
	uint64_t rising[LIMBS] = {[2] = 1};
	uint64_t falling[LIMBS] = {[LIMBS - 1] = 1};
	for (int power = 0; power <= HIGHEST_POWER; power++) {
		powers[power - LOWEST_POWER] = leading_bits(rising);
		multiply_by_ten(rising);
	}
	for (int power = -1; power >= LOWEST_POWER; power--) {
		divide_by_ten(falling);
		powers[power - LOWEST_POWER] = leading_bits(falling);
	}
}

/* The top 64 bits of the product, made odd if it has a fraction, so that comparisons are exact. */
static uint64_t scale(uint128 power, uint64_t value)
{
	const uint128 product = (power >> 64) * value + ((uint128)(uint64_t)power * value >> 64);
	return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* digits × 10^exponent */
struct decimal {
	uint64_t digits;
	int exponent;
};

/* Picks the shortest decimal from `low` to `high`, and then the nearest to `value`. All three count
 * quarters of 10^exponent, and the interval is one to ten of those powers wide. */
static struct decimal pick(uint64_t low, uint64_t value, uint64_t high, int exponent)
{
	const uint64_t units = value / 4;
	const uint64_t tens = units / 10;
	if (tens > 0 && (low <= 40 * tens) != (40 * tens + 40 <= high))
		return (struct decimal){tens + (low > 40 * tens), exponent + 1};
	if ((low <= 4 * units) != (4 * units + 4 <= high))
		return (struct decimal){units + (low > 4 * units), exponent};
	return (struct decimal){units + (value % 4 + units % 2 > 2), exponent};
}

static struct decimal shortest(double magnitude)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, compute_powers);

	uint64_t bits = 0;
	memcpy(&bits, &magnitude, sizeof bits);
	const uint64_t fraction = bits & ((1ULL << 52) - 1);
	const int biased = (int)(bits >> 52);
	const uint64_t quarters = 4 * (biased ? fraction | 1ULL << 52 : fraction);
	const int binary = (biased ? biased : 1) - 1075;

	/* Below a power of two the doubles are twice as dense. */
	const bool lopsided = fraction == 0 && biased > 1;
	/* In fixed point: log10(2), -log10(3/4) and log2(10). */
	const int exponent = (binary * 1262611 - (lopsided ? 524031 : 0)) >> 22;
	const int shift = binary + ((-exponent * 1741647) >> 19) + 1;
	const uint128 power = powers[-exponent - LOWEST_POWER];

	/* A decimal halfway to a neighbour reads as whichever of the two is even. */
	const uint64_t odd = fraction % 2;
	return pick(scale(power, (quarters - 2 + lopsided) << shift) + odd,
	            scale(power, quarters << shift), scale(power, (quarters + 2) << shift) - odd,
	            exponent);
}

/* Each of these returns the end of what it wrote. */

static char *put_digits(char *text, uint64_t value)
{
	char digits[20];
	size_t first = sizeof digits;
	do {
		digits[--first] = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	return mempcpy(text, digits + first, sizeof digits - first);
}

static char *put_zeros(char *text, int count)
{
	return (char *)memset(text, '0', (size_t)count) + count;
}

/* `point` digits come before the decimal point. */
static char *put_fixed(char *text, const char *digits, int count, int point)
{
	if (point >= count)
		return put_zeros(mempcpy(text, digits, (size_t)count), point - count);
	if (point <= 0)
		return mempcpy(put_zeros(stpcpy(text, "0."), -point), digits, (size_t)count);
	text = stpcpy(mempcpy(text, digits, (size_t)point), ".");
	return mempcpy(text, digits + point, (size_t)(count - point));
}

static char *put_decimal(char *text, struct decimal decimal)
{
	for (; decimal.digits % 10 == 0; decimal.digits /= 10)
		decimal.exponent++;
	char digits[20];
	const int count = (int)(put_digits(digits, decimal.digits) - digits);
	const int leading = decimal.exponent + count - 1;
	if (leading >= -4 && leading < 16)
		return put_fixed(text, digits, count, leading + 1);
	text = stpcpy(put_fixed(text, digits, count, 1), leading < 0 ? "e-" : "e+");
	return put_digits(put_zeros(text, abs(leading) < 10), (uint64_t)abs(leading));
}

size_t ccp_format_integer(int64_t value, char text[static CCP_NUMBER_SIZE])
{
	text[0] = '-';
	char *end = put_digits(text + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
	*end = '\0';
	return (size_t)(end - text);
}

size_t ccp_format_real(double value, char text[static CCP_NUMBER_SIZE])
{
	text[0] = '-';
	char *end = text + (value < 0);
	if (value == 0)
		end = stpcpy(end, "0");
	else if (isfinite(value))
		end = put_decimal(end, shortest(fabs(value)));
	else
		end = stpcpy(end, isnan(value) ? "nan" : "inf");
	*end = '\0';
	return (size_t)(end - text);
}
