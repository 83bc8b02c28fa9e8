// Operands: the result and the input. One thread turns a lane into another lane.

__device__ inline void accumulate(const Arguments& a, Int lane, bool multiplies) {
  Number running = of_integer(multiplies ? 1 : 0);
  for (Int j = 0; j < a.length; ++j) {
    const Number next = get(a, 1, lane, j);
    running = multiplies ? times(running, next) : plus(running, next);
    put(a, 0, lane, j, running);
  }
}

__device__ inline void softmax(const Arguments& a, Int lane, bool logarithmic) {
  double peak = -infinity();
  for (Int j = 0; j < a.length; ++j) {
    const double next = get(a, 1, lane, j).real;
    if (peak < next) peak = next;
  }
  double terms = 0;
  for (Int j = 0; j < a.length; ++j) terms += exp(get(a, 1, lane, j).real - peak);
  for (Int j = 0; j < a.length; ++j) {
    const double shifted = get(a, 1, lane, j).real - peak;
    put(a, 0, lane, j, of_real(logarithmic ? shifted - log(terms) : exp(shifted) / terms));
  }
}

__device__ inline void softmax_backward(const Arguments& a, Int lane, bool logarithmic) {
  constexpr int kGrad = 1, kOutput = 2;
  double total = 0;
  for (Int j = 0; j < a.length; ++j) {
    total += get(a, kGrad, lane, j).real * (logarithmic ? 1 : get(a, kOutput, lane, j).real);
  }
  for (Int j = 0; j < a.length; ++j) {
    const double grad = get(a, kGrad, lane, j).real;
    const double output = get(a, kOutput, lane, j).real;
    put(a, 0, lane, j, of_real(logarithmic ? grad - exp(output) * total : output * (grad - total)));
  }
}

__device__ inline void layer_norm(const Arguments& a, Int lane) {
  constexpr int kWeight = 2, kBias = 3, kEps = 4, kMean = 5, kRstd = 6;
  double mean = 0;
  for (Int j = 0; j < a.length; ++j) mean += get(a, 1, lane, j).real;
  mean /= double(a.length);
  double squares = 0;
  for (Int j = 0; j < a.length; ++j) {
    const double centred = get(a, 1, lane, j).real - mean;
    squares += centred * centred;
  }
  const double rstd = 1 / sqrt(squares / double(a.length) + get(a, kEps, lane).real);
  for (Int j = 0; j < a.length; ++j) {
    const double scaled = (get(a, 1, lane, j).real - mean) * rstd * get(a, kWeight, lane, j).real;
    put(a, 0, lane, j, of_real(scaled + get(a, kBias, lane, j).real));
  }
  put(a, kMean, lane, 0, of_real(mean));
  put(a, kRstd, lane, 0, of_real(rstd));
}

// The result starts with the positions of the elements that are not zero. Operand 2 is their count.
__device__ inline void list_nonzero(const Arguments& a, Int lane) {
  Int count = 0;
  for (Int j = 0; j < a.length; ++j) {
    if (get(a, 1, lane, j).real != 0) put(a, 0, lane, count++, of_integer(j));
  }
  put(a, 2, lane, 0, of_integer(count));
}

extern "C" __global__ void scan(const Arguments a) {
  const Scan function = Scan(a.function);
  for (Int lane = first_lane(); lane < a.count; lane += lane_step()) {
    if (function == Scan::kNonzero) {
      list_nonzero(a, lane);
    } else if (function == Scan::kLayerNorm) {
      layer_norm(a, lane);
    } else if (function == Scan::kSum || function == Scan::kProduct) {
      accumulate(a, lane, function == Scan::kProduct);
    } else if (function == Scan::kSoftmaxBackward || function == Scan::kLogSoftmaxBackward) {
      softmax_backward(a, lane, function == Scan::kLogSoftmaxBackward);
    } else {
      softmax(a, lane, function == Scan::kLogSoftmax);
    }
  }
}
