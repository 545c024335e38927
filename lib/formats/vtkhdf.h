/* A transient VTKHDF file of unstructured grids, which is whole after each step. */
#pragma once

#include "base/sink.h"
#include "formats/hdf5.h"
#include "formats/vtk_grid.h"

/* Start from zeros. */
struct ccp_vtkhdf {
	const struct ccp_hdf5 *hdf5;
	void *file;
	/* HDF5 seeks, so any output but a named file gets a copy of a scratch file at the end. */
	bool is_scratch;
	int fd;
	int64_t steps, points, cells, corners; /* so far */
	struct ccp_table arrays[2];   /* of points and of cells, as the first step set them; no rows */
	char left_out[CCP_NAME_SIZE]; /* the first array that came later */
};

/* Adds a step, and commits it. */
bool ccp_vtkhdf_add(struct ccp_vtkhdf *vtk, const struct ccp_vtk_grid *grid, double time,
                    struct ccp_sink *sink, struct ccp_error *err);

/* Comes before the sink is closed, after a failure too. It keeps `left_out`. */
void ccp_vtkhdf_close(struct ccp_vtkhdf *vtk, struct ccp_sink *sink, struct ccp_error *err);
