#include "reference_engine/tensor/memory.h"

#include <algorithm>
#include <array>

namespace lockstep::reference {
namespace {

constexpr std::array<std::string_view, 3> kDeviceNames = {"cpu", "lazy", "cuda"};

}  // namespace

std::string_view name_of(Device device) { return kDeviceNames[static_cast<std::size_t>(device)]; }

std::optional<Device> device_named(std::string_view name) {
  const auto* found = std::ranges::find(kDeviceNames, name);
  if (found == kDeviceNames.end()) return std::nullopt;
  return static_cast<Device>(found - kDeviceNames.begin());
}

Memory::Memory(Device device) : device_(device) {}

Memory::Memory(std::unique_ptr<DeviceBuffer> buffer)
    : device_(Device::kCuda), buffer_(std::move(buffer)) {}

Memory::Memory(const Memory& other)
    : device_(other.device_), bytes_(other.bytes_), value_(other.value_) {
  if (other.buffer_) buffer_ = other.buffer_->copy(other.buffer_->size(), other.buffer_->size());
}

Memory::Memory(Memory&& other) noexcept = default;
Memory& Memory::operator=(const Memory& other) { return *this = Memory(other); }
Memory& Memory::operator=(Memory&& other) noexcept = default;
Memory::~Memory() = default;

void Memory::resize(std::int64_t size) {
  if (device_ != Device::kCuda) return edit().resize(size);
  if (size != buffer_->size()) buffer_ = buffer_->copy(size, std::min(size, buffer_->size()));
}

void Memory::reset(std::int64_t size) {
  if (device_ == Device::kCpu) bytes_.assign(size, std::byte{});
  if (device_ == Device::kLazy) value_ = std::make_shared<const Bytes>(size);
  if (device_ == Device::kCuda) buffer_ = buffer_->copy(size, 0);
}

const Bytes& Memory::read(Bytes& staging) const {
  if (buffer_) return staging = buffer_->download();
  return value_ ? *value_ : bytes_;
}

Bytes& Memory::edit() {
  if (device_ == Device::kCpu) return bytes_;
  const auto next = value_ ? std::make_shared<Bytes>(*value_) : std::make_shared<Bytes>();
  value_ = next;
  return *next;
}

}  // namespace lockstep::reference
