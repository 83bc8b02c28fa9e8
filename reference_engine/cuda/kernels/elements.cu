// Reading and writing elements of any dtype, as Scalar does on the host. This file follows
// arguments.h and precedes each kernel. Dtypes, sizes and strides are all run-time values, so one
// build of a kernel serves every call.
using namespace lockstep::reference::cuda::kernel;

using Int = long long;
using Bits = unsigned long long;

struct Number {
  double real;  // Always set.
  Int integer;  // Unless it is floating.
  bool is_floating;
};

__device__ inline Number of_real(double value) { return {value, 0, true}; }
__device__ inline Number of_integer(Int value) { return {double(value), value, false}; }
__device__ inline bool is_nan(double value) { return value != value; }
__device__ inline double infinity() { return __longlong_as_double(0x7ffLL << 52); }

__device__ inline Number plus(Number a, Number b) {
  if (a.is_floating || b.is_floating) return of_real(a.real + b.real);
  return of_integer(Int(Bits(a.integer) + Bits(b.integer)));
}

__device__ inline Number times(Number a, Number b) {
  if (a.is_floating || b.is_floating) return of_real(a.real * b.real);
  return of_integer(Int(Bits(a.integer) * Bits(b.integer)));
}

__device__ inline bool is_less(Number a, Number b) {
  return a.is_floating || b.is_floating ? a.real < b.real : a.integer < b.integer;
}

__device__ inline void report(Int problem_address, Problem problem) {
  atomicMax(reinterpret_cast<int*>(problem_address), int(problem));
}

__device__ inline float from_half(unsigned bits) {
  const unsigned sign = (bits & 0x8000u) << 16;
  const unsigned rest = bits & 0x7fffu;
  if (rest < 0x0400u) return __uint_as_float(sign | __float_as_uint(float(rest) / 16777216.0f));
  return __uint_as_float(sign | ((rest << 13) + (rest >= 0x7c00u ? 0x70000000u : 0x38000000u)));
}

// Both round to the nearest, and ties to even.
__device__ inline unsigned to_half(float value) {
  const unsigned sign = (__float_as_uint(value) >> 16) & 0x8000u;
  const unsigned rest = __float_as_uint(value) & 0x7fffffffu;
  if (rest > 0x7f800000u) return sign | 0x7e00u;
  if (rest >= 0x477ff000u) return sign | 0x7c00u;  // 65520 and above
  if (rest < 0x38800000u) return sign | unsigned(rint(double(__uint_as_float(rest)) * 16777216.0));
  return sign | ((rest - 0x38000000u + 0xfffu + ((rest >> 13) & 1u)) >> 13);
}

__device__ inline unsigned to_bfloat16(float value) {
  const unsigned bits = __float_as_uint(value);
  if (value != value) return ((bits >> 16) & 0x8000u) | 0x7fc0u;
  return (bits + 0x7fffu + ((bits >> 16) & 1u)) >> 16;
}

__device__ __noinline__ Number decode(Bits bits, Type type) {
  switch (type) {
    case Type::kBool:
      return of_integer((bits & 0xffu) != 0);
    case Type::kUInt8:
      return of_integer(static_cast<unsigned char>(bits));
    case Type::kInt8:
      return of_integer(static_cast<signed char>(bits));
    case Type::kInt16:
      return of_integer(short(bits));
    case Type::kInt32:
      return of_integer(int(bits));
    case Type::kInt64:
      return of_integer(Int(bits));
    case Type::kFloat16:
      return of_real(from_half(unsigned(bits)));
    case Type::kBFloat16:
      return of_real(__uint_as_float(unsigned(bits) << 16));
    case Type::kFloat32:
      return of_real(__uint_as_float(unsigned(bits)));
    default:
      return of_real(__longlong_as_double(Int(bits)));
  }
}

