// Usage: chrono START.csv FINAL.csv NAME=NUMBER...
// The sediment scene in Chrono's ChSystemNSC, with PSOR. Prints the time of the stepping loop.
#include "driver.h"

#include <chrono/collision/ChCollisionShapeBox.h>
#include <chrono/collision/ChCollisionShapeSphere.h>
#include <chrono/collision/bullet/ChCollisionSystemBullet.h>
#include <chrono/physics/ChContactMaterialNSC.h>
#include <chrono/physics/ChSystemNSC.h>
#include <chrono/solver/ChIterativeSolverVI.h>

#include <array>
#include <unordered_map>

using namespace chrono;
using Material = std::shared_ptr<ChContactMaterialNSC>;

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

static void set_up_collision(ChSystemNSC &system, char **argv)
{
	ChCollisionModel::SetDefaultSuggestedEnvelope(setting(argv, "envelope"));
	ChCollisionModel::SetDefaultSuggestedMargin(2e-3);
	system.SetCollisionSystemType(ChCollisionSystem::Type::BULLET);
	// Both pad every bounding box; the first is five radii by default.
	gDbvtMargin = setting(argv, "fat");
	ChCollisionSystemBullet::SetContactBreakingThreshold(setting(argv, "breaking"));
	auto *world = std::static_pointer_cast<ChCollisionSystemBullet>(system.GetCollisionSystem())
	                  ->GetBulletCollisionWorld();
	static_cast<cbtDbvtBroadphase *>(world->getBroadphase())->m_deferedcollide = true;
}

static void set_up_solver(ChSystemNSC &system, char **argv)
{
	system.SetMaxPenetrationRecoverySpeed(setting(argv, "recovery"));
	system.SetSolverType(ChSolver::Type::PSOR);
	auto solver = std::dynamic_pointer_cast<ChIterativeSolverVI>(system.GetSolver());
	solver->SetMaxIterations(static_cast<int>(setting(argv, "iters")));
	solver->SetTolerance(0);
	solver->SetOmega(setting(argv, "omega"));
	solver->EnableWarmStart(true);
}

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

static void add_slab(ChSystem &system, const Material &material, ChVector3d centre, ChVector3d size)
{
	auto body = chrono_types::make_shared<ChBody>();
	body->SetPos(centre);
	body->SetFixed(true);
	body->AddCollisionShape(
		chrono_types::make_shared<ChCollisionShapeBox>(material, size.x(), size.y(), size.z()));
	body->EnableCollision(true);
	system.AddBody(body);
}

static void add_box(ChSystem &system, const Material &material, double side)
{
	const double thickness = 0.04, height = 0.5;
	const double middle = side / 2, low = -thickness / 2, high = side + thickness / 2;
	const double wide = side + 2 * thickness, tall = height + thickness;
	add_slab(system, material, {middle, middle, low}, {wide, wide, thickness});
	for (const double x : {low, high})
		add_slab(system, material, {x, middle, height / 2}, {thickness, wide, tall});
	for (const double y : {low, high})
		add_slab(system, material, {middle, y, height / 2}, {wide, thickness, tall});
}

static void write_state(const ChSystem &system, size_t count, const char *path)
{
	std::FILE *file = std::fopen(path, "w");
	if (!file)
		fail(std::string("cannot write ") + path);
	std::fputs("x,y,z,vx,vy,vz\n", file);
	for (size_t i = 0; i < count; i++) {
		const ChVector3d p = system.GetBodies()[i]->GetPos(), v = system.GetBodies()[i]->GetPosDt();
		std::fprintf(file, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", p.x(), p.y(), p.z(), v.x(),
		             v.y(), v.z());
	}
	if (std::fclose(file) != 0)
		fail(std::string("cannot write ") + path);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		fail("usage: chrono START.csv FINAL.csv NAME=NUMBER...");
	ChSystemNSC system; // first, as its constructor resets the default envelope
	const int threads = static_cast<int>(setting(argv, "threads"));
	system.SetNumThreads(threads, threads, threads);
	system.SetGravitationalAcceleration({0, 0, -setting(argv, "gravity")});
	system.SetSleepingAllowed(false);
	set_up_collision(system, argv);
	set_up_solver(system, argv);
	auto cache = chrono_types::make_shared<PairCache>();
	cache->share = static_cast<float>(setting(argv, "warmfactor"));
	system.GetCollisionSystem()->RegisterNarrowphaseCallback(cache);

	auto material = chrono_types::make_shared<ChContactMaterialNSC>();
	material->SetFriction(static_cast<float>(setting(argv, "friction")));
	material->SetRestitution(0);
	const std::vector<Sphere> spheres = read_spheres(argv[1]);
	const double density = setting(argv, "density");
	for (const Sphere &sphere : spheres)
		add_sphere(system, material, sphere, density);
	add_box(system, material, setting(argv, "side"));

	const double steps = setting(argv, "steps"), time_step = setting(argv, "time_step");
	const double start = seconds_now();
	for (; cache->step < steps; cache->step++)
		system.DoStepDynamics(time_step);
	std::printf("seconds=%.6f\n", seconds_now() - start);
	write_state(system, spheres.size(), argv[2]);
}
