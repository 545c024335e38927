/* Polygons into triangles. */
#pragma once

#include "frame/shapes.h"

/* Writes count - 2 triangles, wound like the polygon. It may be concave, a little out of plane, or
 * joined to a hole by a doubled edge. The time is its corners times its hollow corners. False if
 * memory runs out. */
bool ccp_polygon_split(const vec3 *vertex, const uint32_t *corner, size_t count,
                       struct ccp_triangle *triangle);
