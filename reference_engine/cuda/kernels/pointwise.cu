// Operands: the result, then up to four inputs. Each lane is one element. The host appends the
// two functions below, from its table of expressions, which may use the rest of this file.
__device__ double real_function(int function, double x, double y, double z, double w, Int problem);
__device__ Int integer_function(int function, Int x, Int y, Int z, Int w, Int problem);

constexpr double kSqrt2 = 1.4142135623730951;
constexpr double kGeluScale = kSqrt2 * 0.5641895835477563;
constexpr double kGeluCubic = 0.044715;

__device__ inline double larger(double a, double b) { return is_nan(b) || a < b ? b : a; }
__device__ inline double smaller(double a, double b) { return is_nan(b) || b < a ? b : a; }
__device__ inline Int larger(Int a, Int b) { return a < b ? b : a; }
__device__ inline Int smaller(Int a, Int b) { return b < a ? b : a; }

__device__ inline double logistic(double x) { return 1 / (1 + exp(-x)); }
__device__ inline double normal_cdf(double x) { return 0.5 * (1 + erf(x / kSqrt2)); }
__device__ inline double gelu_tanh(double x) {
  return tanh(kGeluScale * (x + kGeluCubic * x * x * x));
}

__device__ inline double gelu_tanh_backward(double grad, double x) {
  const double t = gelu_tanh(x);
  const double inner_slope = kGeluScale * (1 + 3 * kGeluCubic * x * x);
  return grad * 0.5 * (1 + t + x * (1 - t * t) * inner_slope);
}

// CUDA's pow may be off by two units in the last place, even for a result such as 3 ** 2. Small
// whole exponents are common, and programs compare their results exactly.
__device__ inline double power(double x, double y) {
  if (y == 1) return x;
  if (y == 2) return x * x;
  if (y == -1) return 1 / x;
  if (y != trunc(y) || y < 3 || y > 64) return pow(x, y);
  double product = x;
  for (int i = 1; i < int(y); ++i) {
    if (fma(product, x, -(product * x)) != 0) return pow(x, y);  // The product is not exact.
    product *= x;
  }
  return product;
}

__device__ inline double flooring_remainder(double x, double y) {
  const double rest = fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

__device__ inline double flooring_quotient(double x, double y) {
  if (y == 0) return x / y;
  const double rest = fmod(x, y);
  const double quotient = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
  return quotient == 0 ? copysign(0.0, x / y) : round(quotient);
}

// Exact at both ends.
__device__ inline double between(double from, double to, double part) {
  if ((from <= 0 && to >= 0) || (from >= 0 && to <= 0)) return part * to + (1 - part) * from;
  return part == 1 ? to : from + part * (to - from);
}

__device__ inline double ordered(double x, Int problem) {
  if (is_nan(x)) report(problem, Problem::kUnordered);
  return x;
}

__device__ inline Int quotient(Int x, Int y, Int problem) {
  if (y == 0) report(problem, Problem::kZeroDivision);
  return y == 0 || y == -1 ? Int(0 - Bits(x)) : x / y;
}

__device__ inline Int rest_of(Int x, Int y, Int problem) {
  if (y == 0) report(problem, Problem::kZeroDivision);
  return y == 0 || y == -1 ? 0 : x % y;
}

__device__ inline bool rounds_down(Int x, Int y, Int problem) {
  return rest_of(x, y, problem) != 0 && (x < 0) != (y < 0);
}

__device__ inline Int power(Int x, Int y) {
  if (y < 0) return x == 1 || x == -1 ? (y % 2 == 0 ? 1 : x) : 0;
  Bits result = 1;
  for (Bits base = x; y > 0; y /= 2, base *= base) {
    if (y % 2 == 1) result *= base;
  }
  return Int(result);
}

// It computes on reals if any input is floating.
extern "C" __global__ void pointwise(const Arguments a) {
  for (Int i = first_lane(); i < a.count; i += lane_step()) {
    Number x[4] = {};
    bool is_floating = false;
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      if (k + 1 < a.operand_count) x[k] = get(a, k + 1, i);
      is_floating = is_floating || x[k].is_floating;
    }
    Number result = x[0];
    if (a.function != kCopy) {
      result = is_floating ? of_real(real_function(a.function, x[0].real, x[1].real, x[2].real,
                                                   x[3].real, a.problem))
                           : of_integer(integer_function(a.function, x[0].integer, x[1].integer,
                                                         x[2].integer, x[3].integer, a.problem));
    }
    put(a, 0, i, 0, result);
  }
}
