#pragma once

#include <utility>

namespace lockstep::harness {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  /// Throws core::TargetError, with errno, for a negative one.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

  static std::pair<Descriptor, Descriptor> socket_pair();
  /// The end to read, then the end to write.
  static std::pair<Descriptor, Descriptor> pipe();

 private:
  int number_ = -1;
};

}  // namespace lockstep::harness
