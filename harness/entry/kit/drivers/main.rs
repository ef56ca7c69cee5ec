//! Joins the driver to an entry that was compiled as the library `entry`:
//! `rustc -O --crate-type rlib --crate-name entry mine.rs && rustc -O --edition 2021 --extern entry=libentry.rlib main.rs`

mod driver;

fn main() -> std::io::Result<()> {
    driver::run(&mut entry::validate_boards)
}
