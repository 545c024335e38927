#!/usr/bin/env bats
# Fills and inlets stay out of closed meshes, unless those are their vessels.

load helpers
load scenes

solid_meshes() {
	check "from fills import *
from meshes import *
import edits
rng = np.random.default_rng(1)
def wall(name, *shells, scale=1, **keys):
    mesh = np.concatenate(shells)
    write(name, obj(np.where(rng.random((len(mesh), 1, 1)) < 0.5, mesh[:, ::-1], mesh)))
    return {'name': name, 'mesh': {'file': name, 'scale': scale}, **keys}
def count_in(centres, *shells):
    return sum(inside(shell, centres).sum() for shell in shells)
def drum(radius, low, high):
    return lathe([(0, low), (radius, low), (radius, high), (0, high)], 16)
$(cat)"
}

@test "every packing stays out of solids, be they several, overlapping, joined, hollow or on a sheet" {
	solid_meshes <<-'END'
		shaft, paddle = box([4, 4, -1], [8, 8, 13]), box([1, 3, 2], [11, 7.5, 6])
		joined = blocks([(0, 0, 0)]) * 4 + 2, blocks([(1, 0, 0)]) * 4 + 2, blocks([(0, 1, 1)]) * 4 + 2
		fin = np.array([[[2, 2, 2], [6, 2, 2], [4, 0, 0]]], float)
		for solids, others in [([paddle], []), ([shaft, paddle], []), (joined, [fin]),
		                       ([box([2] * 3, [10] * 3)], [box([4] * 3, [8] * 3)]), ([torus() * 4 + 6], [])]:
		    for packing, scale in ("random", 1), ("dense", 1e-4), ("cubic", 1e3), ("hexagonal", 1), ("fcc", 1), ("bcc", 1):
		        fill = spheres(0.5 * scale, 700 * (packing == "random"), **cube(12 * scale, packing=packing))
		        centres = filled(fill, walls=[wall("w", *solids, *others, scale=scale)])[0] / scale
		        assert len(centres) > 500 and count_in(centres, *solids) == 0, packing
	END
}

@test "a solid stays empty when it takes up most of the fill, and when the fill is added later" {
	solid_meshes <<-'END'
		rotor, pipe = drum(5, -1, 9), {"name": "pipe", "tube": {"radius": 6.5, "length": 16}}
		die = lathe([(2, 0), (6, 0), (6, 8), (2, 8), (2, 0)], 16)
		around = {"min": [-6, -6, 0], "max": [6, 6, 8]}
		for solid, fill in (rotor, {"inside": "pipe", **around}), (rotor, {"inside": ["pipe", "w"], **around}), (die, around):
		    walls, grains = [pipe, wall("w", solid)], spheres(0.4, 60, **fill)
		    assert count_in(filled(grains, walls=walls)[0], solid) == 0
		    empty = edits.init(repr({"time_step": 1, "materials": {"m": {"density": 1}}, "walls": walls}))
		    centres = edits.content(edits.add(empty, repr({"bodies": [grains]})))["bodies"]["position"]
		    assert len(centres) == 60 and count_in(centres, solid) == 0
	END
}

@test "a closed vessel is filled, named or not, but not its thick wall or the stirrer in it" {
	solid_meshes <<-'END'
		tank, jacket = drum(6, 0, 12), drum(7.5, -1.5, 13.5)
		stirrer = [drum(1.5, 1, 11), box([-4, -1.2, 3], [4, 1.2, 6]), box([-1, -1, 7], [2, 1, 10])]
		within, around = {"min": [-4, -4, 1], "max": [4, 4, 11]}, {"min": [-6, -6, 0], "max": [6, 6, 12]}
		for walls in [[tank, *stirrer]], [[tank], stirrer], [[jacket, tank], stirrer]:
		    for fill in {"inside": "w0"}, within, around:
		        centres = filled(spheres(0.4, packing="cubic", **fill),
		                         walls=[wall(f"w{k}", *shells) for k, shells in enumerate(walls)])[0]
		        assert count_in(centres, tank) > 700 and count_in(centres, *stirrer) == 0, fill
		        assert fill is around or count_in(centres, tank) == len(centres)
		        assert count_in(centres, walls[0][0]) == count_in(centres, tank)
		rotor = drum(2.5, 1, 11)
		for fill in within, around:
		    centres = filled(spheres(0.4, 200, **fill), walls=[wall("w", tank, rotor)])[0]
		    assert count_in(centres, tank) > 130 and count_in(centres, rotor) == 0
	END
}

