// Each lane is one element of `kValues`, and the indices say where it lies in `kTable`. Indices may
// repeat, so the host gives a launch that writes the table one thread.
constexpr int kValues = 0, kTable = 1, kFirstIndex = 2;

__device__ inline void access_element(const Arguments& a, Int i) {
  Int offset = offset_of(a, kTable, i);
  for (int k = kFirstIndex; k < a.operand_count; ++k) {
    const Operand& index = a.operands[k];
    const Int pick = get(a, k, i).integer;
    if (pick < index.lowest || pick >= index.limit) {
      return report(a.problem, Problem::kIndexOutOfRange);
    }
    offset += (pick < 0 ? pick + index.limit : pick) * index.step;
  }
  const Access access = Access(a.function);
  if (access == Access::kRead) return put(a, kValues, i, 0, read_at(a, kTable, offset));
  Number value = get(a, kValues, i);
  if (access == Access::kAdd) value = plus(read_at(a, kTable, offset), value);
  if (access != Access::kVerify) return write_at(a, kTable, offset, value);
  const Type type = a.operands[kTable].type;
  if (encode(read_at(a, kTable, offset), type, a.problem) !=
      encode(rounded(a, value, type), type, a.problem)) {
    report(a.problem, Problem::kTwoValues);
  }
}

extern "C" __global__ void indexed(const Arguments a) {
  for (Int i = first_lane(); i < a.count; i += lane_step()) access_element(a, i);
}
