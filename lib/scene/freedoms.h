/* What acts along a joint's coordinates: limits, motors, springs and dampers. */
#pragma once

#include "frame/joints.h"
#include "scene/reading.h"

#define CCP_FREEDOM_KEYS "limits", "motor", "stiffness", "damping", "rest"
#define CCP_MOTOR_KEYS "position", "speed", "torque", "force", "max_torque", "max_force"

/* In the order of enum ccp_joint_type. */
extern const char *const ccp_joint_type_words[];

static inline bool ccp_joint_spans(int type)
{
	return type == CCP_DISTANCE || type == CCP_SPRING;
}

struct ccp_joint_start {
	double span; /* how far apart its anchors are */
	double size; /* the radius of its larger body */
};

/* From a joint's entry, once its type is stored. */
bool ccp_read_freedoms(struct ccp_reading *r, const struct ccp_yaml *map,
                       const struct ccp_joints *joints, size_t row, struct ccp_joint_start start);

/* From an entry of `motors`. */
bool ccp_read_listed_motor(struct ccp_reading *r, const struct ccp_yaml *map,
                           const struct ccp_joints *joints, size_t row,
                           struct ccp_joint_start start);
