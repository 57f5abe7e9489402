// An execution's checks that its destinations overlap nothing but themselves.
#include <algorithm>
#include <sluice/runtime/execution.hpp>

namespace sluice::detail::inline SLUICE_LIB {

void execution::will_write(const region& bytes, const char* op) {
  for (const write& earlier : writes_) {
    if (earlier.bytes.overlaps(bytes)) {
      raise({error_kind::size, op, "two destinations, of {} and {} bytes, overlap"},
            static_cast<index_t>(earlier.bytes.span()), static_cast<index_t>(bytes.span()));
    }
  }
  writes_.push_back({bytes, op, false});
}

void execution::will_write(device_cell& cell, const char* op) {
  will_read(cell, op);
  written_cells_.push_back(&cell);
}

void* execution::open_scalar(device_cell& cell, std::size_t alignment, const char* op) {
  will_write(cell, op);
  if (!reads_scalars_ || !cell.is_operand()) return cell.data();
  void* copy = temporary_bytes(1, cell.bytes(), alignment);
  copy_bytes(copy, cell.data(), cell.bytes());  // a terminal may add to it, or leave it
  deferred_writes_.push_back({&cell, copy});
  return copy;
}

bool execution::is_written(const device_cell& cell) const {
  return std::ranges::find(written_cells_, &cell) != written_cells_.end();
}

bool execution::must_copy(const region& bytes, source_use use) {
  for (write& destination : writes_) {
    if (!destination.bytes.overlaps(bytes)) continue;
    if (destination.bytes != bytes) {
      raise({error_kind::size, destination.op,
             "the destination ({} bytes) overlaps an input ({} bytes); it may be exactly the "
             "source, or apart from it"},
            static_cast<index_t>(destination.bytes.span()), static_cast<index_t>(bytes.span()));
    }
    if (use != source_use::table) {
      destination.is_source = true;
      return use != source_use::in_place;
    }
    if (!destination.is_source) {
      raise({error_kind::size, destination.op,
             "the destination ({} bytes) is also a table that the pipeline looks things up in"},
            static_cast<index_t>(bytes.span()));
    }
    return true;
  }
  return false;
}

}  // namespace sluice::detail::inline SLUICE_LIB
