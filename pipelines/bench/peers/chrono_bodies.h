// What the drivers of bodies with shapes share.
#pragma once

#include "chrono_system.h"

#include <ctime>
#include <fstream>

// Bullet's manifolds keep each point's last reaction, of which a share is a steadier start.
struct WarmShare : ChCollisionSystem::NarrowphaseCallback {
	float share = 1;

	bool OnNarrowphase(ChCollisionInfo &contact) override
	{
		for (int i = 0; contact.reaction_cache && i < 6; i++)
			contact.reaction_cache[i] *= share;
		return true;
	}
};

inline double read_number(std::istream &in)
{
	double number = 0;
	if (!(in >> number))
		fail("the start is cut short");
	return number;
}

inline ChVector3d read_vector(std::istream &in)
{
	return {read_number(in), read_number(in), read_number(in)};
}

inline ChQuaterniond read_quaternion(std::istream &in)
{
	return {read_number(in), read_number(in), read_number(in), read_number(in)};
}

// Mass, inertia tensor, position, orientation, velocity and spin.
inline std::shared_ptr<ChBody> read_body(std::istream &in, double unit)
{
	auto body = chrono_types::make_shared<ChBody>();
	body->SetMass(read_number(in));
	ChMatrix33d inertia;
	for (int i = 0; i < 9; i++)
		inertia(i / 3, i % 3) = read_number(in) * unit * unit;
	body->SetInertia(inertia);
	body->SetPos(read_vector(in) * unit);
	body->SetRot(read_quaternion(in));
	body->SetPosDt(read_vector(in) * unit);
	body->SetAngVelParent(read_vector(in));
	return body;
}

inline ChSolver::Type solver_type(char **argv)
{
	const std::string name = word(argv, "solver");
	if (name != "psor" && name != "apgd" && name != "bb")
		fail("the solver is psor, apgd or bb");
	return name == "psor"   ? ChSolver::Type::PSOR
	       : name == "apgd" ? ChSolver::Type::APGD
	                        : ChSolver::Type::BARZILAIBORWEIN;
}

inline void set_up(ChSystemNSC &system, char **argv, ChSolver::Type type, double unit)
{
	auto *world = set_up_collision(system, argv, setting(argv, "margin"), unit);
	// The breaking threshold is then a length.
	static_cast<cbtCollisionDispatcher *>(world->getDispatcher())->setDispatcherFlags(0);
	set_up_dynamics(system, argv, type, unit);
	auto warm = chrono_types::make_shared<WarmShare>();
	warm->share = static_cast<float>(setting(argv, "warmfactor"));
	system.GetCollisionSystem()->RegisterNarrowphaseCallback(warm);
}
