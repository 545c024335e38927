# A tracked vehicle drives across a pit of gravel (after Negrut et al. 2011, figure 2).
params:
  count: 2000  # grains; more of them are smaller
  length: 3  # of the pit
  width: 1.7
  depth: 0.15
  radius: min(cbrt(0.55 * length * width * depth / (4 / 3 * pi * max(count, 1))), depth / 2)
  mu: 0.6
  mass: 500  # of the hull
  speed: 1
  time_step: min(2.5e-3 * sqrt(radius / 0.01), 0.005)
  seed: 1
time_step: time_step
seed: seed
model: coulomb
materials:
  rock: {density: 2600, friction: mu}
  tread: {friction: 0.9}
  steel: {friction: 0.1}
walls:
  - {name: floor, plane: {normal: [0, 0, 1]}, position: [0, 0, -depth]}
  - {name: left, plane: {normal: [0, -1, 0]}, position: [0, width / 2, 0]}
  - {name: right, plane: {normal: [0, 1, 0]}, position: [0, -width / 2, 0]}
  - {name: near-bank, box: {size: [4, width, depth]}, position: [-2, 0, -depth / 2]}
  - {name: far-bank, box: {size: [20, width, depth]}, position: [length + 10, 0, -depth / 2]}
assemblies:
  # It stands on z = 0 and faces along x. Its wheels are joined to a hull outside it.
  track:
    params:
      large: 0.24  # the radius of the line of pins round the sprocket and the idler
      small: 0.18  # and round a road wheel
      pitch: 2 * large * sin(pi / 10)  # for ten teeth; 34 shoes come within 1% of it
      plate: 0.03  # a shoe's thickness
      ends: 0.872  # the place of the sprocket and the idler along x
      high: 0.45  # and their height
      road: 0.45  # from one road wheel to the next
      low: small + 0.035
      # A shoe is a chord, so a wheel lies over half a plate within the line of pins.
      rim: sqrt(large^2 - (0.51 * pitch)^2) - plate / 2
      tyre: sqrt(small^2 - (0.51 * pitch)^2) - plate / 2
      peg: rim - 0.015  # how far a tooth is from the axle
      a: 2 * pi / 10
    bodies:
      # Pegs through the disc push the shoes' horns. One starts on top, under a pin.
      - name: sprocket
        compound:
          - {cylinder: &disc {radius: rim, length: 0.08}}
          - {capsule: &tooth {radius: 0.015, length: 0.18}, position: [0, peg, 0]}
          - {capsule: *tooth, position: [peg * sin(a), peg * cos(a), 0]}
          - {capsule: *tooth, position: [peg * sin(2 * a), peg * cos(2 * a), 0]}
          - {capsule: *tooth, position: [peg * sin(3 * a), peg * cos(3 * a), 0]}
          - {capsule: *tooth, position: [peg * sin(4 * a), peg * cos(4 * a), 0]}
          - {capsule: *tooth, position: [0, -peg, 0]}
          - {capsule: *tooth, position: [peg * sin(6 * a), peg * cos(6 * a), 0]}
          - {capsule: *tooth, position: [peg * sin(7 * a), peg * cos(7 * a), 0]}
          - {capsule: *tooth, position: [peg * sin(8 * a), peg * cos(8 * a), 0]}
          - {capsule: *tooth, position: [peg * sin(9 * a), peg * cos(9 * a), 0]}
        position: [-ends, 0, high]
        orientation: &on-edge [1, 1, 0, 0]
        mass: 25
        material: steel
      - {name: tensioner, sphere: {radius: 0.08}, position: [ends, 0, high], mass: 15,
         material: steel}
      - {name: idler, cylinder: *disc, position: [ends, 0, high], orientation: *on-edge, mass: 20,
         material: steel}
      - name: road-wheel
        cylinder: {radius: tyre, length: 0.08}
        position: [-road, 0, low]
        orientation: *on-edge
        mass: 15
        material: steel
        repeat:
          count: 3
          step: [road, 0, 0]
          joints: [{name: axle, type: revolute, bodies: [hull, this], axis: [0, 1, 0]}]
      # A plate, a cleat on its outside, and two horns that straddle the wheels.
      - name: shoe
        compound:
          - {box: {size: [chord - 0.02, 0.26, plate]}}
          - {box: {size: [0.04, 0.26, 0.02]}, position: [0, 0, plate / 2 + 0.01]}
          - {sphere: &horn {radius: 0.035}, position: [0, -0.08, -0.035]}
          - {sphere: *horn, position: [0, 0.08, -0.035]}
        mass: 5
        material: tread
        repeat:
          count: 34
          closed: true
          path:
            axis: [0, 1, 0]
            through:
              - {centre: [-ends, 0, high], radius: large}
              - {centre: [ends, 0, high], radius: large}
              - {centre: [road, 0, low], radius: small}
              - {centre: [-road, 0, low], radius: small}
          joints:
            - {name: pin, type: revolute, bodies: [this, next], point: [chord / 2, 0, 0],
               axis: [0, 1, 0]}
    joints:
      - {name: drive, type: revolute, bodies: [hull, sprocket], axis: [0, 1, 0],
         motor: {speed: "speed * a / pitch * ramp(t, 0.2, 0.8)", max_torque: 1500}}
      - {name: tension, type: prismatic, bodies: [hull, tensioner], axis: [1, 0, 0],
         stiffness: 4e4, damping: 4e3, rest: 0.16, limits: [-0.03, 0.12]}
      - {name: idler-axle, type: revolute, bodies: [tensioner, idler], axis: [0, 1, 0]}
  vehicle:
    bodies:
      - {name: hull, box: {size: [1.8, 0.7, 0.4]}, position: [0, 0, 0.5], mass: mass,
         material: steel}
      - {assembly: track, name: left, position: [0, 0.55, 0]}
      - {assembly: track, name: right, position: [0, -0.55, 0]}
bodies:
  - {assembly: vehicle, position: [-1.2, 0, 0]}
  - name: grain
    sphere: {radius: radius}
    fill: {min: [0, -width / 2, -depth], max: [length, width / 2, depth / 2 + 2 * radius]}
    count: count
    material: rock
