/* The frame on the device, and the stages that work on it. */
#pragma once

#include "backend/cuda/memory.h"

#include <array>
#include <memory>

/* A reference to a row of another table. */
DEVICE inline size_t row(int32_t reference)
{
	return static_cast<size_t>(reference);
}

struct state {
	/* Copies the column from the host if that has not been done. Empty if it is absent. */
	template <class T> span<T> get(ccp_field field)
	{
		return held(field).as<T>();
	}

	/* A column to be changed in place. */
	template <class T> span<T> change(ccp_field field)
	{
		changes.written[field] = true;
		return get<T>(field);
	}

	/* An uninitialised column, in place of any there was. */
	template <class T> span<T> add(ccp_field field, size_t rows)
	{
		release(field);
		adopt(field, block(rows * sizeof(T)));
		return get<T>(field);
	}

	block &held(ccp_field field);
	block release(ccp_field field);
	void adopt(ccp_field field, block column);

	ccp_host_frame host = {};
	ccp_changes changes = {};
	std::array<block, CCP_FIELDS> columns;
	block body_origin, contact_origin; /* if `changes.collided` */

	block links; /* between bodies, while a site makes their contacts */
};

void collide(state &s);
void assemble(state &s, const stabiliser &stabilisation);

/* The parts of collision that a site needs: see backend/module.h. */
void order_bodies(state &s, span<uint32_t> new_row);
span<uint64_t> link_shoved(state &s, span<float> margin);
void renew_contacts(state &s, span<uint32_t> origins);

ccp_rest_sums sum_for_rest(state &s);
