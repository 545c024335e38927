#include "frame/order.h"

#include "base/memory.h"

#include <stdlib.h>

static int compare_numbers(int64_t left, int64_t right)
{
	return (left > right) - (left < right);
}

int ccp_key_compare(const struct ccp_key *left, const struct ccp_key *right)
{
	if (left->a != right->a)
		return compare_numbers(left->a, right->a);
	if (left->b != right->b)
		return compare_numbers(left->b, right->b);
	return compare_numbers(left->feature, right->feature);
}

static int rising(const void *left, const void *right)
{
	const struct ccp_key *first = left;
	const struct ccp_key *second = right;
	const int order = ccp_key_compare(first, second);
	return order ? order : compare_numbers(first->row, second->row);
}

static int falling(const void *left, const void *right)
{
	return -rising(left, right);
}

static void list_ids(struct ccp_key *keys, const int64_t *ids, size_t count)
{
	for (uint32_t row = 0; row < count; row++)
		keys[row] = (struct ccp_key){.a = ids[row], .row = row};
}

static void list_contacts(struct ccp_key *keys, struct ccp_contacts contacts)
{
	for (uint32_t row = 0; row < contacts.count; row++) {
		const int64_t a = contacts.a[row];
		const int64_t b = contacts.b[row];
		keys[row] = (struct ccp_key){a < b ? a : b, a < b ? b : a, contacts.feature[row], row};
	}
}

struct ccp_key *ccp_keys_in_order(const struct ccp_frame *frame, enum ccp_table_id table,
                                  struct ccp_error *err)
{
	const size_t count = ccp_rows(frame, table);
	struct ccp_key *keys = ccp_alloc(count, sizeof *keys);
	if (!keys) {
		ccp_error_set(err, CCP_FAILED, "out of memory");
		return NULL;
	}
	if (table == CCP_CONTACTS)
		list_contacts(keys, ccp_contacts_of(frame));
	else
		list_ids(keys, ccp_get(frame, table == CCP_WALLS ? CCP_WALL_ID : CCP_BODY_ID), count);
	qsort(keys, count, sizeof *keys, table == CCP_WALLS ? falling : rising);
	return keys;
}

struct ccp_keyed_contact ccp_contact_by_key(const struct ccp_contacts *contacts,
                                            const struct ccp_key *key, double impulse_step)
{
	const double sign = contacts->a[key->row] == key->a ? 1 : -1;
	const vec3 impulse = vec_scale(ccp_net_impulse(contacts, key->row), sign);
	return (struct ccp_keyed_contact){
		.point = contacts->point[key->row],
		.normal = vec_scale(contacts->normal[key->row], sign),
		.force = {impulse.x / impulse_step, impulse.y / impulse_step, impulse.z / impulse_step},
		.gap = contacts->gap[key->row],
	};
}
