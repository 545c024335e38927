// Usage: chrono_fleet START POSES NAME=NUMBER...
// Machines on a floor, in Chrono's ChSystemNSC. Takes `settle` steps, and prints the time of the
// `steps` after those. POSES gets, for each of the latter, seven doubles a body.
//
// START has three lists, each after its length:
// - functions: the number of samples, and those, one a step;
// - bodies: what read_body takes, friction, the number of parts, and for each its kind, half
//   extents, position and orientation;
// - joints: type, kind of motor, function, whether its bodies collide, and for each of those its
//   row, anchor and axes.
#include "chrono_bodies.h"

#include <chrono/collision/ChCollisionShapeCylinder.h>
#include <chrono/physics/ChLinkMotorLinearPosition.h>
#include <chrono/physics/ChLinkMotorRotationAngle.h>
#include <chrono/physics/ChLinkMotorRotationSpeed.h>
#include <chrono/solver/ChSolverADMM.h>

// As in frames.
enum { BOX = 1, CYLINDER = 4 };
enum { REVOLUTE = 1, PRISMATIC = 2 };
enum { NO_MOTOR, BY_POSITION, BY_SPEED };

// Its slope is that of the coming step, so that a motor ends the step on the next sample.
struct Samples : ChFunction {
	std::vector<double> values;
	double time_step = 0;

	Samples *Clone() const override
	{
		return new Samples(*this);
	}

	double GetVal(double time) const override
	{
		return values.at(static_cast<size_t>(std::lround(time / time_step)));
	}

	double GetDer(double time) const override
	{
		return (GetVal(time + time_step) - GetVal(time)) / time_step;
	}
};

using Functions = std::vector<std::shared_ptr<Samples>>;

static size_t read_count(std::istream &in)
{
	return static_cast<size_t>(read_number(in));
}

static ChFramed read_frame(std::istream &in)
{
	const ChVector3d position = read_vector(in);
	return ChFramed(position, read_quaternion(in));
}

static Functions read_functions(std::istream &in, double time_step)
{
	Functions functions(read_count(in));
	for (auto &function : functions) {
		function = chrono_types::make_shared<Samples>();
		function->time_step = time_step;
		function->values.resize(read_count(in));
		for (double &value : function->values)
			value = read_number(in);
	}
	return functions;
}

static std::shared_ptr<ChCollisionShape> read_part(std::istream &in, const Material &material)
{
	const size_t kind = read_count(in);
	const ChVector3d half = read_vector(in);
	if (kind == BOX)
		return chrono_types::make_shared<ChCollisionShapeBox>(material, half * 2);
	if (kind != CYLINDER)
		fail("a part is a box or a cylinder");
	return chrono_types::make_shared<ChCollisionShapeCylinder>(material, half.x(), 2 * half.z());
}

static size_t add_bodies(ChSystem &system, std::istream &in)
{
	const size_t count = read_count(in);
	for (size_t i = 0; i < count; i++) {
		const auto body = read_body(in, 1);
		const auto material = chrono_types::make_shared<ChContactMaterialNSC>();
		material->SetFriction(static_cast<float>(read_number(in)));
		for (size_t parts = read_count(in); parts > 0; parts--) {
			const auto part = read_part(in, material);
			body->AddCollisionShape(part, read_frame(in));
		}
		body->EnableCollision(true);
		system.AddBody(body);
	}
	return count;
}

static void add_floor(ChSystem &system, char **argv)
{
	ChAABB span;
	for (const auto &body : system.GetBodies())
		span += body->GetPos();
	const double border = setting(argv, "border"), thickness = setting(argv, "thickness");
	const ChVector3d centre = span.Center(), size = span.Size() + 2 * border;
	add_slab(system, make_material(argv), {centre.x(), centre.y(), -thickness / 2},
	         {size.x(), size.y(), thickness});
}

