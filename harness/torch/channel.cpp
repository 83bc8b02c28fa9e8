#include "harness/torch/channel.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace lockstep::harness {
namespace {

constexpr std::uint64_t kMostFrameBytes = std::uint64_t{1} << 34;

}  // namespace

void Channel::send(std::string_view json, std::span<const int> descriptors) {
  char header[kHeaderBytes] = {'J'};
  const std::uint64_t size = json.size();
  std::memcpy(header + 1, &size, sizeof size);
  iovec parts[] = {{header, sizeof header}, {const_cast<char*>(json.data()), json.size()}};
  msghdr message{.msg_iov = parts, .msg_iovlen = 2};
  alignas(cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))] = {};
  if (!descriptors.empty()) {
    message.msg_control = control;
    message.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
  }
  if (sendmsg(descriptor(), &message, MSG_NOSIGNAL) < std::ssize(header) + std::ssize(json)) {
    is_closed_ = true;
  }
}

bool Channel::fill(char* buffer, std::size_t size) {
  while (filled_ < size) {
    const ssize_t got = recv(descriptor(), buffer + filled_, size - filled_, MSG_DONTWAIT);
    if (got <= 0) {
      if (got == 0 || errno != EAGAIN) is_closed_ = true;
      return false;
    }
    filled_ += got;
  }
  filled_ = 0;
  return true;
}

std::optional<Channel::Frame> Channel::try_receive() {
  if (!arriving_) {
    if (is_closed_ || !fill(header_, kHeaderBytes)) return std::nullopt;
    std::uint64_t size = 0;
    std::memcpy(&size, header_ + 1, sizeof size);
    if (size > kMostFrameBytes) {  // the case wrote over its worker's descriptors
      is_closed_ = true;
      return std::nullopt;
    }
    arriving_ = Frame{header_[0] == 'J', std::string(size, '\0')};
  }
  if (!fill(arriving_->body.data(), arriving_->body.size())) return std::nullopt;
  return std::exchange(arriving_, std::nullopt);
}

}  // namespace lockstep::harness
