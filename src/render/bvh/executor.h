#pragma once

// The BVH builder is written once, as templates over an executor. An executor owns arrays, runs a step (a lambda) over
// a range of indices in parallel, and provides a prefix sum and a sort. Its arrays may be in device memory, so only a
// step may read or write their elements.
//
// HostExecutor, in host_executor.h, uses the CPU's threads. DeviceExecutor, in cuda/bvh_builder.cu, uses the GPU.

/// Begins a lambda that an executor can run as a step. It captures by value.
#ifdef __CUDACC__
#define TWINRAY_STEP [=] __device__
#else
#define TWINRAY_STEP [=]
#endif
