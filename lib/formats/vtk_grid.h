/* One frame's bodies, contacts or walls as an unstructured grid. */
#pragma once

#include "formats/surface.h"

/* Start from zeros, and free it after a failure too. */
struct ccp_vtk_grid {
	struct ccp_cells cells;
	struct ccp_table point_data, cell_data;
};

bool ccp_vtk_bodies(struct ccp_vtk_grid *grid, const struct ccp_frame *frame,
                    struct ccp_error *err);
bool ccp_vtk_contacts(struct ccp_vtk_grid *grid, struct ccp_frame *frame, struct ccp_error *err);

/* Endless walls are cut to `scene` together with the other walls. */
bool ccp_vtk_walls(struct ccp_vtk_grid *grid, const struct ccp_frame *frame, struct ccp_box scene,
                   struct ccp_error *err);

void ccp_vtk_grid_free(struct ccp_vtk_grid *grid);
