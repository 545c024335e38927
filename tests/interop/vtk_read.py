"""Usage: vtk_read.py FILE > PICKLE. What VTK finds in each step, for a Python without VTK."""

import pickle
import sys

from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkIOHDF import vtkHDFReader

reader = vtkHDFReader()
reader.SetFileName(sys.argv[1])
reader.UpdateInformation()
steps = []
for time in reader.GetOutputInformation(0).Get(Pipeline.TIME_STEPS()):
    reader.UpdateTimeStep(time)
    grid = reader.GetOutputDataObject(0)
    step = {"time": time, "Points": [grid.GetPoint(i) for i in range(grid.GetNumberOfPoints())],
            "Types": [grid.GetCellType(i) for i in range(grid.GetNumberOfCells())]}
    if step["Types"]:
        step["Offsets"] = vtk_to_numpy(grid.GetCells().GetOffsetsArray()).tolist()
        step["Connectivity"] = vtk_to_numpy(grid.GetCells().GetConnectivityArray()).tolist()
        for data in (grid.GetPointData(), grid.GetCellData()):
            for i in range(data.GetNumberOfArrays()):
                step[data.GetArrayName(i)] = vtk_to_numpy(data.GetArray(i)).tolist()
    steps.append(step)
pickle.dump(steps, sys.stdout.buffer, protocol=4)
