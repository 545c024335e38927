# Boxes and three kinds of angular stone fall into an open box and settle.
params:
  count: 2000
  size: 0.01  # no grain reaches much farther than this from its centre
  height: 50 * size  # of the cloud at the start
  # 0.04 m^2 of floor a thousand grains, but never too narrow for a few
  side: size * max(20 * sqrt(count / 1000), 5)
  each: floor(count / 4)  # of the stones; the rest are boxes
  density: 2600
  mu: 0.5
  time_step: 2.5e-3 * sqrt(size / 0.01)
  seed: 1
time_step: time_step
seed: seed
model: coulomb
materials:
  rock: {density: density, friction: mu}
walls:
  - name: container
    container: {min: [0, 0, 0], max: [side, side, 2 * height]}
bodies:
  - name: box
    box: {size: [1.4 * size, 1.1 * size, 0.9 * size]}
    fill: &cloud {min: [0, 0, 0], max: [side, side, height]}
    count: count - 3 * each
  - name: chip
    hull:
      scale: size
      points: [[0.95, 0.05, -0.15], [0.2, 0.8, -0.3], [-0.75, 0.5, -0.2], [-0.7, -0.55, -0.3],
               [0.3, -0.8, -0.2], [0.45, 0.25, 0.5], [-0.45, 0.3, 0.45], [-0.05, -0.5, 0.5]]
    fill: *cloud
    count: each
  - name: shard
    hull:
      scale: size
      points: [[0.95, 0.15, 0.1], [0.7, -0.35, -0.35], [0.35, 0.55, -0.4], [0.3, -0.45, 0.5],
               [0.1, 0.5, 0.5], [-0.5, -0.55, -0.35], [-0.6, 0.45, -0.35], [-0.95, 0, 0.1],
               [-0.55, -0.25, 0.5]]
    fill: *cloud
    count: each
  - name: pebble
    hull:
      scale: size
      points: [[0.9, 0.3, 0.1], [0.8, -0.45, -0.1], [0.45, 0.1, 0.75], [0.45, 0.15, -0.75],
               [0.2, 0.85, 0.3], [0.05, 0.75, -0.45], [0.1, -0.75, 0.45], [-0.05, -0.7, -0.5],
               [-0.45, 0.1, 0.75], [-0.5, 0.05, -0.7], [-0.8, 0.5, 0.05], [-0.8, -0.45, 0.05]]
    fill: *cloud
    count: each
