"""FCLIB files made and read with h5py."""

import h5py
import numpy as np
import scipy.sparse as sp


def stored(matrix, storage, seed=0):
    """With the quirks of real files: entries unsorted, split in two, zero, and spare room."""
    random = np.random.default_rng(seed)
    rows, columns = np.nonzero((matrix != 0) | (random.random(matrix.shape) < 0.1))
    rows, columns = np.tile(rows, 2), np.tile(columns, 2)
    order = random.permutation(len(rows))
    outer, inner = (rows, columns) if storage == "rows" else (columns, rows)
    if storage != "triplets":
        order = order[np.argsort(outer[order], kind="stable")]
    p = outer[order]
    if storage != "triplets":
        p = np.searchsorted(p, np.arange(matrix.shape[storage == "columns"] + 1))
    return {
        "m": [matrix.shape[0]],
        "n": [matrix.shape[1]],
        "nz": [{"rows": -2, "columns": -1, "triplets": len(rows)}[storage]],
        "nzmax": [len(rows) + 100],
        "p": p,
        "i": np.append(inner[order], 10**6),
        "x": np.append(matrix[rows, columns][order] / 2, np.nan),
    }


def datasets(form, storage="rows", **given):
    """Capitals are matrices."""
    result = {f"fclib_{form}/spacedim": [3]}
    for name, values in given.items():
        if name.isupper():
            parts = stored(values, storage).items()
            result.update({f"fclib_{form}/{name}/{key}": part for key, part in parts})
        else:
            result[f"fclib_{form}/vectors/{name}"] = values
    return result


def write(path, contents):
    with h5py.File(path, "w") as file:
        for name, values in contents.items():
            if values is not None:
                is_integer = np.array(values).dtype == int
                file[name] = np.array(values, np.int32) if is_integer else values


def matrix(group):
    shape, p, i, x = (group["m"][0], group["n"][0]), *(group[key][()] for key in "pix")
    return sp.csr_matrix((x, i, p) if group["nz"][0] == -2 else (x, (i, p)), shape).toarray()


def global_problem(seed=0, count=4, freedoms=20):
    """M has parts of several sizes, and some freedoms touch no contact."""
    random = np.random.default_rng(seed)
    part = random.permutation(np.arange(freedoms) ** 2 // 70)
    root = random.normal(size=(freedoms, freedoms)) * (part[:, None] == part)
    H = random.normal(size=(freedoms, 3 * count)) * (random.random((freedoms, 3 * count)) < 0.5)
    H[:3] = 0
    vectors = {"f": random.normal(size=freedoms), "w": 0.1 * random.normal(size=3 * count)}
    return {"M": root @ root.T + np.eye(freedoms), "H": H, "mu": np.full(count, 0.3), **vectors}
