#include "reference_engine/tensor/generator.h"

#include <cmath>
#include <numbers>
#include <optional>
#include <random>
#include <utility>

namespace lockstep::reference {
namespace {

constexpr std::int64_t kNormalBlock = 16;

/// The Box-Muller transform.
std::pair<double, double> normal_pair(double for_radius, double for_angle) {
  const double radius = std::sqrt(-2 * std::log1p(-for_radius));
  const double angle = 2 * std::numbers::pi * for_angle;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

void transform_block(double* block) {
  constexpr std::int64_t kHalf = kNormalBlock / 2;
  for (std::int64_t i = 0; i < kHalf; ++i) {
    std::tie(block[i], block[i + kHalf]) = normal_pair(block[i], block[i + kHalf]);
  }
}

}  // namespace

struct Generator::State {
  std::mt19937 engine;
  std::optional<double> spare_normal;
};

Generator::Generator(std::uint64_t seed) : seed_(seed) {}
Generator::Generator(const Generator& other) : seed_(other.seed_) { *this = other; }
Generator::~Generator() = default;

Generator& Generator::operator=(const Generator& other) {
  if (this == &other) return *this;
  seed_ = other.seed_;
  state_ = other.state_ ? std::make_unique<State>(*other.state_) : nullptr;
  return *this;
}

void Generator::seed(std::uint64_t seed) {
  seed_ = seed;
  state_.reset();
}

Generator::State& Generator::state() {
  if (!state_) {
    state_ = std::make_unique<State>(State{std::mt19937(static_cast<std::uint32_t>(seed_)), {}});
  }
  return *state_;
}

std::uint64_t Generator::next64() {
  const std::uint64_t high = state().engine();
  return (high << 32U) | state().engine();
}

double Generator::uniform(DType dtype) {
  const int digits = info(dtype).digits;
  const std::uint64_t bits = dtype == DType::kFloat64 ? next64() : state().engine();
  const std::uint64_t mask = (std::uint64_t{1} << static_cast<unsigned>(digits)) - 1;
  return std::ldexp(static_cast<double>(bits & mask), -digits);
}

std::uint64_t Generator::below(std::uint64_t range) {
  constexpr std::uint64_t kNeedsTwoWords = std::uint64_t{1} << 28U;
  return (range >= kNeedsTwoWords ? next64() : state().engine()) % range;
}

double Generator::next_normal() {
  if (const auto spare = std::exchange(state().spare_normal, std::nullopt)) return *spare;
  const double for_angle = uniform(DType::kFloat64);
  const auto [first, second] = normal_pair(uniform(DType::kFloat64), for_angle);
  state().spare_normal = second;
  return first;
}

std::vector<double> Generator::normal(std::int64_t count, DType dtype, bool contiguous) {
  std::vector<double> draws(count);
  if (count < kNormalBlock || !contiguous) {
    for (double& draw : draws) draw = next_normal();
    return draws;
  }
  for (double& draw : draws) draw = uniform(dtype);
  for (std::int64_t i = 0; i + kNormalBlock <= count; i += kNormalBlock) transform_block(&draws[i]);
  if (count % kNormalBlock != 0) {
    for (std::int64_t i = count - kNormalBlock; i < count; ++i) draws[i] = uniform(dtype);
    transform_block(&draws[count - kNormalBlock]);
  }
  return draws;
}

}  // namespace lockstep::reference