__device__ __noinline__ Bits encode(Number value, Type type, Int problem_address) {
  if (type == Type::kBool) return value.real != 0;
  if (type == Type::kFloat64) return Bits(__double_as_longlong(value.real));
  if (type >= Type::kFloat16) {
    const float single = value.is_floating ? float(value.real) : float(value.integer);
    if (type == Type::kFloat32) return __float_as_uint(single);
    return type == Type::kFloat16 ? to_half(single) : to_bfloat16(single);
  }
  if (!value.is_floating) return Bits(value.integer);
  const bool fits = type == Type::kInt32 ? fabs(value.real) < 2147483648.0
                                         : value.real >= -9223372036854775808.0 &&
                                               value.real < 9223372036854775808.0;
  if (fits) return Bits(Int(value.real));
  report(problem_address, Problem::kUndefinedCast);
  return 0;
}

__device__ inline Number rounded(const Arguments& a, Number value, Type type) {
  return decode(encode(value, type, a.problem), type);
}

__device__ inline int width_of(Type type) {
  if (type <= Type::kInt8) return 1;
  if (type == Type::kInt32 || type == Type::kFloat32) return 4;
  return type == Type::kInt64 || type == Type::kFloat64 ? 8 : 2;
}

__device__ __noinline__ Bits load_bits(Int address, Int offset, Type type) {
  const int width = width_of(type);
  if (width == 1) return reinterpret_cast<const unsigned char*>(address)[offset];
  if (width == 2) return reinterpret_cast<const unsigned short*>(address)[offset];
  if (width == 4) return reinterpret_cast<const unsigned*>(address)[offset];
  return reinterpret_cast<const Bits*>(address)[offset];
}

__device__ __noinline__ void store_bits(Int address, Int offset, Type type, Bits bits) {
  const int width = width_of(type);
  if (width == 1) reinterpret_cast<unsigned char*>(address)[offset] = bits;
  if (width == 2) reinterpret_cast<unsigned short*>(address)[offset] = bits;
  if (width == 4) reinterpret_cast<unsigned*>(address)[offset] = bits;
  if (width == 8) reinterpret_cast<Bits*>(address)[offset] = bits;
}

// The offset of the `index`th element, in row-major order, of the dimensions [first, end).
__device__ inline Int offset_in(const Arguments& a, int operand, int first, int end, Int index) {
  Int offset = 0;
#pragma unroll 1
  for (int d = end - 1; d > first; --d) {
    offset += index % a.sizes[d] * a.operands[operand].strides[d];
    index /= a.sizes[d];
  }
  return first < end ? offset + index * a.operands[operand].strides[first] : 0;
}

__device__ inline Int offset_of(const Arguments& a, int operand, Int lane, Int element = 0) {
  return offset_in(a, operand, 0, a.lane_start, lane) +
         offset_in(a, operand, a.lane_start, a.rank, element);
}

__device__ inline Number read_at(const Arguments& a, int operand, Int offset) {
  const Operand& from = a.operands[operand];
  Bits bits = from.source == Source::kConstant ? from.word : offset;
  if (from.source == Source::kMemory) bits = load_bits(from.word, offset, from.type);
  const Number value = decode(bits, from.type);
  return from.cast == from.type ? value : rounded(a, value, from.cast);
}

__device__ inline void write_at(const Arguments& a, int operand, Int offset, Number value) {
  const Operand& to = a.operands[operand];
  store_bits(to.word, offset, to.type, encode(value, to.type, a.problem));
}

__device__ inline Number get(const Arguments& a, int operand, Int lane, Int element = 0) {
  return read_at(a, operand, offset_of(a, operand, lane, element));
}

__device__ inline void put(const Arguments& a, int operand, Int lane, Int element, Number value) {
  write_at(a, operand, offset_of(a, operand, lane, element), value);
}

// A thread takes every lane_step()th lane, so a launch of one thread takes all of them in order.
__device__ inline Int first_lane() { return Int(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline Int lane_step() { return Int(gridDim.x) * blockDim.x; }
