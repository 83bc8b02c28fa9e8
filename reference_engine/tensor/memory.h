#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace lockstep::reference {

enum class Device : std::uint8_t { kCpu, kLazy, kCuda };

/// As in `tensor.device.type`.
std::string_view name_of(Device device);
std::optional<Device> device_named(std::string_view name);

using Bytes = std::vector<std::byte>;

/// Memory that the host cannot address.
class DeviceBuffer {
 public:
  virtual ~DeviceBuffer() = default;
  [[nodiscard]] virtual std::uint64_t address() const = 0;
  [[nodiscard]] virtual std::int64_t size() const = 0;
  /// A new buffer that starts with the first `kept` bytes of this one, and has zeros after them.
  [[nodiscard]] virtual std::unique_ptr<DeviceBuffer> copy(std::int64_t size,
                                                           std::int64_t kept) const = 0;
  [[nodiscard]] virtual Bytes download() const = 0;
  virtual void upload(const Bytes& bytes) = 0;
};

/// The contents of a storage, on some device. A copy is independent of its original.
///
/// The lazy device is functional: it holds values, which nothing overwrites. A write makes a new
/// value of the whole storage, and views see it because they are layouts over the storage.
class Memory {
 public:
  /// Empty. That of a GPU, made this way, only names its device: it cannot grow.
  explicit Memory(Device device = Device::kCpu);
  explicit Memory(std::unique_ptr<DeviceBuffer> buffer);
  Memory(const Memory& other);
  Memory(Memory&& other) noexcept;
  Memory& operator=(const Memory& other);
  Memory& operator=(Memory&& other) noexcept;
  ~Memory();

  [[nodiscard]] Device device() const { return device_; }
  /// New bytes are zero.
  void resize(std::int64_t size);
  /// Resizes, and sets every byte to zero.
  void reset(std::int64_t size);

  /// The bytes, where the host can read them: in `staging`, if they had to be fetched.
  [[nodiscard]] const Bytes& read(Bytes& staging) const;
  /// The bytes, where the host can change them. Not for a GPU.
  [[nodiscard]] Bytes& edit();
  /// Only for a GPU.
  [[nodiscard]] DeviceBuffer& buffer() const { return *buffer_; }

 private:
  Device device_;
  Bytes bytes_;
  std::shared_ptr<const Bytes> value_;
  std::unique_ptr<DeviceBuffer> buffer_;
};

}  // namespace lockstep::reference
