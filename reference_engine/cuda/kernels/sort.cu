// One thread heap-sorts the positions of a lane. NaN is the greatest value, and ties keep their
// order. Ties among the first `kDistinct` values, or with the next, are reported.
constexpr int kValues = 0, kInput = 1, kPositions = 2, kDistinct = 3;

__device__ inline Int position_at(const Arguments& a, Int lane, Int place) {
  return get(a, kPositions, lane, place).integer;
}

__device__ inline bool precedes(const Arguments& a, Number x, Number y) {
  const bool descends = Order(a.function) == Order::kDescending;
  const Number low = descends ? y : x;
  const Number high = descends ? x : y;
  return is_less(low, high) || (is_nan(high.real) && !is_nan(low.real));
}

__device__ inline bool is_before(const Arguments& a, Int lane, Int first, Int second) {
  const Number x = get(a, kInput, lane, first);
  const Number y = get(a, kInput, lane, second);
  return precedes(a, x, y) || (first < second && !precedes(a, y, x));
}

// Puts `position` into the heap of `size` places, at `place` or below it.
__device__ inline void sift(const Arguments& a, Int lane, Int position, Int place, Int size) {
  for (Int child = 2 * place + 1; child < size; child = 2 * place + 1) {
    Int last = position_at(a, lane, child);
    if (child + 1 < size && is_before(a, lane, last, position_at(a, lane, child + 1))) {
      last = position_at(a, lane, ++child);
    }
    if (!is_before(a, lane, position, last)) break;
    put(a, kPositions, lane, place, of_integer(last));
    place = child;
  }
  put(a, kPositions, lane, place, of_integer(position));
}

extern "C" __global__ void sort(const Arguments a) {
  for (Int lane = first_lane(); lane < a.count; lane += lane_step()) {
    for (Int place = a.length - 1; place >= 0; --place) sift(a, lane, place, place, a.length);
    for (Int size = a.length - 1; size > 0; --size) {
      const Int displaced = position_at(a, lane, size);
      put(a, kPositions, lane, size, of_integer(position_at(a, lane, 0)));
      sift(a, lane, displaced, 0, size);
    }
    const Int distinct = get(a, kDistinct, lane).integer;
    Number previous = {};
    for (Int place = 0; place < a.length; ++place) {
      const Number value = get(a, kInput, lane, position_at(a, lane, place));
      if (place > 0 && place <= distinct && !precedes(a, previous, value)) {
        report(a.problem, Problem::kTies);
      }
      put(a, kValues, lane, place, value);
      previous = value;
    }
  }
}
