// Usage: chrono START.csv FINAL.csv NAME=NUMBER...
// The sediment scene in Chrono's ChSystemNSC, with PSOR. Prints the time of the stepping loop.
#include "chrono_system.h"

#include <chrono/collision/ChCollisionShapeSphere.h>

#include <array>
#include <unordered_map>

// Chrono clears sphere-sphere manifolds every step, and their warm start with them. This gives each
// pair a cache of reactions that outlives the step, which is kinder than stock Chrono.
struct PairCache : ChCollisionSystem::NarrowphaseCallback {
	struct Entry {
		std::array<float, 6> reaction{};
		int step = 0;
	};
	std::unordered_map<uint64_t, Entry> pairs;
	int step = 0;
	float share = 1; // of the last reaction, to start from

	static uint64_t index(ChCollisionModel *model)
	{
		return static_cast<ChBody *>(model->GetContactable())->GetIndex();
	}

	bool OnNarrowphase(ChCollisionInfo &contact) override
	{
		if (contact.shapeA->GetType() != contact.shapeB->GetType())
			return true; // sphere-box manifolds do persist
		Entry &entry = pairs[index(contact.modelA) << 32 | index(contact.modelB)];
		for (float &reaction : entry.reaction)
			reaction *= entry.step == step - 1 ? share : 0;
		entry.step = step;
		contact.reaction_cache = entry.reaction.data();
		return true;
	}
};

static void add_sphere(ChSystem &system, const Material &material, const Sphere &s, double density)
{
	const double mass = density * 4 / 3 * M_PI * s.radius * s.radius * s.radius;
	auto body = chrono_types::make_shared<ChBody>();
	body->SetPos({s.x, s.y, s.z});
	body->SetMass(mass);
	body->SetInertiaXX(ChVector3d(0.4 * mass * s.radius * s.radius));
	body->SetUseGyroTorque(false);
	body->AddCollisionShape(chrono_types::make_shared<ChCollisionShapeSphere>(material, s.radius));
	body->EnableCollision(true);
	system.AddBody(body);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		fail("usage: chrono START.csv FINAL.csv NAME=NUMBER...");
	ChSystemNSC system; // first, as its constructor resets the default envelope
	set_up_collision(system, argv, 2e-3, 1);
	set_up_dynamics(system, argv, ChSolver::Type::PSOR, 1);
	auto cache = chrono_types::make_shared<PairCache>();
	cache->share = static_cast<float>(setting(argv, "warmfactor"));
	system.GetCollisionSystem()->RegisterNarrowphaseCallback(cache);

	const Material material = make_material(argv);
	const std::vector<Sphere> spheres = read_spheres(argv[1]);
	const double density = setting(argv, "density");
	for (const Sphere &sphere : spheres)
		add_sphere(system, material, sphere, density);
	const double side = setting(argv, "side"), height = 0.5, thickness = 0.04;
	add_container(system, material, {side, side, height}, thickness);

	const double steps = setting(argv, "steps"), time_step = setting(argv, "time_step");
	const double start = seconds_now();
	for (; cache->step < steps; cache->step++)
		system.DoStepDynamics(time_step);
	std::printf("seconds=%.6f\n", seconds_now() - start);
	write_state(system, spheres.size(), 1, argv[2]);
}
