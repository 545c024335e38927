load helpers
load scenes

@test "each forklift lifts its pallet, and carries it where its wheels and steering lead" {
	ccp-init forklifts count=2 | ccp-run --until 6 --every 40 > run.ccp
	machines <<-'END'
		run = {round(frame.time, 1): frame.tables for frame in frames("run.ccp")}

		def ramp(t, start, end):
		    share = np.clip((t - start) / (end - start), 0, 1)
		    return share ** 2 * (3 - 2 * share)

		# A tricycle that does not skid, from where it stops under the pallet.
		times, h = np.linspace(3, 6, 3001, retstep=True)
		speed = ramp(times, 3.2, 4.2) - ramp(times, 5, 6)
		heading = np.cumsum(-speed * np.tan(0.25 * ramp(times, 3.6, 4.4)) / 1.4) * h
		end = 1.28 + np.sum(speed * np.exp(1j * heading)) * h

		for truck, y in ("truck1.", 0), ("truck2.", 3):
		    pallet = {time: body(t, truck + "pallet") for time, t in run.items()}
		    same(pallet[2], pallet[0.2], 1e-3)
		    assert pallet[6][2] - pallet[0.2][2] > 0.3
		    same(named(run[6], truck + "wheel").mean(axis=0), [end.real, end.imag + y, 0.25], 0.01)
		    held = [turn_of(body(run[time], truck + "carriage", "orientation")).inv().apply(
		        pallet[time] - body(run[time], truck + "carriage")) for time in (2.6, 6)]
		    same(held[0], held[1], 5e-3)
	END
	holds "$(ccp-stats run.ccp | column max_joint_error | sort -g | tail -1) < 0.031e-3"
}

@test "the tracked vehicle crosses its gravel, with its tracks on their wheels" {
	ccp-init tracked-vehicle count=120 length=1.2 speed=1.5 seed="$SEED" | ccp-run --until 3.2 --every 20 > run.ccp
	machines <<-'END'
		run = [frame.tables for frame in frames("run.ccp")]
		hull = np.array([body(t, "vehicle.hull") for t in run])
		# 2.27 ± 0.07
		assert named(run[-1], "road-wheel")[:, 0].min() > 1.2, hull[-1]
		# The tracks cannot go farther than the sprockets have turned. That is 4.05, and they slip by 0 to 0.3.
		assert hull[-1, 0] - hull[0, 0] < 1.02 * 1.5 * (3.2 - 0.5)
		# The pit is 0.15 deep, and the hull rides at 0.48 on the banks.
		assert hull[:, 2].min() > 0.4
		for t, centre in zip(run, hull):
		    back = turn_of(body(t, "vehicle.hull", "orientation")).inv()
		    same(abs(back.apply(named(t, "shoe") - centre)[:, 1]) - 0.55, 0, 0.04)
	END
}

@test "in the shaken tank a light ball rises to the top, and a heavy one does not" {
	for ratio in 0.2 4; do
		ccp-init shaken-tank count=400 ratio=$ratio seed="$SEED" | ccp-run --until 5 --every 40 > "$ratio.ccp"
	done
	machines <<-'END'
		light, heavy = ([np.mean(named(f.tables, "grain")[:, 2] < body(f.tables, "ball")[2])
		                 for f in frames(path)] for path in ("0.2.ccp", "4.ccp"))
		print("the share of the grains that are lower than the ball:", light, heavy)
		# 0.18 ± 0.007, 0.989 ± 0.006 and 0.46 ± 0.03
		assert light[0] < 0.35 and np.mean(light[-10:]) > 0.9 and np.mean(heavy[-30:]) < 0.65
	END
}

@test "the drum lifts its bed to an angle, but not without friction" {
	for mu in 0.6 0; do
		ccp-init drum count=200 mu=$mu seed="$SEED" | ccp-run --until 2.5 --every 20 > "$mu.ccp"
	done
	machines <<-'END'
		def angle(path):
		    beds = np.array([named(f.tables, "grain") for f in frames(path) if f.time > 1])
		    assert np.hypot(beds[..., 0], beds[..., 2]).max() < 0.01 * np.cbrt(200 * 4 / 3 / 0.18)
		    x, _, z = beds.mean(axis=(0, 1))
		    return np.degrees(np.arctan2(-x, -z))

		# Spheres stand at over 20 degrees, and the end walls of a short drum add to that: 37.6 ± 0.6, and 0 ± 0.1.
		assert 20 < angle("0.6.ccp") < 45 and abs(angle("0.ccp")) < 3
	END
}

@test "each machine starts with no overlap, whatever its count" {
	for scene in forklifts tracked-vehicle shaken-tank drum; do
		for count in 0 1 7 300; do
			holds "$(ccp-init $scene count=$count | ccp-collide | ccp-stats | column max_overlap) < 1e-12"
		done
	done
}