static std::shared_ptr<ChLinkMateGeneric> read_link(std::istream &in, const Functions &functions)
{
	const size_t type = read_count(in), kind = read_count(in);
	const double function = read_number(in);
	if (type == REVOLUTE && kind == NO_MOTOR)
		return chrono_types::make_shared<ChLinkMateGeneric>(true, true, true, true, true, false);
	std::shared_ptr<ChLinkMotor> motor;
	if (type == REVOLUTE && kind == BY_POSITION) {
		motor = chrono_types::make_shared<ChLinkMotorRotationAngle>();
	} else if (type == PRISMATIC && kind == BY_POSITION) {
		motor = chrono_types::make_shared<ChLinkMotorLinearPosition>();
	} else if (type == REVOLUTE && kind == BY_SPEED) {
		const auto by_speed = chrono_types::make_shared<ChLinkMotorRotationSpeed>();
		by_speed->AvoidAngleDrift(false); // it holds the speed alone, as ours does
		motor = by_speed;
	} else {
		fail("a joint is a hinge, or a slider driven by position");
	}
	motor->SetMotorFunction(functions.at(static_cast<size_t>(function)));
	return motor;
}

// Once the bodies are in Bullet's world, where they have the same order.
static void add_joints(ChSystem &system, std::istream &in, const Functions &functions)
{
	auto &objects = std::static_pointer_cast<ChCollisionSystemBullet>(system.GetCollisionSystem())
	                    ->GetBulletCollisionWorld()
	                    ->getCollisionObjectArray();
	if (static_cast<size_t>(objects.size()) != system.GetBodies().size())
		fail("Bullet does not have one object a body");
	for (size_t count = read_count(in); count > 0; count--) {
		const auto link = read_link(in, functions);
		const bool collides = read_number(in) != 0;
		const int a = static_cast<int>(read_number(in));
		const ChFramed on_a = read_frame(in);
		const int b = static_cast<int>(read_number(in));
		// Chrono measures its first body from its second.
		link->Initialize(system.GetBodies().at(b), system.GetBodies().at(a), true, read_frame(in),
		                 on_a);
		system.AddLink(link);
		if (!collides) {
			objects[a]->setIgnoreCollisionCheck(objects[b], true);
			objects[b]->setIgnoreCollisionCheck(objects[a], true);
		}
	}
}

// Its default factorisation is QR, which is slower.
static void set_up_admm(ChSystem &system, char **argv)
{
	const auto admm =
		chrono_types::make_shared<ChSolverADMM>(chrono_types::make_shared<ChSolverSparseLU>());
	admm->SetMaxIterations(static_cast<int>(setting(argv, "iters")));
	admm->SetRho(setting(argv, "rho"));
	admm->SetStepAdjustPolicy(ChSolverADMM::NONE); // each change would factorise again
	admm->EnableWarmStart(true);
	system.SetSolver(admm);
}

static void write_poses(const ChSystem &system, size_t count, std::FILE *file)
{
	for (size_t i = 0; i < count; i++) {
		std::fwrite(system.GetBodies()[i]->GetPos().data(), sizeof(double), 3, file);
		std::fwrite(system.GetBodies()[i]->GetRot().data(), sizeof(double), 4, file);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		fail("usage: chrono_fleet START POSES NAME=NUMBER...");
	std::ifstream in(argv[1]);
	if (!in)
		fail(std::string("cannot read ") + argv[1]);
	ChSystemNSC system; // first, as its constructor resets the default envelope
	const bool by_admm = word(argv, "solver") == std::string("admm");
	set_up(system, argv, by_admm ? ChSolver::Type::PSOR : solver_type(argv), 1);
	if (by_admm)
		set_up_admm(system, argv);
	const double time_step = setting(argv, "time_step");
	const Functions functions = read_functions(in, time_step);
	const size_t count = add_bodies(system, in);
	add_floor(system, argv);
	system.GetCollisionSystem()->Initialize();
	add_joints(system, in, functions);

	for (int step = 0; step < setting(argv, "settle"); step++)
		system.DoStepDynamics(time_step);
	std::FILE *poses = create(argv[2]);
	double seconds = 0;
	const std::clock_t ticks = std::clock();
	for (int step = 0; step < setting(argv, "steps"); step++) {
		const double start = seconds_now();
		system.DoStepDynamics(time_step);
		seconds += seconds_now() - start;
		write_poses(system, count, poses);
	}
	std::printf("seconds=%.6f cpu=%.6f contacts=%u\n", seconds,
	            static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC,
	            system.GetNumContacts());
	finish(poses, argv[2]);
}
