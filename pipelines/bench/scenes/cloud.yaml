# Spheres from start.csv with no walls, for timing collision detection. The step is that of the
# sediment scene, scaled to the smallest of them.
params: {least_radius: 0.01}
time_step: 2.5e-3 * sqrt(least_radius / 0.01)
materials:
  glass: {density: 2500, friction: 0.3}
bodies:
  - {name: grain, file: start.csv}
