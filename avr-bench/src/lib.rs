//! Builds AVR firmware and counts its cycles in simavr.
