/* The module's table. No exception passes it. */
#include "backend/cuda/grid.h"
#include "backend/cuda/machine.h"
#include "backend/cuda/solver.h"

#include <cstdio>
#include <cstdlib>

namespace
{
/* Iterations between the host's looks at the sums. */
constexpr int STRIDE = 4;

struct device {
	ccp_error *err;
	std::string name;
	bool out_of_memory = false;
	state frame;
	lent_arrays arrays;
};

struct solve {
	device *owner;
	const ccp_problem *given;
	graph batches;
	problem p;
	std::unique_ptr<passes> iterates;
	bool failed = false;
};

device &device_of(void *handle)
{
	return *static_cast<device *>(handle);
}

void report(ccp_error *err, const char *cause)
{
	if (err->status != CCP_OK)
		return;
	err->status = CCP_FAILED;
	snprintf(err->message, sizeof err->message, "device " CCP_MODULE_NAME ": %s", cause);
}

template <class Work> bool attempt(void *handle, Work work)
{
	device &d = device_of(handle);
	try {
		work(d.frame);
		return true;
	} catch (const std::bad_alloc &) {
		report(d.err, "out of memory");
	} catch (const std::exception &cause) {
		d.out_of_memory = dynamic_cast<const memory_failure *>(&cause) != nullptr;
		report(d.err, cause.what());
	}
	return false;
}

void *open(const ccp_module_setup *setup, ccp_error *err)
{
	try {
		limit_memory(setup->memory_limit);
		return new device{err, platform::open(*setup), false, {}, {}};
	} catch (const std::exception &cause) {
		report(err, cause.what());
		return nullptr;
	}
}

bool load(void *handle, const ccp_host_frame *frame)
{
	device_of(handle).out_of_memory = false;
	return attempt(handle, [=](state &s) {
		s = {};
		s.host = *frame;
		s.changes.contacts = frame->contacts;
		for (int field = 0; field < CCP_FIELDS; field++)
			s.changes.present[field] = frame->data[field] != nullptr;
	});
}

bool fetch(void *handle, ccp_field field, void *to)
{
	return attempt(handle,
	               [=](state &s) { download(static_cast<char *>(to), s.get<char>(field)); });
}

bool fetch_origins(void *handle, ccp_table_id table, uint32_t *to)
{
	return attempt(handle, [=](state &s) {
		download(to, (table == CCP_BODIES ? s.body_origin : s.contact_origin).as<uint32_t>());
	});
}

void mark_fetched(state &s)
{
	s.changes.collided = false;
	s.body_origin = {};
	s.contact_origin = {};
	for (bool &written : s.changes.written)
		written = false;
}

bool survey_problem(const ccp_problem *given, ccp_survey *result)
{
	return attempt(given->resident, [=](state &) { *result = survey(problem_of(*given)); });
}

void *open_solve(const ccp_problem *given)
{
	solve *opened = nullptr;
	attempt(given->resident, [&](state &) {
		const problem p = problem_of(*given);
		opened = new solve{&device_of(given->resident), given, graph(p.rows, p.mass.size)};
	});
	return opened;
}

/* The colours last. Packing is one launch, as replacing r and the bounds would be. */
bool start_solve(void *handle, const ccp_request *request)
{
	solve &own = *static_cast<solve *>(handle);
	return attempt(own.owner, [&](state &) {
		own.p = problem_of(*own.given);
		own.p.impulse = span_at(request->start, own.given->contacts);
		opener *const open = own.p.root.size
		                         ? (request->single ? open_rigid_single : open_rigid_double)
		                         : (request->single ? open_single : open_double);
		own.iterates = open(own.p, own.batches, *request);
	});
}

/* A pass cannot report a failure, so all that follow it are skipped, and `finish` reports it. */
template <class Work> bool pass(void *handle, Work work)
{
	solve &s = *static_cast<solve *>(handle);
	s.failed = s.failed || !attempt(s.owner, [&](state &) { work(*s.iterates); });
	return !s.failed;
}

template <ccp_sums (passes::*method)(const ccp_update &)>
ccp_sums update(void *handle, const ccp_update *how)
{
	ccp_sums total = {NAN, 0, 0, 0, 0};
	pass(handle, [&](passes &x) { total = (x.*method)(*how); });
	return total;
}

template <void (passes::*method)(int)> void with_iterate(void *handle, int iterate)
{
	pass(handle, [=](passes &x) { (x.*method)(iterate); });
}

ccp_measure measure(void *handle, int iterate)
{
	ccp_measure result = {};
	pass(handle, [&](passes &x) { result = x.measure(iterate); });
	return result;
}

bool peek(void *handle, int iterate, vec3 *impulses)
{
	const problem &p = static_cast<solve *>(handle)->p;
	return pass(handle, [&](passes &x) {
		const block scaled(p.impulse.size * sizeof(vec3));
		x.hand_over(iterate, scaled.as<vec3>());
		download(impulses, scaled.as<vec3>());
		for (size_t c = 0; c < p.impulse.size; c++)
			impulses[c] = vec_scale(impulses[c], p.speed_unit * p.mass_unit);
	});
}

bool finish_solve(void *handle, int iterate, ccp_solution *solution)
{
	solve &own = *static_cast<solve *>(handle);
	if (!pass(handle, [&](passes &x) { x.hand_over(iterate, own.p.impulse); }))
		return false;
	own.iterates.reset();
	own.p.velocity = span_at(solution->velocity, own.p.mass.size);
	own.p.spin = span_at(solution->spin, own.p.mass.size);
	return attempt(own.owner, [&](state &) {
		solution->measure =
			(own.p.root.size ? finish_rigid : finish_spheres)(own.p, own.batches.view);
	});
}

bool pairs_of_balls(void *handle, const ccp_ball *balls, size_t count, size_t owned,
                    uint64_t **pairs, size_t *found)
{
	device_of(handle).out_of_memory = false;
	return attempt(handle, [=](state &s) {
		s = {};
		const block held(count * sizeof *balls);
		upload(held.as<ccp_ball>(), balls);
		const block links = find_pairs(held.as<ccp_ball>(), {}, owned, {});
		sort(links.as<uint64_t>());
		*found = links.as<uint64_t>().size;
		*pairs = static_cast<uint64_t *>(malloc((*found + 1) * sizeof **pairs));
		if (!*pairs)
			throw std::bad_alloc();
		download(*pairs, links.as<uint64_t>());
	});
}

bool copy_within(void *handle, size_t bytes, int times)
{
	return attempt(handle, [=](state &) {
		pool scratch;
		const span<char> from = scratch.take_zeroed<char>(bytes);
		const span<char> to = scratch.take_zeroed<char>(bytes);
		for (int k = 0; k < times; k++)
			copy(to, from);
		platform::wait();
	});
}

template <void (*stage)(state &)> bool run(void *handle)
{
	return attempt(handle, stage);
}

ccp_backend solver_table()
{
	ccp_backend b = {};
	b.stride = STRIDE;
	b.survey = survey_problem;
	b.open = open_solve;
	b.start = start_solve;
	b.close = [](void *handle) { delete static_cast<solve *>(handle); };
	b.sweep = update<&passes::sweep>;
	b.descend = update<&passes::descend>;
	b.respond = with_iterate<&passes::respond>;
	b.shift = with_iterate<&passes::shift>;
	b.measure = measure;
	b.peek = peek;
	b.finish = finish_solve;
	return b;
}

ccp_machine machine_table()
{
	ccp_machine m = {};
	m.allocate = [](void *handle, size_t bytes) {
		ccp_array *array = nullptr;
		attempt(handle, [&](state &) { array = device_of(handle).arrays.take(bytes); });
		return array;
	};
	m.release = [](void *handle, ccp_array *array) { device_of(handle).arrays.give_back(array); };
	m.upload = [](void *handle, ccp_array *to, const void *from, size_t bytes) {
		return attempt(handle, [=](state &) { platform::upload(address_of(to), from, bytes); });
	};
	m.download = [](void *handle, void *to, const ccp_array *from, size_t bytes) {
		return attempt(handle, [=](state &) { platform::download(to, address_of(from), bytes); });
	};
	m.run = [](void *handle, const ccp_pass *given, ccp_totals *totals) {
		return attempt(handle, [=](state &) { run_pass(*given, totals); });
	};
	return m;
}

/* The host may rewrite the outcome while the device holds the frame. */
bool is_computed_with(ccp_field field)
{
	return field != CCP_BODY_NAME && (field < CCP_OUTCOME_ITERATIONS || field >= CCP_SHAPE_PARTS);
}

void add_site_columns(ccp_module &m)
{
	m.columns = [](void *handle, void **columns) {
		return attempt(handle, [=](state &s) {
			for (int field = 0; field < CCP_FIELDS; field++)
				if (is_computed_with(static_cast<ccp_field>(field)))
					columns[field] = pointer_to(s.get<char>(static_cast<ccp_field>(field)));
		});
	};
	m.change = [](void *handle, ccp_field field) {
		return attempt(handle, [=](state &s) { s.change<char>(field); });
	};
	m.add = [](void *handle, ccp_field field, size_t bytes) {
		return attempt(handle, [=](state &s) { s.add<char>(field, bytes); });
	};
	m.drop = [](void *handle, ccp_field field) {
		return attempt(handle, [=](state &s) { s.release(field); });
	};
	m.send = [](void *handle, ccp_field field, const void *from, size_t bytes) {
		return attempt(handle, [=](state &s) {
			upload(s.add<char>(field, bytes), static_cast<const char *>(from));
			s.changes.written[field] = false;
		});
	};
	m.renew_contacts = [](void *handle, size_t count, const uint32_t *origins) {
		return attempt(handle, [=](state &s) { renew_contacts(s, span_at(origins, count)); });
	};
}

void add_site_work(ccp_module &m)
{
	m.run = [](void *handle, ccp_kernel kernel, size_t count, const void *arguments,
	           ccp_totals *totals) {
		return attempt(handle, [=](state &) { run_kernel(kernel, count, arguments, totals); });
	};
	m.sort = [](void *handle, uint64_t *keys, size_t count) {
		return attempt(handle, [=](state &) { sort(span_at(keys, count)); });
	};
	m.scan = [](void *handle, uint32_t *counts, size_t count, size_t *total) {
		return attempt(handle,
		               [=](state &) { *total = scan_and_total(span_at(counts, count + 1)); });
	};
	m.order = [](void *handle, uint32_t *new_row) {
		return attempt(handle, [=](state &s) { order_bodies(s, span_at(new_row, s.host.bodies)); });
	};
	m.link = [](void *handle, float *margin, const uint64_t **links, size_t *count) {
		return attempt(handle, [=](state &s) {
			const span<uint64_t> found = link_shoved(s, span_at(margin, s.host.bodies));
			*links = pointer_to(found);
			*count = found.size;
		});
	};
}

ccp_module module_table() noexcept
{
	ccp_module m = {};
	m.version = CCP_MODULE_VERSION;
	m.open = open;
	m.close = [](void *handle) { delete &device_of(handle); };
	m.name = [](void *handle) { return device_of(handle).name.c_str(); };
	m.ran_out_of_memory = [](void *handle) { return device_of(handle).out_of_memory; };
	m.wait = [](void *handle) { return attempt(handle, [](state &) { platform::wait(); }); };
	m.load = load;
	m.changes = [](void *handle) -> const ccp_changes * {
		return &device_of(handle).frame.changes;
	};
	m.fetch = fetch;
	m.fetch_origins = fetch_origins;
	m.mark_fetched = run<mark_fetched>;
	m.collide = run<collide>;
	m.assemble = [](void *handle, const stabiliser *how) {
		return attempt(handle, [=](state &s) { assemble(s, *how); });
	};
	m.solver = solver_table();
	m.machine = machine_table();
	add_site_columns(m);
	add_site_work(m);
	m.sum_for_rest = [](void *handle, ccp_rest_sums *total) {
		return attempt(handle, [=](state &s) { *total = sum_for_rest(s); });
	};
	m.find_pairs = pairs_of_balls;
	m.copy = copy_within;
	return m;
}
} // namespace

extern "C" {
__attribute__((visibility("default"))) ccp_module ccp_module_table = module_table();
}
