// Usage: chrono_gravel START FINAL.csv NAME=NUMBER...
// Convex bodies in a container, in Chrono's ChSystemNSC. Prints the time of the stepping loop.
//
// START has a line a body: mass, inertia tensor, position, orientation, velocity, spin, whether it
// is a box along its axes, the number of its vertices, and those.
#include "chrono_bodies.h"

#include <chrono/collision/ChCollisionShapeConvexHull.h>

static std::shared_ptr<ChCollisionShape> read_shape(std::istream &in, const Material &material,
                                                    double unit, bool keep_boxes)
{
	const bool is_box = read_number(in) != 0;
	std::vector<ChVector3d> vertices(static_cast<size_t>(read_number(in)));
	for (ChVector3d &vertex : vertices)
		vertex = read_vector(in) * unit;
	if (!is_box || !keep_boxes)
		return chrono_types::make_shared<ChCollisionShapeConvexHull>(material, vertices);
	const ChVector3d edges = vertices[0] * 2;
	return chrono_types::make_shared<ChCollisionShapeBox>(material, std::abs(edges.x()),
	                                                      std::abs(edges.y()), std::abs(edges.z()));
}

static size_t add_bodies(ChSystem &system, const Material &material, char **argv, double unit)
{
	std::ifstream in(argv[1]);
	if (!in)
		fail(std::string("cannot read ") + argv[1]);
	while (!(in >> std::ws).eof()) {
		const auto body = read_body(in, unit);
		body->AddCollisionShape(read_shape(in, material, unit, setting(argv, "boxes") != 0));
		body->EnableCollision(true);
		system.AddBody(body);
	}
	return system.GetBodies().size();
}

int main(int argc, char **argv)
{
	if (argc < 3)
		fail("usage: chrono_gravel START FINAL.csv NAME=NUMBER...");
	// Bullet's GJK has absolute tolerances that suit bodies of size 1, so the unit is a setting.
	const double unit = setting(argv, "unit");
	ChSystemNSC system; // first, as its constructor resets the default envelope
	set_up(system, argv, solver_type(argv), unit);

	const Material material = make_material(argv);
	const size_t count = add_bodies(system, material, argv, unit);
	const ChVector3d size(setting(argv, "width"), setting(argv, "depth"), setting(argv, "height"));
	add_container(system, material, size * unit, setting(argv, "thickness") * unit);
	system.GetCollisionSystem()->Initialize(); // the hulls are built outside the timed loop

	const double steps = setting(argv, "steps"), time_step = setting(argv, "time_step");
	const double start = seconds_now();
	const std::clock_t ticks = std::clock();
	for (int step = 0; step < steps; step++)
		system.DoStepDynamics(time_step);
	std::printf("seconds=%.6f cpu=%.6f contacts=%u\n", seconds_now() - start,
	            static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC,
	            system.GetNumContacts());
	write_state(system, count, unit, argv[2]);
}
