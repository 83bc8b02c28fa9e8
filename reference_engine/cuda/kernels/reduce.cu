// Operands: the result, the input, and for some folds a third: the other factor of a dot product,
// or what a mean or a variance divides by. One thread folds a lane in order, as the host does.

__device__ inline Number total(const Arguments& a, Fold fold, Int lane) {
  Number result = of_integer(fold == Fold::kProduct ? 1 : 0);
  for (Int j = 0; j < a.length; ++j) {
    Number term = get(a, 1, lane, j);
    if (fold == Fold::kDot) term = times(term, get(a, 2, lane, j));
    if (fold == Fold::kCount) term = of_integer(term.real != 0);
    if (fold == Fold::kNorm1) term = of_real(fabs(term.real));
    if (fold == Fold::kNorm2) term = times(term, term);
    result = fold == Fold::kProduct ? times(result, term) : plus(result, term);
  }
  return result;
}

// The first NaN, or else the first of the greatest (or least) elements.
__device__ inline Int position_of_extreme(const Arguments& a, Int lane, bool greatest) {
  Int position = 0;
  Number best = get(a, 1, lane);
  for (Int j = 1; j < a.length && !is_nan(best.real); ++j) {
    const Number next = get(a, 1, lane, j);
    if (is_nan(next.real) || (greatest ? is_less(best, next) : is_less(next, best))) {
      position = j;
      best = next;
    }
  }
  return position;
}

__device__ inline double variance(const Arguments& a, Int lane) {
  const double mean = total(a, Fold::kSum, lane).real / double(a.length);
  if (a.length == 0) return mean;
  double squares = 0;
  for (Int j = 0; j < a.length; ++j) {
    const double centred = get(a, 1, lane, j).real - mean;
    squares += centred * centred;
  }
  return squares / get(a, 2, lane).real;
}

__device__ inline double log_sum_exp(const Arguments& a, Int lane) {
  double peak = a.length == 0 ? 0 : get(a, 1, lane, position_of_extreme(a, lane, true)).real;
  if (fabs(peak) == infinity()) peak = 0;
  double terms = 0;
  for (Int j = 0; j < a.length; ++j) terms += exp(get(a, 1, lane, j).real - peak);
  return log(terms) + peak;
}

__device__ inline Number fold_lane(const Arguments& a, Int lane) {
  const Fold fold = Fold(a.function);
  if (fold == Fold::kLogSumExp) return of_real(log_sum_exp(a, lane));
  if (fold == Fold::kVariance || fold == Fold::kDeviation) {
    const double result = variance(a, lane);
    return of_real(fold == Fold::kDeviation ? sqrt(result) : result);
  }
  if (fold >= Fold::kMax && fold <= Fold::kArgMin) {
    const Int position = position_of_extreme(a, lane, fold == Fold::kMax || fold == Fold::kArgMax);
    return fold >= Fold::kArgMax ? of_integer(position) : get(a, 1, lane, position);
  }
  const bool is_test = fold == Fold::kAll || fold == Fold::kAny;
  const Number result = total(a, is_test ? Fold::kCount : fold, lane);
  if (is_test) return of_integer(result.integer >= (fold == Fold::kAll ? a.length : 1));
  if (fold == Fold::kMean) return of_real(result.real / get(a, 2, lane).real);
  return fold == Fold::kNorm2 ? of_real(sqrt(result.real)) : result;
}

extern "C" __global__ void reduce(const Arguments a) {
  for (Int lane = first_lane(); lane < a.count; lane += lane_step()) {
    put(a, 0, lane, 0, fold_lane(a, lane));
  }
}
