// Usage: bullet_contacts START.csv CONTACTS
// Writes Bullet's contacts between the spheres, as rows of twelve doubles: the two spheres' rows,
// their distance, the normal from the first to the second, and a point on the surface of each.
#include "driver.h"

#include <btBulletCollisionCommon.h>

struct Writer : btCollisionWorld::ContactResultCallback {
	std::FILE *file = nullptr;

	btScalar addSingleResult(btManifoldPoint &point, const btCollisionObjectWrapper *a, int, int,
	                         const btCollisionObjectWrapper *b, int, int) override
	{
		std::vector<double> row = {static_cast<double>(a->getCollisionObject()->getUserIndex()),
		                           static_cast<double>(b->getCollisionObject()->getUserIndex()),
		                           point.getDistance()};
		for (const btVector3 &v :
		     {-point.m_normalWorldOnB, point.getPositionWorldOnA(), point.getPositionWorldOnB()})
			row.insert(row.end(), {v.x(), v.y(), v.z()});
		std::fwrite(row.data(), sizeof row[0], row.size(), file);
		return 0;
	}
};

static btCollisionObject *object_of(const btBroadphaseProxy *proxy)
{
	return static_cast<btCollisionObject *>(proxy->m_clientObject);
}

int main(int argc, char **argv)
{
	static_assert(sizeof(btScalar) == sizeof(double), "Bullet must be in double precision");
	if (argc != 3)
		fail("usage: bullet_contacts START.csv CONTACTS");
	gContactBreakingThreshold = gDbvtMargin = 0; // both pad every bounding box
	// Nothing is freed: taking the world apart would last longer than the search.
	auto *configuration = new btDefaultCollisionConfiguration;
	auto *broad_phase = new btDbvtBroadphase;
	broad_phase->m_deferedcollide = true;
	auto *world =
		new btCollisionWorld(new btCollisionDispatcher(configuration), broad_phase, configuration);
	for (const Sphere &s : read_spheres(argv[1])) {
		auto *object = new btCollisionObject;
		object->setCollisionShape(new btSphereShape(s.radius));
		object->setWorldTransform(btTransform(btQuaternion::getIdentity(), {s.x, s.y, s.z}));
		object->setUserIndex(world->getNumCollisionObjects());
		world->addCollisionObject(object);
	}
	world->computeOverlappingPairs();

	// Pair by pair, since a lasting manifold for each would take gigabytes.
	Writer writer;
	writer.file = create(argv[2]);
	const btBroadphasePairArray &pairs = world->getPairCache()->getOverlappingPairArray();
	for (int i = 0; i < pairs.size(); i++)
		world->contactPairTest(object_of(pairs[i].m_pProxy0), object_of(pairs[i].m_pProxy1),
		                       writer);
	finish(writer.file, argv[2]);
}
