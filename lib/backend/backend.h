/* What a solver may ask of a back end: whole passes over the contacts.
 *
 * A back end holds a few numbered iterates. Each is a set of impulses γ, with the velocities
 * M⁻¹Dγ that they cause. Passes work in the problem's units of speed and mass, and return sums
 * whose order does not depend on the threads. */
#pragma once

#include "backend/team.h"
#include "base/block.h"
#include "frame/joints.h"

enum ccp_residual { CCP_RESIDUAL_SCALED, CCP_RESIDUAL_FCLIB, CCP_RESIDUAL_HEYN, CCP_RESIDUAL_DE };

struct ccp_system;
struct ccp_machine;

struct ccp_problem {
	size_t bodies, walls, contacts;
	/* `contacts` counts all rows: the contacts proper, then those of joints, then any of rolling.
	 */
	size_t cones, joint_rows;
	const double *radius, *mass;
	const struct ccp_pair *rows;
	const vec3 *normal, *r;
	const double *arm;
	/* In place of the arms, unless all bodies are spheres and all rows cones. A root's rows are the
	 * angular velocities of a unit of rim velocity: see physics/rigid_contact.h. Walls have zeros.
	 */
	const struct ccp_coupling *coupling;
	const mat3 *root;
	const double *friction; /* NULL for none */
	bool coulomb;           /* Coulomb's law, not its convex relaxation */
	double speed_unit, mass_unit;
	/* If there is one, `mass` has the shares of split bodies. The back ends average those, but the
	 * sums of the tuned ones are this rank's alone. */
	struct ccp_team *team;
	void *resident; /* the state of the device that those arrays are on; NULL on the host */
	/* What the general back end solves, and where. Of the above it needs only the units, and the
	 * normals unless impulses are to stay in the contacts' axes. */
	struct {
		const struct ccp_system *system;
		const struct ccp_machine *machine;
		void *state;
		enum ccp_residual residual;
	} general;
};

/* What the units are chosen from. */
struct ccp_survey {
	double mass, least_mass, greatest_mass, radius; /* over bodies */
	double closing, closing_count; /* squared speeds, over the contacts that need an impulse */
};

/* The metric that a contact's step divides by and projects in. */
enum ccp_metric {
	CCP_METRIC_BLOCK, /* the contact's own block of N: its exact solution */
	CCP_METRIC_TRACE, /* a third of that block's trace */
	CCP_METRIC_UNIT,
};

/* With y = from + momentum × (from − behind), each contact goes to
 *     to = y + smoothing × (cone(y − step × metric⁻¹ u) − y).
 * `to` may be `behind`, but not `from`. */
struct ccp_update {
	int from, behind, to;
	double momentum, step, smoothing;
	enum ccp_metric metric;
	/* Project in the metric even under Coulomb's law, with the term that `shift` froze. */
	bool shifted;
	bool exact;   /* in a sweep of the general back end: solve each contact with its whole block */
	bool unheard; /* the sums are not wanted, so a device need not be waited for */
};

/* Sums over an update, with d = to − y. */
struct ccp_sums {
	double correction; /* |metric × d / step|²: the velocity corrections that were asked for */
	double change;     /* dᵀ metric d; this and `own` may be left out with CCP_METRIC_BLOCK */
	double own;        /* dᵀ B d, with B the contacts' own blocks of N */
	double reversal;   /* −dᵀ(to − from): positive when the momentum has overshot */
	double energy;     /* dᵀ N d; from `descend` only */
};

/* Sums that say how far an iterate is from a solution. */
struct ccp_measure {
	double correction; /* squared velocity changes that solving each contact alone would make */
	double active;     /* the number of contacts that have an impulse or need one */
	double complementarity; /* γᵀu, with De Saxcé's term under Coulomb's law */
	double energy;          /* γᵀNγ */
	double work;            /* γᵀr */
	double residual;        /* in the frame's units, if the problem asks for another than scaled */
};

/* In the frame's own units, and where the problem is. The velocities are the changes that the
 * impulses cause. */
struct ccp_solution {
	vec3 *impulse, *velocity, *spin;
	struct ccp_measure measure;
};

enum { CCP_MOST_ITERATES = 4 };

struct ccp_request {
	bool single; /* precision */
	int iterates;
	bool descends, shifts; /* whether those passes will be used */
	bool warm;             /* iterate 0 starts from the solution's impulses, not from zeros */
	const vec3 *start;     /* those impulses */
	bool only_finishes;    /* no pass will come before `finish` */
	bool is_last;          /* no other solve is expected, so `finish` may free the packed rows */
};

struct ccp_backend {
	/* The sums and the residual are worth waiting for once in so many iterations. */
	int stride;
	/* False if memory runs out. */
	bool (*survey)(const struct ccp_problem *problem, struct ccp_survey *survey);

	/* Opens a workspace for the problem's rows, which serves all the solves of a step. NULL if
	 * memory runs out. The problem must outlive it. */
	void *(*open)(const struct ccp_problem *problem);
	/* Starts a solve. Since the last, the problem may have got another r, friction, law and unit of
	 * speed, and its rows other bounds. False if memory runs out. */
	bool (*start)(void *device, const struct ccp_request *request);
	void (*close)(void *device);

	/* Gauss-Seidel: each contact sees the impulses changed before it. */
	struct ccp_sums (*sweep)(void *device, const struct ccp_update *update);
	/* Jacobi: every contact sees the velocities of y. */
	struct ccp_sums (*descend)(void *device, const struct ccp_update *update);
	/* Rebuilds an iterate's velocities from its impulses, which clears the drift of rounding. */
	void (*respond)(void *device, int iterate);
	/* Freezes De Saxcé's term at an iterate. */
	void (*shift)(void *device, int iterate);
	struct ccp_measure (*measure)(void *device, int iterate);
	/* Copies out an iterate's impulses, as a solution has them. False if that fails. */
	bool (*peek)(void *device, int iterate, vec3 *impulses);

	/* Hands over an iterate in double precision, and measures it there. Only `start` or `close` may
	 * follow. False if memory runs out. */
	bool (*finish)(void *device, int iterate, struct ccp_solution *solution);
};

/* The tuned one takes round cones. The general one takes any struct ccp_system, in
 * double precision, and its device is a struct ccp_algebra. */
extern const struct ccp_backend ccp_cpu_backend, ccp_general_backend;
