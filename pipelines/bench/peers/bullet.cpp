// Usage: bullet START.csv fat=METRES
// Times Bullet's first collision pass, the building of its tree included, in double precision.
#include "driver.h"

#include <btBulletDynamicsCommon.h>

static btRigidBody *make_body(const Sphere &sphere)
{
	auto *body = new btRigidBody(1, nullptr, new btSphereShape(sphere.radius), {1, 1, 1});
	body->setCenterOfMassTransform(
		btTransform(btQuaternion::getIdentity(), {sphere.x, sphere.y, sphere.z}));
	body->setActivationState(DISABLE_DEACTIVATION);
	return body;
}

int main(int argc, char **argv)
{
	if (argc < 2)
		fail("usage: bullet START.csv fat=METRES");
	const std::vector<Sphere> spheres = read_spheres(argv[1]);
	// Both pad every bounding box, by default by a diameter or more.
	gContactBreakingThreshold = 0;
	gDbvtMargin = setting(argv, "fat");

	btDefaultCollisionConstructionInfo pools;
	pools.m_defaultMaxPersistentManifoldPoolSize = 3 * static_cast<int>(spheres.size());
	pools.m_defaultMaxCollisionAlgorithmPoolSize = pools.m_defaultMaxPersistentManifoldPoolSize;
	// Nothing is freed: taking the world apart would last longer than the measurement.
	auto *configuration = new btDefaultCollisionConfiguration(pools);
	auto *dispatcher = new btCollisionDispatcher(configuration);
	dispatcher->setDispatcherFlags(0); // the breaking threshold is absolute
	auto *broad_phase = new btDbvtBroadphase;
	broad_phase->m_deferedcollide = true;
	auto *world = new btDiscreteDynamicsWorld(dispatcher, broad_phase, nullptr, configuration);
	std::vector<btRigidBody *> bodies;
	for (const Sphere &sphere : spheres)
		bodies.push_back(make_body(sphere));

	const double start = seconds_now();
	for (btRigidBody *body : bodies)
		world->addRigidBody(body);
	world->performDiscreteCollisionDetection();
	const double seconds = seconds_now() - start;

	int pairs = 0;
	for (int i = 0; i < dispatcher->getNumManifolds(); i++)
		pairs += dispatcher->getManifoldByIndexInternal(i)->getNumContacts();
	std::printf("seconds=%.6f pairs=%d\n", seconds, pairs);
}
