# The two modules that are made of this folder: cuda where there is nvcc, and cuda-host where there
# are g++ and Thrust. NVCC= or MODULES= leaves one or both out.

NVCC ?= $(shell command -v nvcc 2>/dev/null)
# CUDA 13 has Thrust in include/cccl, and CUDA 12 in include.
CUDA_INCLUDE := $(if $(NVCC),$(dir $(realpath $(NVCC)))../include)
THRUST ?= $(patsubst %/thrust/version.h,%,$(firstword $(wildcard \
	$(if $(NVCC),$(CUDA_INCLUDE)/cccl/thrust/version.h $(CUDA_INCLUDE)/thrust/version.h) \
	/usr/include/thrust/version.h)))
# `make setup` is about to install both, if it is among the goals.
HAS_THRUST := $(or $(filter setup,$(SETUP)),$(and $(THRUST),$(shell command -v g++ 2>/dev/null)))
MODULES ?= $(if $(NVCC),cuda) $(if $(HAS_THRUST),cuda-host)

CUDA_SOURCES := $(filter-out %/gpu.cu %/host.cu,$(wildcard lib/backend/cuda/*.cu))
GPU_OBJECTS := $(patsubst %.cu,$(BUILD)/obj/%.gpu.o,$(CUDA_SOURCES) lib/backend/cuda/gpu.cu)
HOST_OBJECTS := $(patsubst %.cu,$(BUILD)/obj/%.host.o,$(CUDA_SOURCES) lib/backend/cuda/host.cu)

# As on the CPU, only the sweeps fuse multiplies and adds.
NVCC_FUSED := --fmad=false
$(BUILD)/obj/%single.gpu.o $(BUILD)/obj/%double.gpu.o: NVCC_FUSED := --fmad=true

# The narrow phase keeps kilobytes of polygons in local memory, so a few spills are lost among them.
NVCC_SPILLS := -Xptxas --warn-on-spills
$(BUILD)/obj/%/heavy.gpu.o: NVCC_SPILLS :=

# Each object's log has what nvcc said of it, which the tests require to be nothing.
NVCC_FLAGS := -std=c++17 -O3 --extended-lambda -Ilib -DCCP_MODULE_NAME='"cuda"' \
	-gencode arch=compute_80,code=[sm_80,sm_90,compute_80] \
	-Xcompiler -fPIC,-fvisibility=hidden

$(BUILD)/obj/%.gpu.o: %.cu lib/backend/cuda/module.mk | $(SETUP)
	@mkdir -p $(@D)
	$(NVCC) $(NVCC_FLAGS) $(NVCC_FUSED) $(NVCC_SPILLS) -MMD -MP -c $< -o $@ 2> $(@:.o=.log); \
		status=$$?; cat $(@:.o=.log) >&2; exit $$status

# It needs only glibc and the driver.
$(BUILD)/lib/ccp-cuda.so: $(GPU_OBJECTS)
	@mkdir -p $(@D)
	$(NVCC) -shared -Wno-deprecated-gpu-targets -cudart static -Xcompiler -static-libstdc++,-static-libgcc \
		-Xlinker --exclude-libs=ALL $^ -o $@

HOST_FLAGS := -x c++ -std=c++17 -Ilib $(addprefix -isystem ,$(filter-out /usr/include,$(THRUST))) -fopenmp \
	-fno-math-errno -ffp-contract=off -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP \
	-DCCP_MODULE_NAME='"cuda-host"'
HOST_WARNINGS = $(filter-out -Wstrict-prototypes -Wmissing-prototypes,$(WARNINGS))

# Thrust picks its overloads with references to null.
$(BUILD)/obj/%/primitives.host.o: UNCHECKED := ,null

$(BUILD)/obj/%.host.o: %.cu $(BUILD)/flags
	@mkdir -p $(@D)
	g++ $(HOST_FLAGS) $(HOST_WARNINGS) $(CFLAGS) -fno-sanitize=vptr$(UNCHECKED) -fPIC -fvisibility=hidden -MMD -MP -c $< -o $@

$(BUILD)/lib/ccp-cuda-host.so: $(HOST_OBJECTS)
	@mkdir -p $(@D)
	g++ -shared -fopenmp $^ -o $@

all: $(MODULES:%=$(BUILD)/lib/ccp-%.so)

$(BUILD)/probe/probe: $(BUILD)/obj/pipelines/gpu-check/probe.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LDLIBS) -o $@

.PHONY: gpu-check
gpu-check: all $(BUILD)/probe/probe
	$(if $(NVCC),,$(error gpu-check needs nvcc))
	@pipelines/gpu-check/pack $(BUILD) $(BUILD)/gpu-check

unit-tests: $(BUILD)/probe/probe
