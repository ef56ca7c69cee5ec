//! The library, used from outside. All its tests are in one executable, which is linked once.

mod engine;
mod testbench;
mod validators;
mod whole;
