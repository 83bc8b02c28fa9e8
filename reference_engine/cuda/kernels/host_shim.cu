// Lets a C++ compiler build a kernel for the host. Threads run one after another, so it serves only
// kernels without shared memory or barriers. It includes nothing, which keeps a build fast.
#define __global__
#define __device__ static
#define __noinline__

struct Dimension {
  unsigned x;
};
static thread_local Dimension gridDim, blockDim, blockIdx, threadIdx;

extern "C" {
double acos(double), asin(double), atan(double), ceil(double), cos(double), cosh(double),
    erf(double), exp(double), exp2(double), expm1(double), fabs(double), floor(double), log(double),
    log10(double), log1p(double), log2(double), rint(double), round(double), sin(double),
    sinh(double), sqrt(double), tan(double), tanh(double), trunc(double), atan2(double, double),
    copysign(double, double), fmod(double, double), pow(double, double),
    fma(double, double, double);
}

#define __float_as_uint(value) __builtin_bit_cast(unsigned, float(value))
#define __uint_as_float(bits) __builtin_bit_cast(float, unsigned(bits))
#define __double_as_longlong(value) __builtin_bit_cast(long long, double(value))
#define __longlong_as_double(bits) __builtin_bit_cast(double, static_cast<long long>(bits))

static inline void atomicMax(int* address, int value) {
  if (*address < value) *address = value;
}

// The last thread goes first, so that a kernel that depends on the order of its threads fails.
template <typename Parameter>
static void run_grid(void (*kernel)(Parameter), const void* parameter, unsigned blocks,
                     unsigned threads) {
  gridDim.x = blocks;
  blockDim.x = threads;
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
    for (threadIdx.x = threads; threadIdx.x-- > 0;) {
      kernel(*static_cast<const Parameter*>(parameter));
    }
  }
}
