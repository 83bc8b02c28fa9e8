#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include "harness/system/descriptor.h"

namespace lockstep::harness {

/// Our end of the framing in worker/wire.py.
class Channel {
 public:
  struct Frame {
    bool is_json = true;
    std::string body;
  };

  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  [[nodiscard]] int descriptor() const { return socket_.get(); }
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  /// A dead peer shows as a closed channel, not as an error here.
  void send(std::string_view json, std::span<const int> descriptors = {});

  /// The next frame, if all of it has arrived. Never blocks.
  std::optional<Frame> try_receive();

 private:
  bool fill(char* buffer, std::size_t size);

  static constexpr std::size_t kHeaderBytes = 9;

  Descriptor socket_;
  bool is_closed_ = false;
  char header_[kHeaderBytes] = {};
  std::optional<Frame> arriving_;
  std::size_t filled_ = 0;
};

}  // namespace lockstep::harness
