/* The OpenCL sources of this folder, embedded at build time. */
#pragma once

extern const char opencl_common[], opencl_chains[], opencl_mma[], opencl_wgmma[], opencl_sweep[];
