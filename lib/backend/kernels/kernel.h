/* Kernels are the rows of loops that the CPU and CUDA share. A kernel takes one structure of
 * arguments, whose pointers are into the memory of the site that runs it. */
#pragma once

#include "backend/general/pass.h"
#include "base/search.h"
#include "frame/views.h"

/* The name, and the structure of its arguments. A row of the first list is much work. */
#define CCP_HEAVY_KERNELS(ROW)                                                                     \
	ROW(seed_shove, ccp_touching)                                                                  \
	ROW(place_stone, ccp_touching)                                                                 \
	ROW(sight_pair, ccp_touching)                                                                  \
	ROW(touch_pair, ccp_touching)                                                                  \
	ROW(touch_walls, ccp_touching)                                                                 \
	ROW(factor_mechanism, ccp_mechanisms)                                                          \
	ROW(reconcile_mechanism, ccp_mechanisms)                                                       \
	ROW(close_mechanism, ccp_mechanisms)

#define CCP_LIGHT_KERNELS(ROW)                                                                     \
	ROW(place_contact, ccp_touching)                                                               \
	ROW(index_links, ccp_touching)                                                                 \
	ROW(index_forebears, ccp_touching)                                                             \
	ROW(key_forebear, ccp_touching)                                                                \
	ROW(inherit, ccp_touching)                                                                     \
	ROW(publish_contact, ccp_touching)                                                             \
	ROW(count_deep, ccp_assembling)                                                                \
	ROW(key_members, ccp_membership)                                                               \
	ROW(rescale_joint_row, ccp_touching)                                                           \
	ROW(renumber_joint, ccp_touching)                                                              \
	ROW(pull, ccp_assembling)                                                                      \
	ROW(assemble_joint, ccp_assembling)                                                            \
	ROW(steady_body, ccp_assembling)                                                               \
	ROW(split_mass, ccp_splitting)                                                                 \
	ROW(force_body, ccp_assembling)                                                                \
	ROW(assemble_contact, ccp_assembling)                                                          \
	ROW(root_inertia, ccp_posing)                                                                  \
	ROW(couple_contact, ccp_posing)                                                                \
	ROW(couple_joint, ccp_posing)                                                                  \
	ROW(bound_rolling, ccp_posing)                                                                 \
	ROW(limit_motor, ccp_posing)                                                                   \
	ROW(find_stalled_motor, ccp_posing)                                                            \
	ROW(store_impulse, ccp_posing)                                                                 \
	ROW(relax_impulse, ccp_resolving)                                                              \
	ROW(pose_bounce, ccp_resolving)                                                                \
	ROW(weigh_bounce, ccp_resolving)                                                               \
	ROW(temper_bounce, ccp_resolving)                                                              \
	ROW(pose_position, ccp_resolving)                                                              \
	ROW(take_velocity, ccp_resolving)                                                              \
	ROW(move_body, ccp_view)                                                                       \
	ROW(mark_joined, ccp_crossing)                                                                 \
	ROW(wrap_body, ccp_crossing)                                                                   \
	ROW(find_outlet, ccp_crossing)

#define CCP_KERNEL_NAME(name, arguments) CCP_KERNEL_##name,
enum ccp_kernel { CCP_HEAVY_KERNELS(CCP_KERNEL_NAME) CCP_LIGHT_KERNELS(CCP_KERNEL_NAME) };

#define CCP_KERNEL(name, arguments)                                                                \
	CCP_INLINE void site_kernel_##name(const struct arguments *k, size_t i,                        \
	                                   __attribute__((unused)) struct ccp_totals *totals)