@test "a fill that is mostly in an unnamed closed mesh says what that was taken for" {
	solid_meshes <<< 'write("tank.obj", obj(drum(6, 0, 12)))'
	told() {
		scene "walls: [{name: tank, mesh: {file: tank.obj}}]" "bodies: [{sphere: {radius: 0.2}, count: 9, fill: {$1}}]"
		run -0 ccp-init s.yaml -o s.ccp
	}
	told "min: [-6, -6, 0], max: [6, 6, 12]"
	[[ $output == *"s.yaml:4: most of this fill is within the closed mesh 'tank', which is taken for a vessel"* ]]
	told "min: [-3, -3, 1], max: [3, 3, 15]"
	[[ $output == *"taken for a solid: name it in 'inside'"* ]]
	told "min: [-3, -3, 1], max: [3, 3, 12.6]"
	[[ $output == *"taken for a vessel"* ]]
	told "min: [-3, -3, 1], max: [3, 3, 9]"
	[[ -z $output ]]
	solid_meshes <<< 'write("tank.obj", obj(np.concatenate([drum(6, 0, 12), drum(3, 1, 11)])))'
	told "inside: tank"
	[[ $output == *"inner surface of 'tank', which is taken for the cavity of a thick wall: if it is a solid"* ]]
	solid_meshes <<< 'write("tank.obj", obj(np.concatenate([drum(6, 0, 12), drum(5, 1, 11)])))'
	told "inside: tank"
	[[ -z $output ]]
}

@test "an inlet pours into a closed tank, but not into a block that passes over it" {
	solid_meshes <<-'END'
		block = box([-7, -2, -2], [-1, 2, 2])
		walls = [wall("tank", box([-30] * 3, [30] * 3)), wall("block", block, velocity=[1, 0, 0])]
		inlet = {"sphere": {"radius": 0.01}, "region": {"min": [-1.5] * 3, "max": [1.5] * 3}, "rate": 50}
		head = {"time_step": 0.5, "gravity": [0, 0, 0], "materials": {"m": {"density": 1}}}
		for frame in (edits.init(repr(head | {"walls": walls, "inlets": [inlet]})),
		              edits.add(edits.init(repr(head | {"walls": walls})), repr({"inlets": [inlet]})),
		              edits.add(edits.init(repr(head | {"inlets": [inlet]})), repr({"walls": walls}))):
		    bodies = edits.content(edits.run(frame, 16))["bodies"]
		    assert len(bodies["id"]) == 400
		    assert count_in(bodies["entry_position"] - np.outer(bodies["entry_time"], [1, 0, 0]), block) == 0
	END
}

@test "a fill stays out of mesh bodies and compounds" {
	solid_meshes <<-'END'
		solid = horseshoe() * [3, 6, 3] + 1.5
		write("u", obj(solid))
		arms = [{"box": {"size": size}, "position": at} for size, at in
		        (([9, 6, 3], [6, 4.5, 3]), ([3, 6, 9], [3, 4.5, 6]), ([3, 6, 9], [9, 4.5, 6]))]
		for packing in "random", "dense", "cubic":
		    grains = spheres(0.4, 1000, **cube(12, packing=packing))
		    for body in {"mesh": {"file": "u"}}, {"compound": arms}:
		        assert count_in(filled(body, grains)[0][1:], solid) == 0
		    assert count_in(filled(grains, walls=[{"compound": arms}])[0], solid) == 0
	END
}

