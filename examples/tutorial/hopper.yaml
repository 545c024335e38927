params:
  mu: 0.3
  orifice: 0.048  # its diameter, in m
  open: 1000  # the time at which the plug goes by itself
time_step: 2e-3
materials:
  glass: {density: 2500, friction: mu}
walls:
  - {name: hopper, mesh: {file: hopper.stl, scale: 0.001}}
  - {name: ring, funnel: {bottom_radius: orifice / 2, top_radius: 0.032, height: 0}}
  - {name: plug, funnel: {bottom_radius: 0, top_radius: orifice / 2, height: 0}, until: open}
inlets:
  - name: feed
    sizes: {sieve: {openings: [6, 8, 10], passing: [0, 50, 100], scale: 0.001}}
    region: {centre: [0, 0, 0.18], radius: 0.055, length: 0.04}
    velocity: [0, 0, -1]
    mass_rate: 3
    total_mass: 1.2
outlets:
  - {name: drain, below: -0.05}
