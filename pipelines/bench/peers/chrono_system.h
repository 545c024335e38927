// What the drivers of Chrono's ChSystemNSC share.
#pragma once

#include "driver.h"

#include <chrono/collision/ChCollisionShapeBox.h>
#include <chrono/collision/bullet/ChCollisionSystemBullet.h>
#include <chrono/physics/ChContactMaterialNSC.h>
#include <chrono/physics/ChSystemNSC.h>
#include <chrono/solver/ChIterativeSolverVI.h>

using namespace chrono;
using Material = std::shared_ptr<ChContactMaterialNSC>;

// Lengths among the settings are in metres; `unit` is a metre in the system's own lengths.
inline cbtCollisionWorld *set_up_collision(ChSystemNSC &system, char **argv, double margin,
                                           double unit)
{
	ChCollisionModel::SetDefaultSuggestedEnvelope(unit * setting(argv, "envelope"));
	ChCollisionModel::SetDefaultSuggestedMargin(unit * margin);
	system.SetCollisionSystemType(ChCollisionSystem::Type::BULLET);
	// Both pad every bounding box; the first is five radii by default.
	gDbvtMargin = unit * setting(argv, "fat");
	ChCollisionSystemBullet::SetContactBreakingThreshold(unit * setting(argv, "breaking"));
	auto *world = std::static_pointer_cast<ChCollisionSystemBullet>(system.GetCollisionSystem())
	                  ->GetBulletCollisionWorld();
	static_cast<cbtDbvtBroadphase *>(world->getBroadphase())->m_deferedcollide = true;
	return world;
}

inline void set_up_dynamics(ChSystemNSC &system, char **argv, ChSolver::Type type, double unit)
{
	const int threads = static_cast<int>(setting(argv, "threads"));
	system.SetNumThreads(threads, threads, threads);
	system.SetGravitationalAcceleration({0, 0, -unit * setting(argv, "gravity")});
	system.SetSleepingAllowed(false);
	system.SetMaxPenetrationRecoverySpeed(unit * setting(argv, "recovery"));
	system.SetSolverType(type);
	auto solver = std::dynamic_pointer_cast<ChIterativeSolverVI>(system.GetSolver());
	solver->SetMaxIterations(static_cast<int>(setting(argv, "iters")));
	solver->SetTolerance(0);
	solver->SetOmega(setting(argv, "omega"));
	solver->EnableWarmStart(true);
}

inline Material make_material(char **argv)
{
	auto material = chrono_types::make_shared<ChContactMaterialNSC>();
	material->SetFriction(static_cast<float>(setting(argv, "friction")));
	material->SetRestitution(0);
	return material;
}

inline void add_slab(ChSystem &system, const Material &material, ChVector3d centre, ChVector3d size)
{
	auto body = chrono_types::make_shared<ChBody>();
	body->SetPos(centre);
	body->SetFixed(true);
	body->AddCollisionShape(
		chrono_types::make_shared<ChCollisionShapeBox>(material, size.x(), size.y(), size.z()));
	body->EnableCollision(true);
	system.AddBody(body);
}

// An open box, whose inside reaches from the origin to `size`.
inline void add_container(ChSystem &system, const Material &material, ChVector3d size,
                          double thickness)
{
	const ChVector3d middle = size / 2, outer = size + ChVector3d(2, 2, 1) * thickness;
	const double low = -thickness / 2;
	add_slab(system, material, {middle.x(), middle.y(), low}, {outer.x(), outer.y(), thickness});
	for (const double x : {low, size.x() - low})
		add_slab(system, material, {x, middle.y(), middle.z()}, {thickness, outer.y(), outer.z()});
	for (const double y : {low, size.y() - low})
		add_slab(system, material, {middle.x(), y, middle.z()}, {outer.x(), thickness, outer.z()});
}

// Of the first `count` bodies.
inline void write_state(const ChSystem &system, size_t count, double unit, const char *path)
{
	std::FILE *file = create(path);
	std::fputs("x,y,z,vx,vy,vz,qw,qx,qy,qz\n", file);
	for (size_t i = 0; i < count; i++) {
		const ChBody &body = *system.GetBodies()[i];
		for (const ChVector3d &v : {body.GetPos() / unit, body.GetPosDt() / unit})
			std::fprintf(file, "%.17g,%.17g,%.17g,", v.x(), v.y(), v.z());
		const ChQuaterniond q = body.GetRot();
		std::fprintf(file, "%.17g,%.17g,%.17g,%.17g\n", q.e0(), q.e1(), q.e2(), q.e3());
	}
	finish(file, path);
}
