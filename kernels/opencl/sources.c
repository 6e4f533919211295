#include "core/embed.h"

EMBED_TEXT(opencl_common, "kernels/opencl/common.cl");
EMBED_TEXT(opencl_chains, "kernels/opencl/chains.cl");
EMBED_TEXT(opencl_mma, "kernels/opencl/mma.cl");
EMBED_TEXT(opencl_wgmma, "kernels/opencl/wgmma.cl");
EMBED_TEXT(opencl_sweep, "kernels/opencl/sweep.cl");
