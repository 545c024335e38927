# Forklifts each pick up a pallet and carry it off in 6 s (Tasora and Anitescu 2011, section 6.1).
params:
  count: 1
  load: 25  # the pallet's mass
  lift: 0.3
  tilt: 0.06  # of the mast, backwards
  steer: 0.25  # of the rear wheel; this turns the truck to its right
  speed: 1  # with the pallet
  time_step: 0.005
time_step: time_step
model: coulomb
materials:
  rubber: {friction: 0.8}
  steel: {friction: 0.5}
  wood: {friction: 0.5}
walls:
  - {name: floor, plane: {normal: [0, 0, 1]}}
assemblies:
  # It faces along x, with its front axle over the origin.
  forklift:
    params:
      front: 0.25  # the wheels' radii
      rear: 0.2
      base: 1.4  # from axle to axle
      half: 0.5  # from the middle to a front wheel
      reach: 1.28  # the way in, which leaves the pallet 7 cm from the carriage
    bodies:
      - name: frame
        compound:
          - {box: {size: [1.75, 0.76, 0.6]}, position: [-0.875, 0, 0.8]}
          - {box: {size: [0.04, 0.76, 0.9]}, position: [-1.2, 0, 1.55]}
          - {box: {size: [1, 0.76, 0.03]}, position: [-0.72, 0, 2.015]}  # the overhead guard
        mass: 2200
        material: steel
      - name: wheel
        cylinder: {radius: front, length: 0.18}
        position: [0, -half, front]
        orientation: &on-edge [1, 1, 0, 0]
        mass: 40
        material: rubber
        repeat:
          count: 2
          step: [0, 2 * half, 0]
          joints:
            - name: axle
              type: revolute
              bodies: [frame, this]
              axis: [0, 1, 0]
              motor:
                # The last factor is a differential: the outer wheel has farther to go.
                speed: >-
                  (reach * sin(pi / 2 * min(t, 2))^2 + speed * (ramp(t, 3.2, 4.2) - ramp(t, 5, 6)))
                  / front * (1 + (2 * i - 1) * half / base * tan(steer * ramp(t, 3.6, 4.4)))
                max_torque: 2500
      - {name: strut, box: {size: [0.2, 0.2, 0.2]}, position: [-base, 0, 0.45], mass: 40,
         material: steel}
      - {name: rear-wheel, cylinder: {radius: rear, length: 0.14}, position: [-base, 0, rear],
         orientation: *on-edge, mass: 30, material: rubber}
      - {name: mast, box: {size: [0.1, 0.6, 2]}, position: [0.24, 0, 1.15], mass: 350,
         material: steel}
      - name: carriage
        compound:
          - {box: {size: [0.05, 0.64, 0.5]}, position: [0.325, 0, 0.28]}
          - {box: &fork {size: [1.1, 0.1, 0.04]}, position: [0.9, -0.186, 0.05]}
          - {box: *fork, position: [0.9, 0.186, 0.05]}
        mass: 150
        material: steel
      # A EUR pallet: a deck on three runners.
      - name: pallet
        compound:
          - {box: {size: [1.2, 0.8, 0.044]}, position: [0, 0, 0.122]}
          - {box: &runner {size: [1.2, 0.1, 0.1]}, position: [0, -0.35, 0.05]}
          - {box: {size: [1.2, 0.145, 0.1]}, position: [0, 0, 0.05]}
          - {box: *runner, position: [0, 0.35, 0.05]}
        position: [2.3, 0, 0]
        mass: load
        material: wood
    joints:
      - {name: steering, type: revolute, bodies: [frame, strut], axis: [0, 0, 1],
         motor: {position: "steer * ramp(t, 3.6, 4.4)"}}
      - {name: rear-axle, type: revolute, bodies: [strut, rear-wheel], axis: [0, 1, 0]}
      - {name: tilt, type: revolute, bodies: [frame, mast], point: [0.24, 0, 0.3],
         axis: [0, -1, 0], motor: {position: "tilt * ramp(t, 2.6, 3.4)"}}
      - {name: lift, type: prismatic, bodies: [mast, carriage], axis: [0, 0, 1],
         motor: {position: "lift * ramp(t, 2, 3.2)"}}
bodies:
  - assembly: forklift
    name: truck
    repeat:
      count: count
      columns: max(ceil(sqrt(count)), 1)
      step: [0, 3, 0]
      row_step: [6, 0, 0]
