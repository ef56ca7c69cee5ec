//! Opens the dataset that a command names.
