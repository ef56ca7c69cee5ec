//! Tests of the datasets commands.
