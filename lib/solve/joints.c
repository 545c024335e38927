#include "solve/joints.h"

#include "solve/history.h"
#include "solve/skyline.h"

/* The sweeps of the first turn. Each later one has twice as many. */
enum { FIRST_SWEEPS = 32 };

static void place_skyline(struct ccp_direct_joints *joints, struct ccp_site *site,
                          const struct ccp_skyline *s)
{
	struct ccp_mechanisms *k = &joints->k;
	joints->count = s->mechanisms;
	joints->is_whole = s->is_whole;
	k->mechanism = ccp_site_copy(site, s->mechanism, s->mechanisms, sizeof *s->mechanism);
	k->unknown = ccp_site_copy(site, s->unknown, s->unknowns, sizeof *s->unknown);
	k->grip = ccp_site_take(site, s->unknowns, sizeof *k->grip);
	k->span = ccp_site_take_zeroed(site, k->problem.bodies, sizeof *k->span);
	k->x = ccp_site_take(site, s->unknowns, sizeof *k->x);
	k->factor = ccp_site_take(site, s->entries, sizeof *k->factor);
}

bool ccp_joints_factor(struct ccp_direct_joints *joints, struct ccp_job *job)
{
	*joints =
		(struct ccp_direct_joints){{job->problem, .r = job->rows.posing.r}, .contradicted = -1};
	/* A mechanism is all on one rank, and is closed with its bodies' whole masses. */
	joints->k.problem.mass = job->rows.problem.mass;
	if (!ccp_team_any(job->problem.team, job->problem.joint_rows > 0) ||
	    ccp_is_imported(job->frame))
		return true;
	struct ccp_skyline skyline;
	if (ccp_skyline_make(&skyline, job->frame, job->problem.cones))
		place_skyline(joints, job->site, &skyline);
	else
		ccp_error_set(job->site->err, CCP_FAILED, "out of memory");
	ccp_pool_release(&skyline.pool);

	joints->k.slack = job->gravity_speed;
	joints->k.rate = 1 / job->time_step;
	ccp_site_run(job->site, CCP_KERNEL_factor_mechanism, joints->count, &joints->k);
	const double row =
		ccp_site_own_sum(job->site, CCP_KERNEL_reconcile_mechanism, joints->count, &joints->k).most;
	if (row > 0)
		joints->contradicted =
			ccp_view_of(job->frame).joint_rows.joint[(size_t)row - 1 - job->problem.cones];
	job->joints = joints;
	return ccp_site_ok(job->site);
}

/* With no iterations, a run only finds the velocities and the residual. */
static bool run_for(struct ccp_job *job, int64_t iterations, struct ccp_solution *solution,
                    struct ccp_outcome *outcome, struct ccp_error *err)
{
	const int64_t before = outcome->iterations;
	struct ccp_job turn = *job;
	turn.config.max_iter = iterations;
	if (iterations == 0 && turn.config.precision == CCP_PRECISION_AUTO)
		turn.config.precision = CCP_PRECISION_DOUBLE;
	const bool ok = ccp_site_ok(job->site) && ccp_job_run(&turn, solution, outcome, err);
	outcome->iterations += before;
	job->problem.speed_unit = turn.problem.speed_unit;
	job->config.cold = false;
	return ok;
}

bool ccp_solve_with_joints(struct ccp_job *job, struct ccp_solution *solution,
                           struct ccp_outcome *outcome, struct ccp_error *err)
{
	const struct ccp_direct_joints *joints = job->joints;
	struct ccp_team *team = job->problem.team;
	if (!joints || !ccp_team_any(team, joints->count > 0) ||
	    ccp_solver_of(&job->config) != &ccp_accelerated || job->config.max_iter == 0)
		return ccp_job_run(job, solution, outcome, err);
	struct ccp_mechanisms k = joints->k;
	k.r = (vec3 *)job->problem.r;
	k.impulse = solution->impulse;
	k.change = (struct ccp_motions){solution->velocity, solution->spin};
	*outcome = (struct ccp_outcome){0};
	const bool only_joints =
		!ccp_team_any(team, !joints->is_whole || job->problem.contacts > job->problem.joint_rows);
	for (int64_t sweeps = only_joints ? 0 : FIRST_SWEEPS;; sweeps = sweeps ? 2 * sweeps : 1) {
		const int64_t left = job->config.max_iter - outcome->iterations - 1;
		if (!run_for(job, sweeps < left ? sweeps : left, solution, outcome, err))
			return false;
		ccp_site_run(job->site, CCP_KERNEL_close_mechanism, joints->count, &k);
		outcome->iterations++;
		ccp_tally_add(job->tally, 1, 1);
		if (!run_for(job, 0, solution, outcome, err))
			return false;
		if (outcome->converged || outcome->iterations >= job->config.max_iter ||
		    !isfinite(outcome->residual))
			return true;
		sweeps = sweeps < left ? sweeps : left;
	}
}

bool ccp_joints_let_motors_stall(struct ccp_direct_joints *joints, struct ccp_job *job,
                                 const struct ccp_outcome *outcome)
{
	const double far = 0.25;
	const struct ccp_posing *k = &job->rows.posing;
	const struct ccp_view host = ccp_view_of(job->frame);
	bool has_motors = false;
	for (size_t row = 0; !outcome->converged && row < host.joint_rows.count; row++)
		has_motors |= is_unlimited_motor(&host, row);
	if (!ccp_team_any(job->problem.team, has_motors) ||
	    (outcome->residual < far && outcome->shortfall != CCP_INFEASIBLE))
		return false;
	ccp_site_run(job->site, CCP_KERNEL_couple_contact, job->problem.cones, k);
	ccp_site_run(job->site, CCP_KERNEL_couple_joint, job->problem.joint_rows, k);
	ccp_site_run(job->site, CCP_KERNEL_reconcile_mechanism, joints->count, &joints->k);
	ccp_site_run(job->site, CCP_KERNEL_limit_motor, job->problem.joint_rows, k);
	job->joints = NULL;
	joints->may_stall = true;
	return true;
}

void ccp_joints_report(const struct ccp_direct_joints *joints, const struct ccp_job *job,
                       struct ccp_outcome *outcome)
{
	int32_t joint = joints->contradicted;
	if (joint < 0 && joints->may_stall)
		joint = (int32_t)ccp_site_own_sum(job->site, CCP_KERNEL_find_stalled_motor,
		                                  job->problem.joint_rows, &job->rows.posing)
		            .most -
		        1;
	struct ccp_team *team = job->problem.team;
	if (team && team->joint_numbers)
		joint = (int32_t)ccp_team_most(team, joint < 0 ? -1 : team->joint_numbers[joint]);
	if (joint < 0)
		return;
	outcome->converged = false;
	outcome->shortfall = CCP_CONTRADICTED;
	outcome->joint = joint;
}
