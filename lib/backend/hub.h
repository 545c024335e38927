/* A hub is a body with so many contacts that they would make a sweep serial. It is split into
 * copies of equal mass with a few contacts each, and their velocities are averaged after every
 * pass. The copies' blocks of N bound the hub's from above, so a sweep that converges without hubs
 * converges with them. */
#pragma once

/* With no more contacts than HUB_MOST_UNSPLIT a body, the colours always suffice. */
enum { HUB_COLOURS = 64, HUB_MOST_UNSPLIT = 32, HUB_MOST_A_COPY = 12 };
