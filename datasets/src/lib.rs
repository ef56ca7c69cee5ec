//! Seeded board generators, and readers and writers of position files.
