#pragma once

#include <cstdint>
#include <memory>

#include "reference_engine/tensor/scalar.h"

namespace lockstep::reference {

/// PyTorch's CPU generator: the same mt19937 stream, consumed in the same way.
class Generator {
 public:
  explicit Generator(std::uint64_t seed);
  Generator(const Generator& other);
  Generator& operator=(const Generator& other);
  ~Generator();

  void seed(std::uint64_t seed);

  /// In [0, 1), with the precision of `dtype`.
  double uniform(DType dtype);
  /// In [0, range).
  std::uint64_t below(std::uint64_t range);
  /// Standard normal draws. PyTorch has another method for a contiguous tensor of 16 or more.
  std::vector<double> normal(std::int64_t count, DType dtype, bool contiguous);

 private:
  struct State;
  State& state();
  std::uint64_t next64();
  double next_normal();

  std::uint64_t seed_;
  std::unique_ptr<State> state_;  // Made at the first draw: most programs never draw.
};

}  // namespace lockstep::reference