@test "a surface is closed if walls or periodic sides stop its openings, or no grain fits through them" {
	solid_meshes <<-'END'
		def pipe(radius, low, high):
		    return lathe([(radius, low), (radius, high)], 16)
		room = {"min": [-6, -6, 0], "max": [6, 6, 8]}
		floor, lid = {"plane": {"normal": [0, 0, 1]}}, {"plane": {"normal": [0, 0, -1]}, "position": [0, 0, 8]}
		shaft, block = drum(3, 0, 8), box([-3, -3, 1], [3, 3, 6])
		fin = quads(np.array([[[3, 0, 0], [3, 0, 4]], [[5, 0, 0], [5, 0, 4]]], float))
		pierced = lathe([(0.2, 1), (3, 1), (3, 7), (0.2, 7)], 16)
		for solid, mesh, others, keys in [
		        (shaft, [pipe(3, 0, 8), fin], [floor, lid], {}),
		        (shaft, [pipe(3, 0.1, 7.9), drum(9, 0, 8)], [], {}),
		        (shaft, [pipe(3, -2, 11)], [], {"periodic": {"z": [0, 8]}}),
		        (lathe([(0, 0), (5, 0), (0, 7)], 16), [lathe([(5, 0), (0, 7)], 16)], [floor], {}),
		        (drum(3, 1, 7), [pierced], [], {}),
		        (block, [block + rng.normal(0, 1e-3, block.shape)], [], {})]:
		    walls = [wall("w", *mesh), *others]
		    assert count_in(filled(spheres(0.3, 500, **room), walls=walls, **keys)[0], solid) == 0
		    inlet = {"sphere": {"radius": 0.3}, "region": room, "count": 300}
		    head = {"time_step": 1e-3, "materials": {"m": {"density": 1}}, "walls": walls, "inlets": [inlet]}
		    centres = edits.content(edits.run(edits.init(repr(head | keys)), 1))["bodies"]["position"]
		    assert len(centres) == 300 and count_in(centres, solid) == 0

		for casing, keys in (drum(6, 0, 8), {}), (pipe(6, 0, 8), {"periodic": {"z": [0, 8]}}):
		    centres = filled(spheres(0.3, 500, inside="w"), walls=[wall("w", casing, pipe(3, 0, 8))], **keys)[0]
		    assert count_in(centres, drum(6, 0, 8)) == 500 and count_in(centres, shaft) == 0

		# Grains could get into these: a pipe with no lid, one that ends within the cell, and a trough.
		trough = quads(np.array([[[x, y, z] for x, y in ((-4, 4), (0, -4), (4, 4))] for z in (-90, 300)], float))
		wedge = box([-1, 0, 0], [1, 4, 8])
		for space, mesh, others, keys in [
		        (shaft, pipe(3, 0, 9), [floor], {}), (shaft, pipe(3, -1, 6), [], {"periodic": {"z": [0, 8]}}),
		        (wedge, trough, [], {"periodic": {"z": [0, 8]}})]:
		    assert count_in(filled(spheres(0.3, 500, **room), walls=[wall("w", mesh), *others], **keys)[0], space) > 15
	END
}

@test "a shallow bed or an inlet that is drawn around a tall tank goes into it, and a doubtful inlet says so" {
	solid_meshes <<-'END'
		tank = drum(6, 0, 90)
		centres = filled(spheres(0.3, 300, min=[-6, -6, 0], max=[6, 6, 4]), walls=[wall("tank", tank)])[0]
		assert count_in(centres, tank) > 200
	END
	told() {
		scene "walls: [{name: tank, mesh: {file: tank}}]" "inlets: [{sphere: {radius: 0.2}, count: 9, region: {$1}}]"
		run -0 ccp-init s.yaml -o s.ccp
	}
	told "min: [-6, -6, 80], max: [6, 6, 84]"
	[[ $output == *"most of an inlet's region is within the closed mesh 'tank', which is taken for a vessel"* ]]
	told "min: [-2, -2, 88], max: [2, 2, 91]"
	[[ $output == *"taken for a solid: to pour into just that, keep the region within it"* ]]
	told "min: [-2, -2, 80], max: [2, 2, 84]"
	[[ -z $output ]]
}
