// One step of heat flowing along a rod, in two parts. `cargo xtask ptx` compiles this to heat.ptx.

static __device__ double flow(double left, double here, double right) {
    return here + 0.25 * (left - 2 * here + right);
}

// The cells that need no halo.
extern "C" __global__ void heat_middle(double *next, const double *now, unsigned cells) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x + 1;
    if (at + 1 < cells) next[at] = flow(now[at - 1], now[at], now[at + 1]);
}

// The two end cells, which are also the next step's messages. One thread runs it.
extern "C" __global__ void heat_ends(double *next, const double *now, unsigned cells,
                                     const double *left_halo, const double *right_halo,
                                     double *left_edge, double *right_edge) {
    *left_edge = next[0] = flow(*left_halo, now[0], now[1]);
    *right_edge = next[cells - 1] = flow(now[cells - 2], now[cells - 1], *right_halo);
}
