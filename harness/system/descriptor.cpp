#include "harness/system/descriptor.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <tuple>

#include "core/target.h"

namespace lockstep::harness {

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) {
    throw core::TargetError("cannot open a pipe or socket: " +
                            std::generic_category().message(errno));
  }
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::pair<Descriptor, Descriptor> Descriptor::socket_pair() {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> Descriptor::pipe() {
  int ends[2] = {-1, -1};
  std::ignore = pipe2(ends, O_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace lockstep::harness
